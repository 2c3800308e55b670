// Which values people have. Every list here has each value once per person: copies of a row are not ties.
import type { ColumnSchema } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import type { Tally } from "@fair/quantile/internal";
import { FEWEST_FOR_PATTERN, findGrid, type Grid, isOnGrid } from "./grid.js";
import { isAmong, type Support } from "./support.js";

/** Fewer people than this share a rounded value by accident. */
const FEWEST_IN_SPIKE = 5;
/** A value is a spike from this share on, whatever its neighbours hold; from `LARGE_SHARE` on, whatever the count. */
const SPIKE_SHARE = 0.01;
export const LARGE_SHARE = 0.05;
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
  if (count < Math.max(FEWEST_IN_SPIKE, HEAP_SHARE * total)) return false;
  const around = [
    ...counts.subarray(Math.max(0, place - NEIGHBORS), place),
    ...counts.subarray(place + 1, place + 1 + NEIGHBORS),
  ];
  const typical = Int32Array.from(around).sort()[around.length >> 1] ?? 0;
  return count >= HEAP_RATIO * typical + FEWEST_IN_SPIKE - 1;
}

/** The values that stand out from their neighbours, such as zero income or a 40-hour week. */
export function findHeaps(seen: Tally): Float64Array {
  return seen.values.filter((_, place) => isHeap(seen, place));
}

function isSpike(seen: Tally, place: number): boolean {
  const count = seen.counts[place];
  const share = count >= FEWEST_IN_SPIKE ? SPIKE_SHARE : LARGE_SHARE;
  return count > 1 && (count >= share * seen.total || isHeap(seen, place));
}

function limitOf(min: number, max: number): number | undefined {
  const size = Math.max(-min, max);
  if (size <= 1) return size > 0 ? 1 : undefined;
  return min >= 0 && max >= NEAR_HUNDRED && max <= 100 ? 100 : undefined;
}

function supportOf(schema: ColumnSchema, seen: Tally, grid: Grid | undefined): Support {
  const { values, counts, total } = seen;
  const [min, max, isClosed] = [values[0], values[values.length - 1], schema.levels !== undefined];
  const spikes = values.filter((_, place) => isClosed || isSpike(seen, place));
  const sizes = counts.filter((_, place) => isAmong(spikes, values[place])).sort();
  const isHeaped = sizes.subarray(0, -1).reduce((sum, size) => sum + size, 0) >= HEAPED_SHARE * total;
  const isAtom = (place: number): boolean =>
    isClosed ||
    (counts[place] > 1 && (isHeaped || isAmong(spikes, values[place]) || [min, max].includes(values[place])));
  const places = Array.from(values.keys()).filter(isAtom);
  const limit = isClosed ? undefined : limitOf(min, max);
  return {
    ...{ min, max, isWhole: schema.kind !== "continuous", isClosed, spikes },
    atoms: Float64Array.from(places, (place) => values[place]),
    cellLow: Float64Array.from(places, (place) => values[place] - (values[place] - (values[place - 1] ?? min)) / 2),
    cellHigh: Float64Array.from(places, (place) => values[place] + ((values[place + 1] ?? max) - values[place]) / 2),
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
    own.counts[end] >= Math.max(FEWEST_IN_SPIKE, own.counts[end - side] ?? 0) &&
    beyond.reduce((sum, count) => sum + count, 0) >= FEWEST_IN_SPIKE
  );
}

/**
 * The support of a group that lacks a level, or has a grid or a bound of its own; else null. It still holds all the
 * other groups' values that the group could have, since a small group sees too few of them.
 */
export function groupSupport(schema: ColumnSchema, own: Tally, all: Tally, shared: Support): Support | null {
  if (schema.levels) return own.values.length < all.values.length ? supportOf(schema, own, undefined) : null;
  const grid = own.values.length >= FEWEST_FOR_PATTERN ? findGrid(own.values) : shared.grid;
  const [low, high] = [
    stopsAt(own, all, -1) ? own.values[0] : shared.min,
    stopsAt(own, all, 1) ? own.values[own.values.length - 1] : shared.max,
  ];
  if (JSON.stringify(grid) === JSON.stringify(shared.grid) && low === shared.min && high === shared.max) return null;
  const isPossible = (_: number, place: number): boolean => {
    const value = all.values[place];
    return value >= low && value <= high && (!grid || isOnGrid(grid, value) || isAmong(own.values, value));
  };
  const counts = all.counts.filter(isPossible);
  const total = counts.reduce((sum, count) => sum + count, 0);
  return supportOf(schema, { values: all.values.filter(isPossible), counts, total }, grid);
}
