/** Control characters and direction overrides could move the cursor, forge a line or reorder one. */
export function printable(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, escaped);
}

/** Indented lines in which the rows' cells stand under one another. */
export function textTable(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  const shown = rows.map((row) => row.map(printable));
  for (const row of shown) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  return shown.map((row) => row.reduce((line, cell, i) => `${line}  ${cell.padEnd(widths[i])}`, "").trimEnd());
}
