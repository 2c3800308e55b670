// Looks for parents that determine a variable without exception, and more plainly than chance would.
import type { Column } from "@fair/core";
import { countBelow, roundestBetween } from "@fair/core/internal";
import { takeValues } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import type { Dependence, Lookup } from "./dependence.js";

/** Training rows of one variable. */
export interface Evidence {
  readonly y: Float64Array;
  readonly levels: number | undefined;
  readonly parents: readonly Column[];
  /** 1 for one row of each person of the target group, who alone can show what twins must look like. */
  readonly isWitness: Uint8Array;
}

/** The rows with one value of a parent. `value` is NaN unless they all agree. */
interface Cell {
  value: number;
  witnesses: number;
}

/** The chance at which a pattern is believed, after allowing for the number of patterns tried. */
const CHANCE = 1e-4;
/** Dummies exclude each other however rare they are, and two binary columns have too few cells to mislead. */
const FEWEST_FOR_DUMMIES = 3;
/** A value of a number that first occurs after this many rows is too rare to be worth a cell. */
const ROWS_THAT_OPEN_CELLS = 20_000;
/** Noise turns at two points in three, so this many points are enough to dismiss it. */
const POINTS_TO_DISMISS = 200;
/** A curve has this many distinct values for each time that it turns, and once more. */
const VALUES_PER_TURN = 20;
/** Keeps a model file small. Between so many points a smooth curve is straight to about seven digits. */
const MOST_KEYS = 4096;

function cellsOf({ y, isWitness }: Evidence, { values, levels }: Column, rows: Int32Array): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    const cell = cells.get(values[row]);
    if (cell) {
      if (cell.value !== y[row]) cell.value = Number.NaN;
      cell.witnesses += isWitness[row];
    } else if (!Number.isNaN(values[row]) && (levels || place < ROWS_THAT_OPEN_CELLS)) {
      cells.set(values[row], { value: y[row], witnesses: isWitness[row] });
    }
  }
  return cells;
}

interface Commonness {
  /** The logarithm of the chance that one more witness has a value. */
  logShare(value: number): number;
  /** Unless witnesses share values, no table can be told from chance. */
  readonly hasRepeats: boolean;
}

function commonnessOf({ y, isWitness }: Evidence): Commonness {
  const counts = new Map<number, number>();
  for (let row = 0; row < y.length; row++) if (isWitness[row]) counts.set(y[row], (counts.get(y[row]) ?? 0) + 1);
  const total = isWitness.reduce((sum, flag) => sum + flag, 0);
  return { logShare: (value) => Math.log((counts.get(value) ?? total) / total), hasRepeats: counts.size < total };
}

function tableOf(parent: string, entries: [key: number, value: number][]): Lookup {
  entries.sort(([a], [b]) => a - b);
  const [keys, values] = [0, 1].map((side) => Float64Array.from(entries, (entry) => entry[side]));
  return { parent, keys, values, shape: "table" };
}

/** Moves the distinct values that are not missing to the front, and counts them. */
function keepDistinct(sorted: Float64Array): number {
  let count = 0;
  for (let i = 0; i < sorted.length && !Number.isNaN(sorted[i]); i++) {
    if (count === 0 || sorted[i] !== sorted[count - 1]) sorted[count++] = sorted[i];
  }
  return count;
}

function heightsAt(
  keys: Float64Array,
  values: Float64Array,
  y: Float64Array,
  rows: Int32Array,
): Float64Array | undefined {
  const heights = new Float64Array(keys.length).fill(Number.NaN);
  for (let i = 0; i < rows.length; i++) {
    if (Number.isNaN(values[rows[i]])) continue;
    const place = countBelow(keys, values[rows[i]]);
    if (Number.isNaN(heights[place])) heights[place] = y[rows[i]];
    else if (heights[place] !== y[rows[i]]) return undefined;
  }
  return heights;
}

/** Each distinct value of a parent in order, with the variable's value there, unless some rows disagree on it. */
function pointsOf(
  y: Float64Array,
  { values }: Column,
  rows: Int32Array,
): { keys: Float64Array; heights: Float64Array } | undefined {
  const sorted = takeValues(values, rows).sort();
  const keys = sorted.subarray(0, keepDistinct(sorted));
  const heights = heightsAt(keys, values, y, rows);
  return heights && { keys, heights };
}

function countTurns(heights: Float64Array): number {
  let turns = 0;
  let direction = 0;
  for (let i = 1; i < heights.length; i++) {
    const sign = Math.sign(heights[i] - heights[i - 1]);
    turns += Number(sign * direction < 0);
    direction = sign || direction;
  }
  return turns;
}

/** Where a step lies between two seen values: at the roundest number, which belongs to the upper step if it is new. */
function threshold(below: number, above: number): number {
  const roundest = roundestBetween(below, above);
  return roundest > below ? roundest : below + (above - below) * 2 ** -20;
}

/** The variable as steps or as a curve over a number. */
function findCurve(
  evidence: Evidence,
  parent: Column,
  rows: Int32Array,
  logShare: (value: number) => number,
): Lookup | undefined {
  const { y, levels, isWitness } = evidence;
  const points = pointsOf(y, parent, rows);
  if (!points) return undefined;
  const { keys, heights } = points;
  const starts = Array.from(keys.keys()).filter((place) => heights[place] !== heights[place - 1]);
  if (
    !levels &&
    new Set(heights).size >= VALUES_PER_TURN * (1 + countTurns(heights)) &&
    starts.length > keys.length / 4
  ) {
    const every = Math.ceil(keys.length / MOST_KEYS);
    const thinned = (all: Float64Array): Float64Array => all.filter((_, i) => i % every === 0 || i === all.length - 1);
    return { parent: parent.name, keys: thinned(keys), values: thinned(heights), shape: "line" };
  }
  // The chance of the witnesses' values, against the number of ways to place the steps and choose their heights.
  const logChance = rows.reduce((sum, row) => sum + (isWitness[row] ? logShare(y[row]) : 0), 0);
  const logWays = starts.length * Math.log(keys.length * new Set(heights).size);
  if (starts.length < 2 || logChance + logWays > Math.log(CHANCE)) return undefined;
  return {
    parent: parent.name,
    keys: Float64Array.from(starts, (place) => (place === 0 ? keys[0] : threshold(keys[place - 1], keys[place]))),
    values: Float64Array.from(starts, (place) => heights[place]),
    shape: "steps",
  };
}

/** One parent that determines the variable in all these rows. */
function findWhole(evidence: Evidence, rows: Int32Array, { logShare, hasRepeats }: Commonness): Lookup | undefined {
  const stride = Math.ceil(rows.length / POINTS_TO_DISMISS);
  const some = new Int32Array(Math.ceil(rows.length / stride) || 0).map((_, place) => rows[place * stride]);
  for (const parent of evidence.parents) {
    const few = parent.levels ? undefined : pointsOf(evidence.y, parent, some);
    const curve = few && countTurns(few.heights) < few.keys.length / 2 && findCurve(evidence, parent, rows, logShare);
    if (curve) return curve;
    if (!hasRepeats) continue;
    const hasException = (cells: Map<number, Cell>): boolean =>
      [...cells.values()].some(({ value }) => Number.isNaN(value));
    if (hasException(cellsOf(evidence, parent, rows.subarray(0, POINTS_TO_DISMISS)))) continue;
    const cells = [...cellsOf(evidence, parent, rows.subarray(0, parent.levels ? rows.length : ROWS_THAT_OPEN_CELLS))];
    const logChance = cells.reduce((sum, [, cell]) => sum + Math.max(0, cell.witnesses - 1) * logShare(cell.value), 0);
    // Where most values occur once, the few that repeat may be repeated rows, and say nothing of the others.
    if (logChance > Math.log(CHANCE) || cells.length > rows.length / 2) continue;
    const all = cellsOf(evidence, parent, rows);
    if (hasException(all)) continue;
    return tableOf(
      parent.name,
      Array.from(all, ([key, { value }]) => [key, value]),
    );
  }
  return undefined;
}

/** Values of parents that settle the variable, each among the rows that earlier ones left open. */
function findCells(evidence: Evidence, all: Int32Array, logShare: (value: number) => number): Lookup[] {
  const lookups: Lookup[] = [];
  let rows = all;
  for (const parent of evidence.parents) {
    const cells = cellsOf(evidence, parent, rows);
    const areDummies = evidence.levels === 2 && parent.levels?.length === 2;
    const bar = Math.log(CHANCE / (cells.size * evidence.parents.length));
    const entries = [...cells].flatMap(([key, { value, witnesses }]): [number, number][] => {
      if (Number.isNaN(value)) return [];
      if (areDummies) return [[key, witnesses >= FEWEST_FOR_DUMMIES ? value : Number.NaN]];
      return (witnesses - 1) * logShare(value) < bar ? [[key, value]] : [];
    });
    if (entries.length === 0) continue;
    lookups.push(tableOf(parent.name, entries));
    const settled = new Set(entries.map(([key]) => key));
    rows = rows.filter((row) => !settled.has(parent.values[row]));
  }
  return lookups.slice(0, lookups.findLastIndex(({ values }) => !values.every(Number.isNaN)) + 1);
}

/** What determines a variable in all groups, or else in the target group, whose rows `members` lists. */
export function findDependence(evidence: Evidence, group: number, members: Int32Array): Dependence | undefined {
  if (evidence.parents.length === 0) return undefined;
  const rows = rowsWhere(evidence.y.length, () => true);
  const commonness = commonnessOf(evidence);
  const shared = findWhole(evidence, rows, commonness);
  if (shared) return { lookups: [shared] };
  const own = findWhole(evidence, members, commonness);
  if (own) return { lookups: [own], group };
  const lookups = commonness.hasRepeats ? findCells(evidence, rows, commonness.logShare) : [];
  return lookups.length > 0 ? { lookups } : undefined;
}
