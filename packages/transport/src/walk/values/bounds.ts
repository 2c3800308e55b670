// A line in one of a variable's causes that next to nobody passes, as a part stays below the whole.
import type { Pair } from "./dependence.js";
import type { Span } from "./spans.js";
import type { Support } from "./support.js";

/** A distance from one of a variable's causes. */
export interface Offset {
  readonly parent: string;
  readonly offset: number;
  /** Each group's, where they differ. */
  readonly offsets?: Float64Array;
}

/** With `side` 1, values are at most `slope` × `parent` + `offset`, and with -1 at least that. */
export interface Bound extends Offset {
  readonly slope: number;
  readonly side: number;
}

/** Where a bound or an anchor lies, for a person or for their twin. */
export function pointOf(
  { parent, slope = 1, offset, offsets }: Offset & Partial<Bound>,
  pair: Pair,
  world: "own" | "twin",
): number {
  return slope * pair[world](parent) + (offsets?.[pair.groups[world]] ?? offset);
}

/** What sums and products of decimals are off by, relative to their size. */
export const ROUNDING = 1e-9;

export function isPast(side: number, value: number, point: number): boolean {
  return side * (value - point) > ROUNDING * Math.abs(value);
}

/** What the bounds leave to a person, or to their twin. One that the person passes binds neither. */
export function boundedSpan(bounds: readonly Bound[], { min, max }: Support, pair: Pair, world: "own" | "twin"): Span {
  let [low, high] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (const bound of bounds) {
    const point = pointOf(bound, pair, world);
    if (Number.isNaN(point) || isPast(bound.side, pair.value, pointOf(bound, pair, "own"))) continue;
    if (bound.side > 0) high = Math.min(high, Math.max(point, min));
    else low = Math.max(low, Math.min(point, max));
  }
  return [Math.min(low, high), high];
}

/** The part of a rule's spans within a span. A rule outranks what was found, so they stay whole if there is none. */
export function spansWithin(spans: readonly Span[] | undefined, [low, high]: Span): readonly Span[] | undefined {
  if (!spans) return Number.isFinite(low) || Number.isFinite(high) ? [[low, high]] : undefined;
  const parts = spans.map(([from, to]): Span => [Math.max(from, low), Math.min(to, high)]);
  const left = parts.filter(([from, to]) => from <= to);
  return left.length > 0 ? left : spans;
}
