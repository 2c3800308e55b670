import { printable } from "@fair/core/internal";

/** What a run talks to. The tests supply their own. */
export interface Terminal {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean; readonly fd?: number };
  readonly stdout: NodeJS.WritableStream & { readonly isTTY?: boolean; readonly fd?: number };
  readonly stderr: NodeJS.WritableStream & { readonly isTTY?: boolean; readonly columns?: number };
  readonly signal: AbortSignal;
}

/** Returns to the start of the line and erases it. */
export const CLEAR_LINE = "\r\x1b[K";

/** For text whose line breaks are our own. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** Writes lines for a person to standard error, over any progress bar. */
export function tell({ stderr }: Terminal, lines: readonly string[]): void {
  if (lines.length > 0) stderr.write(`${stderr.isTTY ? CLEAR_LINE : ""}${lines.map(printable).join("\n")}\n`);
}

/** JSON that is safe to show: `stringify` leaves some control characters raw, and escaping them keeps their value. */
export function jsonText(value: unknown): string {
  const plain = (_: string, part: unknown): unknown => {
    if (typeof part === "bigint") return String(part);
    return ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part;
  };
  return `${printableLines(JSON.stringify(value, plain, 2))}\n`;
}
