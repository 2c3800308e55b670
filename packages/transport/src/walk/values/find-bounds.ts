// Looks for a bound in the difference, the ratio or the sum of a number and each of its causes.
import type { Column } from "@fair/core";
import { countAtMost, countBelow, FEWEST_PEOPLE, roundestBetween } from "@fair/core/internal";
import { takeValues, tally } from "@fair/quantile/internal";
import { everyRow, rowsWithValue, spreadOver } from "../records/rows.js";
import { type Bound, isPast, ROUNDING } from "./bounds.js";

/** A relation nearly always holds when at most this share of people break it. */
export const MOST_EXCEPTIONS = 0.01;
/** Enough people to dismiss most pairs, and to place a bound. */
const SAMPLES = [300, 20_000];
/** With fewer, a tail cannot be told from a wall. */
const FEWEST = 60;
/** A few levels, such as grades, make a staircase that some line always touches. */
const FEWEST_FOR_SLOPES = 20;
/** A group has a wall of its own where this share of it stands exactly there. */
const AT_OWN_WALL = 0.05;
/** People press against a wall: those from this quantile on lie within this share of their distance from the median. */
const WALL = { from: 0.96, width: 0.12 };
/** A bound says something when this share of people, paired at random, would pass it, and this many times as many as do. */
const BITE = { share: 0.02, factor: 10 };
/** A line that rises by less than this share of the variable's own range is only its top or bottom. */
const LEAST_RISE = 0.1;
/** Any curve has a tangent. People stand at a true ratio or sum along this share of the cause's range. */
const BREADTH = 0.6;
/** A later form replaces a simpler one that it outdoes by this factor. */
const TIGHTER = 1.2;
/** Without a wall, a bound is rounded within the distance that this many of the last people span. */
const EXTREMES = 10;
/** A tail runs on past a point if this share as many lie just beyond it as just inside. */
const RUNNING_ON = 0.15;

type Line = Pick<Bound, "slope" | "offset">;

/** Each way to make one number of a value and a cause, and the line on which that number is constant. */
const FORMS: readonly { of(value: number, cause: number): number; line(constant: number): Line }[] = [
  { of: (value, cause) => value - cause, line: (offset) => ({ slope: 1, offset }) },
  { of: (value, cause) => (cause > 0 ? value / cause : Number.NaN), line: (slope) => ({ slope, offset: 0 }) },
  { of: (value, cause) => value + cause, line: (offset) => ({ slope: -1, offset }) },
];

function numbersOf({ of }: (typeof FORMS)[number], y: Float64Array, x: Float64Array, side: number): Float64Array {
  const numbers = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) numbers[i] = side * of(y[i], x[i]);
  return numbers;
}

/** Most of these are small whole numbers, which a tally sorts by counting. */
function sortedOf(numbers: Float64Array): Float64Array {
  const { values, counts } = tally(numbers);
  const sorted = new Float64Array(numbers.length);
  for (let k = 0, at = 0; k < values.length; k++) for (let left = counts[k]; left > 0; left--) sorted[at++] = values[k];
  return sorted;
}

function mirrored(rising: Float64Array): Float64Array {
  const others = new Float64Array(rising.length);
  for (let i = 0; i < rising.length; i++) others[rising.length - 1 - i] = 0 - rising[i];
  return others;
}

const roundAbove = (value: number, room: number): number =>
  roundestBetween(value - ROUNDING * Math.abs(value), value + ROUNDING * Math.abs(value) + room);

/** Where rising numbers end abruptly, but for a few, with the number from which on they are near that end. */
function findWall(rising: Float64Array): { end: number; near: number } | undefined {
  const at = (share: number): number => rising[Math.floor(share * (rising.length - 1))];
  const [near, edge] = [at(WALL.from), at(1 - MOST_EXCEPTIONS)];
  const width = edge - near + ROUNDING * Math.abs(edge);
  if (!(edge - near < WALL.width * (near - at(0.5)))) return undefined;
  let last = countAtMost(rising, edge) - 1;
  while (rising[last + 1] - rising[last] <= width / 2) last++;
  // Among whole numbers, a tail also falls in steps.
  const atNext = countAtMost(rising, rising[last + 1] ?? Number.NaN) - last - 1;
  if (10 * atNext > last + 1 - countBelow(rising, near) && atNext > 1) return undefined;
  return { end: roundAbove(rising[last], width / 2), near };
}

/** Where rising differences end, if hardly any is above 0, and those are not just a tail that runs on. */
function findPlainEnd(rising: Float64Array): number | undefined {
  const count = countAtMost(rising, 0);
  if (count < (1 - MOST_EXCEPTIONS) * rising.length) return undefined;
  const inside = Math.max(EXTREMES, 2 * (rising.length - count));
  const beyond = countAtMost(rising, -rising[count - inside]) - count;
  if (beyond > 1 && beyond > RUNNING_ON * inside) return undefined;
  return Math.min(0, roundAbove(rising[count - 1], rising[count - 1] - rising[count - EXTREMES]));
}

/** How many people, paired at random, would pass a bound, or 0 if it says nothing. */
function biteOf({ slope, offset, side }: Omit<Bound, "parent">, y: Float64Array, x: Float64Array): number {
  let [past, pastAtRandom] = [0, 0];
  for (let i = 0; i < y.length; i++) {
    past += Number(isPast(side, y[i], slope * x[i] + offset));
    pastAtRandom += Number(isPast(side, y[i], slope * x[(i + (y.length >> 1)) % y.length] + offset));
  }
  const bites = pastAtRandom >= Math.max(BITE.share * y.length, BITE.factor * past, FEWEST_PEOPLE);
  return bites && Math.abs(slope) * middleRange(x) >= LEAST_RISE * middleRange(y) ? pastAtRandom : 0;
}

function middleRange(values: Float64Array): number {
  const rising = sortedOf(values);
  return rising[Math.floor(0.9 * rising.length)] - rising[Math.floor(0.1 * rising.length)];
}

/** The top of one grade of pay is a wall too, but no line. */
function isAlongLine(causes: Float64Array): boolean {
  const rising = causes.sort();
  return new Set(rising).size >= FEWEST_PEOPLE && rising[rising.length >> 2] < rising[(3 * rising.length) >> 2];
}

/** The tightest bound on each of `sides`. */
function boundsOf(y: Float64Array, x: Float64Array, sides: readonly number[]): Omit<Bound, "parent">[] {
  const found = new Map<number, { bound: Omit<Bound, "parent">; bite: number }>();
  // Without a wall, only two amounts can be a part and its whole.
  const own = tally(y).values;
  const areAmounts = own[0] >= 0 && x.every((cause) => cause >= 0);
  for (const form of own.length < FEWEST_FOR_SLOPES ? [FORMS[0]] : FORMS) {
    const numbers = numbersOf(form, y, x, 1);
    const sorted = sortedOf(takeValues(numbers, rowsWithValue(numbers, everyRow(numbers.length))));
    if (sorted.length < FEWEST) continue;
    for (const side of sides) {
      const rising = side > 0 ? sorted : mirrored(sorted);
      const wall = findWall(rising);
      const atWall = wall ? x.filter((_, i) => side * numbers[i] >= wall.near) : x;
      const isWall =
        wall && isAlongLine(atWall) && (form === FORMS[0] || middleRange(atWall) >= BREADTH * middleRange(x));
      const end = isWall ? wall.end : form === FORMS[0] && areAmounts ? findPlainEnd(rising) : undefined;
      const bound = end !== undefined && { ...form.line(side * end + 0), side };
      const bite = bound ? biteOf(bound, y, x) : 0;
      if (bound && bite > TIGHTER * (found.get(side)?.bite ?? 0)) found.set(side, { bound, bite });
    }
  }
  return Array.from(found.values(), ({ bound }) => bound);
}

/** A group's own offset, if many of it stand at a wall short of everyone's. */
function ownOffset({ offset, side }: Omit<Bound, "parent">, y: Float64Array, x: Float64Array): number {
  const differences = y.map((value, i) => side * (value - x[i]));
  const edge = differences.toSorted()[Math.floor((1 - MOST_EXCEPTIONS) * (y.length - 1))];
  const [there, next] = [edge, edge + 1].map((place) => x.filter((_, i) => differences[i] === place));
  const isWall = there.length >= AT_OWN_WALL * Math.max(y.length, 2 * FEWEST) && next.length <= there.length / 10;
  return isWall && edge < side * offset && isAlongLine(there) ? side * edge + 0 : offset;
}

/** `people` lists one row of each person. */
export function findBounds(
  y: Float64Array,
  causes: readonly Column[],
  people: Int32Array,
  strata: Int32Array,
  groups: number,
): Bound[] {
  const samples = SAMPLES.map((size) => spreadOver(people, size));
  return causes.flatMap(({ name: parent, levels, values }) => {
    if (levels) return [];
    const within = (sample: Int32Array): [Float64Array, Float64Array] => {
      const rows = rowsWithValue(values, sample);
      return [takeValues(y, rows), takeValues(values, rows)];
    };
    const few = within(samples[0]);
    const sides = [1, -1].filter((side) => FORMS.some((form) => mayBeBounded(form, ...few, side)));
    return (sides.length > 0 ? boundsOf(...within(samples[1]), sides) : []).map((bound) => {
      const offsets = new Float64Array(bound.slope === 1 ? groups : 0).map((_, group) =>
        ownOffset(bound, ...within(samples[1].filter((row) => strata[row] === group))),
      );
      return { parent, ...bound, ...(offsets.some((own) => own !== bound.offset) && { offsets }) };
    });
  });
}

/** Whether, in one form, people paired at random pass all but the last few of the real ones. */
function mayBeBounded(form: (typeof FORMS)[number], y: Float64Array, x: Float64Array, side: number): boolean {
  const top = new Float64Array(1 + Math.ceil(MOST_EXCEPTIONS * y.length)).fill(Number.NEGATIVE_INFINITY);
  for (const number of numbersOf(form, y, x, side)) if (number > top[0]) top.fill(number, 0, 1).sort();
  let past = 0;
  for (let i = 0; i < y.length; i++) past += Number(side * form.of(y[i], x[(i + (y.length >> 1)) % y.length]) > top[0]);
  return past >= top.length + (BITE.share / 2) * y.length;
}
