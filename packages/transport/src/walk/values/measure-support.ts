// Which values people have. Every list here has each value once per person: copies of a row are not ties.
import type { ColumnSchema } from "@fair/core";
import { countBelow, FEWEST_PEOPLE } from "@fair/core/internal";
import type { Tally } from "@fair/quantile/internal";
import { FEWEST_FOR_PATTERN, findGrid, type Grid, isOnGrid } from "./grid.js";
import { publicRange } from "./public-values.js";
import { isAmong, type Support } from "./support.js";

/** A value is a spike from this share on, whatever its neighbours hold. */
const SPIKE_SHARE = 0.01;
/** A heap is a round number that stands out: this many times as common as the typical one of its neighbours. */
const HEAP_RATIO = 3;
const NEIGHBORS = 5;
/** A smaller heap is too rare to tell a twin by. */
const HEAP_SHARE = 0.0025;
/** When this share of people sit on spikes besides the largest, the column's small ties are round numbers too. */
const HEAPED_SHARE = 0.1;
/** A column within 100 is taken for percentages only if it comes this close. One within 1 is a share in any case. */
const NEAR_HUNDRED = 90;

function isHeap({ counts, total }: Tally, place: number): boolean {
  const count = counts[place];
  if (count < Math.max(FEWEST_PEOPLE, HEAP_SHARE * total)) return false;
  const around = [
    ...counts.subarray(Math.max(0, place - NEIGHBORS), place),
    ...counts.subarray(place + 1, place + 1 + NEIGHBORS),
  ];
  const typical = Int32Array.from(around).sort()[around.length >> 1] ?? 0;
  return count >= HEAP_RATIO * typical + FEWEST_PEOPLE - 1;
}

/** The values that stand out from their neighbours, such as zero income or a 40-hour week. */
export function findHeaps(seen: Tally): Float64Array {
  return seen.values.filter((_, place) => isHeap(seen, place));
}

function isSpike(seen: Tally, place: number): boolean {
  return seen.counts[place] >= Math.max(FEWEST_PEOPLE, SPIKE_SHARE * seen.total) || isHeap(seen, place);
}

/** Where an atom's cell ends on one side: halfway to the next value, which must not show if few people have that. */
function cellEnd({ values, counts }: Tally, place: number, side: number, isClosed: boolean): number {
  const [value, next = value] = [values[place], values[place + side]];
  const half = Math.abs(next - value) / 2;
  const isPublic = isClosed || half === 0 || counts[place + side] >= FEWEST_PEOPLE;
  return value + side * (isPublic ? half : 2 ** Math.floor(Math.log2(half)));
}

function limitOf(min: number, max: number): number | undefined {
  const size = Math.max(-min, max);
  if (size <= 1) return size > 0 ? 1 : undefined;
  return min >= 0 && max >= NEAR_HUNDRED && max <= 100 ? 100 : undefined;
}

function supportOf(schema: ColumnSchema, seen: Tally, grid: Grid | undefined): Support {
  const { values, counts, total } = seen;
  const [least, most, isClosed] = [values[0], values[values.length - 1], schema.levels !== undefined];
  const limit = isClosed ? undefined : limitOf(least, most);
  const [min, max] = isClosed
    ? [least, most]
    : publicRange(seen).map((end) => Math.sign(end) * Math.min(Math.abs(end), limit ?? Number.POSITIVE_INFINITY));
  const spikes = values.filter((_, place) => isClosed || isSpike(seen, place));
  const sizes = counts.filter((_, place) => isAmong(spikes, values[place])).sort();
  const isHeaped = sizes.subarray(0, -1).reduce((sum, size) => sum + size, 0) >= HEAPED_SHARE * total;
  const isAtom = (place: number): boolean =>
    isClosed ||
    (counts[place] >= FEWEST_PEOPLE &&
      (isHeaped || isAmong(spikes, values[place]) || [min, max].includes(values[place])));
  const places = Array.from(values.keys()).filter(isAtom);
  return {
    ...{ min, max, isWhole: schema.kind !== "continuous", isClosed, spikes },
    atoms: Float64Array.from(places, (place) => values[place]),
    cellLow: Float64Array.from(places, (place) => cellEnd(seen, place, -1, isClosed)),
    cellHigh: Float64Array.from(places, (place) => cellEnd(seen, place, 1, isClosed)),
    ...(grid && { grid }),
    ...(limit && { limit }),
  };
}

export function measureSupport(schema: ColumnSchema, seen: Tally): Support {
  return supportOf(schema, seen, schema.levels ? undefined : findGrid(seen.values));
}

/** Whether a group's people pile up at its last value, as under a top code, while others lie beyond. */
function stopsAt(own: Tally, all: Tally, side: 1 | -1): boolean {
  const end = side > 0 ? own.values.length - 1 : 0;
  const place = countBelow(all.values, own.values[end]);
  const beyond = side > 0 ? all.counts.subarray(place + 1) : all.counts.subarray(0, place);
  return (
    own.counts[end] >= Math.max(FEWEST_PEOPLE, own.counts[end - side] ?? 0) &&
    beyond.reduce((sum, count) => sum + count, 0) >= FEWEST_PEOPLE
  );
}

/**
 * The support of a group that lacks a level, or has a grid or a bound of its own; else null. It still holds all the
 * other groups' values that the group could have, since a small group sees too few of them.
 */
export function groupSupport(schema: ColumnSchema, own: Tally, all: Tally, shared: Support): Support | null {
  if (own.total < FEWEST_PEOPLE) return null;
  if (schema.levels) return own.values.length < all.values.length ? supportOf(schema, own, undefined) : null;
  const grid = own.values.length >= FEWEST_FOR_PATTERN ? findGrid(own.values) : shared.grid;
  const [low, high] = [
    stopsAt(own, all, -1) ? own.values[0] : Number.NEGATIVE_INFINITY,
    stopsAt(own, all, 1) ? own.values[own.values.length - 1] : Number.POSITIVE_INFINITY,
  ];
  if (JSON.stringify(grid) === JSON.stringify(shared.grid) && ![low, high].some(Number.isFinite)) return null;
  const isPossible = (_: number, place: number): boolean => {
    const value = all.values[place];
    return value >= low && value <= high && (!grid || isOnGrid(grid, value) || isAmong(own.values, value));
  };
  const counts = all.counts.filter(isPossible);
  const total = counts.reduce((sum, count) => sum + count, 0);
  return supportOf(schema, { values: all.values.filter(isPossible), counts, total }, grid);
}
