// The values that one row may take.
import { snap } from "./grid.js";
import { gridOf, type Support } from "./support.js";

/** The values from the first to the second, both included. Either may be infinite. */
export type Span = readonly [low: number, high: number];

/** For each row, its spans in order, or nothing if any value will do. */
export type Allowed = readonly (readonly Span[] | undefined)[];

export const ANY_VALUE: readonly Span[] = [[Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY]];

/** Without a grid, a bound is set this far inside, so that it holds for a program that compares exactly. */
export const MARGIN = 1e-13;

export function isAllowed(spans: readonly Span[] | undefined, value: number): boolean {
  const slack = 2 * MARGIN * Math.abs(value);
  return !spans || spans.some(([low, high]) => value >= low - slack && value <= high + slack);
}

function nearest(candidates: readonly number[], value: number): number {
  return candidates.reduce((best, next) => (Math.abs(next - value) < Math.abs(best - value) ? next : best));
}

/** The allowed value nearest to `value`: a valid one, if any is allowed. */
export function nearestAllowed(support: Support, spans: readonly Span[] | undefined, value: number): number {
  if (!spans?.length || spans.some(([low, high]) => value >= low && value <= high)) return value;
  const grid = gridOf(support);
  const edges = spans.map(([low, high]) => (value < low ? low : high));
  const rounded = edges.map((edge) => (grid ? snap(grid, edge, edge > value ? Math.ceil : Math.floor) : edge));
  const valid = (support.isClosed ? Array.from(support.atoms) : rounded).filter((other) => isAllowed(spans, other));
  return nearest(valid.length > 0 ? valid : edges, value);
}

/** The part of some spans that lies strictly below a value (`side` 1) or above it (-1), and has the column's sign. */
export function spansBeside(support: Support, spans: readonly Span[], value: number, side: number): Span[] {
  const inside = value - side * (10 * MARGIN * Math.abs(value) + Number.MIN_VALUE);
  const edge = support.grid ? snap(support.grid, value, (place) => side * (Math.ceil(side * place) - 1)) : inside;
  const least = support.min < 0 ? Number.NEGATIVE_INFINITY : Math.sign(support.min) * Number.MIN_VALUE;
  return spans
    .map(([low, high]): Span => (side > 0 ? [low, Math.min(high, edge)] : [Math.max(low, edge), high]))
    .filter(([low, high]) => low <= high && high >= least);
}
