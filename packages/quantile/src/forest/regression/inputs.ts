// The ways in which a regression reads its parents.
import { sortedQuantile } from "@fair/core/internal";
import { allInUnits, type Ruler, toUnits } from "../ruler.js";
import type { Rows } from "../sample.js";
import { fewDistinct, hasMissing, sortedSample, spikeOf } from "../search.js";

/** A number that a parent gives each row: its value, whether it is one particular value, or whether it is missing. */
export type Input =
  | { readonly column: number; readonly as: "number"; readonly ruler: Ruler }
  | { readonly column: number; readonly as: "equal"; readonly value: number }
  | { readonly column: number; readonly as: "missing" };

/** What a table runs along: a parent's levels, the last for a missing one, or knots on a ruler with lines between. */
export type Axis =
  | { readonly column: number; readonly levels: number }
  | { readonly column: number; readonly ruler: Ruler; readonly knots: Float64Array };

/** How one parent is read. */
export interface Reading {
  /** Its plain effect, which a location always has. */
  readonly plain: readonly Input[];
  /** Further inputs, which must earn their place. */
  readonly optional: readonly Input[];
  readonly axis?: Axis;
}

/** Up to this many levels get an input each. More are shrunk together, in a table. */
const MOST_DUMMIES = 12;
/** A rarer level must earn its effect, which would otherwise be mostly noise. */
const RARE_SHARE = 0.01;
/** A number with at most this many values may act like categories. */
const MOST_STEPS = 6;
/** Enough for two waves of a sine, and for each year of schooling to have its own. */
const MOST_KNOTS = 24;
/** Knots closer than this share of the range would make the penalty ill-conditioned. */
const CLOSEST_KNOTS = 0.005;
/** Curves are straight beyond this share of the rows at either end. */
const STRAIGHT_TAIL = 0.002;
/** The distance from a normal's 5% quantile to its 95% quantile. */
const NORMAL_RANGE = 3.3;
/** A right tail this many times as long as the left one is worth a logarithm. */
const LEAST_SKEW = 2.1;
/** Keeps a logarithm from sending the least value far below all others. */
const LEAST_SHIFT = 0.02;

/** Centers on the median and scales by a spread that outliers do not move. The unit is 0 for a constant. */
export function straightRuler(sorted: Float64Array): Ruler {
  const spread = (sortedQuantile(sorted, 0.95) - sortedQuantile(sorted, 0.05)) / NORMAL_RANGE;
  return { origin: sorted[sorted.length >> 1], unit: spread || sorted[sorted.length - 1] - sorted[0], bend: 0 };
}

/** The logarithm that makes values with a long right tail symmetric, or undefined when they have none. */
function symmetrizingRuler(sorted: Float64Array): Ruler | undefined {
  const [low, middle, high] = [0.05, 0.5, 0.95].map((level) => sortedQuantile(sorted, level) - sorted[0]);
  if (!(middle > low && high - middle > LEAST_SKEW * (middle - low))) return undefined;
  const [lower, upper] = [low / middle, high / middle];
  const shift = (1 - lower * upper) / (lower + upper - 2);
  return { origin: sorted[0], unit: middle, bend: 1 / Math.max(shift, LEAST_SHIFT) };
}

/** Few values are knots themselves. Otherwise knots lie between equal counts and equal widths, so that tails can curve. */
function placeKnots(sorted: Float64Array, ruler: Ruler, distinct: Float64Array | undefined): Float64Array {
  const at = (even: number): number =>
    toUnits(ruler, sortedQuantile(sorted, STRAIGHT_TAIL + (1 - 2 * STRAIGHT_TAIL) * even));
  const evens = Array.from({ length: MOST_KNOTS }, (_, k) => k / (MOST_KNOTS - 1));
  const wanted = distinct
    ? Array.from(distinct, (value) => toUnits(ruler, value))
    : evens.map((even) => (at(even) + at(0) + even * (at(1) - at(0))) / 2);
  const closest = CLOSEST_KNOTS * (wanted[wanted.length - 1] - wanted[0]);
  const knots = wanted.slice(0, 1);
  for (const knot of wanted) if (knot - knots[knots.length - 1] > closest) knots.push(knot);
  return Float64Array.from(knots);
}

export function countLevels(codes: Float64Array, levels: number): Int32Array {
  const counts = new Int32Array(levels);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row] | 0]++;
  return counts;
}

/** `room` is the number of dummies that the regression can still take. */
export function readParent({ kind, levels, values }: Rows["columns"][number], column: number, room: number): Reading {
  const equal = (value: number): Input => ({ column, as: "equal", value });
  const missing: Input[] = hasMissing(values) ? [{ column, as: "missing" }] : [];
  const distinct = fewDistinct(values, MOST_KNOTS);
  const hasAtMost = (most: number): boolean => distinct !== undefined && distinct.length <= most;
  if (distinct && distinct.length + missing.length <= 1) return { plain: [], optional: [] };
  const dummies = Array.from(distinct ?? [], equal);
  if (hasAtMost(2)) return { plain: [...dummies, ...missing], optional: [] };
  if (kind === "nominal" && levels) {
    if (!hasAtMost(Math.min(room, MOST_DUMMIES)))
      return { plain: [], optional: [], axis: { column, levels: levels.length + 1 } };
    const counts = countLevels(values, levels.length);
    const codes = Array.from(distinct ?? []);
    const isRare = (code: number): boolean => counts[code] < RARE_SHARE * values.length;
    return {
      plain: [...codes.filter((code) => !isRare(code)).map(equal), ...missing],
      optional: codes.filter(isRare).map(equal),
    };
  }
  const sorted = sortedSample(values);
  const rulers = [straightRuler(sorted), (!levels && symmetrizingRuler(sorted)) || []].flat();
  const ruler = rulers[rulers.length - 1];
  const knots = placeKnots(sorted, ruler, distinct);
  const [line, ...others] = rulers.map((ruler): Input => ({ column, as: "number", ruler }));
  return {
    plain: [line, ...others, ...missing],
    optional: hasAtMost(Math.min(room, MOST_STEPS)) ? dummies : [spikeOf(sorted) ?? []].flat().map(equal),
    axis: knots.length > 2 ? { column, ruler, knots } : undefined,
  };
}

/** Below this spread, fitted values differ by little more than rounding. */
const LEAST_SPREAD = 1e-3;

/** A line and a curve along fitted values, unless these hardly vary. */
export function readStraight(values: Float64Array, column: number): { line: Input; axis: Axis } | undefined {
  const sorted = sortedSample(values);
  const ruler = straightRuler(sorted);
  const knots = ruler.unit > LEAST_SPREAD ? placeKnots(sorted, ruler, undefined) : [];
  return knots.length > 2
    ? { line: { column, as: "number", ruler }, axis: { column, ruler, knots: Float64Array.from(knots) } }
    : undefined;
}

function flagEqual(raw: Float64Array, value: number): Float64Array {
  const flags = new Float64Array(raw.length);
  for (let row = 0; row < raw.length; row++) flags[row] = Number(raw[row] === value);
  return flags;
}

/** A missing number is read as the ruler's origin. */
export function readInputs(input: Input, raw: Float64Array): Float64Array {
  if (input.as === "number") return allInUnits(input.ruler, raw);
  return input.as === "equal" ? flagEqual(raw, input.value) : raw.map((value) => Number(Number.isNaN(value)));
}
