import { printable } from "./terminal.js";

/** Indented lines in which the rows' cells stand under one another. */
export function textTable(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  const shown = rows.map((row) => row.map(printable));
  for (const row of shown) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  return shown.map((row) => row.reduce((line, cell, i) => `${line}  ${cell.padEnd(widths[i])}`, "").trimEnd());
}

/** Three decimals, or as many as a small number needs in order not to look like 0. */
export function figure(value: number | undefined): string {
  if (value === undefined) return "";
  return value === 0 || Math.abs(value) >= 0.001 ? value.toFixed(3) : value.toExponential(1);
}
