/** Control characters in a name could move a terminal's cursor or forge a line. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function aligned(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, i) => cells.reduce((widest, row) => Math.max(widest, row[i].length), 0));
  return cells.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i])).join("  ")}`.trimEnd());
}

export function signed(value: number): string {
  if (!Number.isFinite(value)) return "undefined";
  const size = Math.abs(value);
  const digits = size >= 1000 ? size.toFixed(0) : size >= 5e-4 || size === 0 ? size.toFixed(3) : size.toExponential(1);
  return `${value < 0 ? "-" : "+"}${digits}`;
}

export function bracketed([low, high]: readonly [number, number]): string {
  return `[${signed(low)}, ${signed(high)}]`;
}

/** What a gap compares. */
export function measureName(level: string | undefined): string {
  return level === undefined ? "mean" : `share of ${level}`;
}
