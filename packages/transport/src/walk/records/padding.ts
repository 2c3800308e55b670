// In a column written as "12.50", a twin written as "13.1" would show who was moved.
import { MOST_DECIMALS } from "../values/grid.js";

const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;

function decimalsOf(cell: unknown): number | undefined {
  if (typeof cell !== "string" || !PLAIN_NUMBER.test(cell)) return undefined;
  const point = cell.indexOf(".");
  return point < 0 ? 0 : cell.length - 1 - point;
}

/** The decimals that every number in a column of text has at least, if some end in a zero to reach them; else 0. */
export function measurePadding(cells: ArrayLike<unknown>, states: readonly string[] = []): number {
  const codes = states.map(Number);
  let [least, isPadded] = [Number.POSITIVE_INFINITY, false];
  for (let row = 0; row < cells.length && least > 0; row++) {
    const decimals = decimalsOf(cells[row]);
    if (decimals === undefined || (codes.length > 0 && codes.includes(Number(cells[row])))) continue;
    least = Math.min(least, decimals);
    isPadded ||= (cells[row] as string).endsWith("0");
  }
  return isPadded ? Math.min(least, MOST_DECIMALS) : 0;
}

/** A twin's cell with zeros up to `decimals`, if the person's own has as many. */
export function padLike(original: unknown, cell: unknown, decimals: number): unknown {
  const written = cell === original ? undefined : decimalsOf(cell);
  if (written === undefined || written >= decimals || (decimalsOf(original) ?? 0) < decimals) return cell;
  return `${cell}${written === 0 ? "." : ""}${"0".repeat(decimals - written)}`;
}
