// Looks for parents that determine a variable for nearly everyone, and more plainly than chance would.
import type { Column } from "@fair/core";
import { countBelow, FEWEST_PEOPLE, roundestBetween } from "@fair/core/internal";
import { distinctOf, interpolate, type Tally, takeValues, tallyCodes } from "@fair/quantile/internal";
import { everyRow, rowsWithValue, spreadOver } from "../records/rows.js";
import type { Dependence, Lookup } from "./dependence.js";
import { MOST_EXCEPTIONS } from "./find-bounds.js";
import { roundWithin } from "./public-values.js";

/** Training rows of one variable. */
export interface Evidence {
  readonly y: Float64Array;
  readonly levels: number | undefined;
  readonly parents: readonly Column[];
  /** The values that people have, each once for every person. */
  readonly seen: Tally;
  /** 1 for one row of each person. */
  readonly isPerson: Uint8Array;
  /** The same in the target group, who alone can show what twins must look like. */
  readonly isWitness: Uint8Array;
}

/** The rows with one value of a parent: the value that most of them have, and those who have it and who do not. */
interface Cell {
  value: number;
  lead: number;
  people: number;
  witnesses: number;
  misses: number;
  missingWitnesses: number;
}

/** The chance at which a pattern is believed, after allowing for the number of patterns tried. */
const CHANCE = 1e-4;
/** Dummies exclude each other however rare they are, and two binary columns have too few cells to mislead. */
const FEWEST_FOR_DUMMIES = 3;
/** A number is settled by some of a parent's values only at a spike that holds this share. */
const NOTABLE_SHARE = 0.03;
/** A value of a number that first occurs after this many rows is too rare to be worth a cell. */
const ROWS_THAT_OPEN_CELLS = 20_000;
/** Noise turns at two points in three, so this many points are enough to dismiss it. */
const POINTS_TO_DISMISS = 200;
/** A curve has this many distinct values for each time that it turns, and once more. */
const VALUES_PER_TURN = 20;
/** Keeps a model file small. Between so many points a smooth curve is straight to about seven digits. */
const MOST_KEYS = 4096;

/** Each row's place among a parent's values, or −1, and those values as they occur. */
function placeRows(parent: Column, rows: Int32Array): { places: Int32Array; keys: number[] } {
  const { values, codes: places } = distinctOf(parent, rows);
  const [known, keys] = [new Int32Array(values.length), [] as number[]];
  const opening = parent.levels ? rows.length : ROWS_THAT_OPEN_CELLS;
  for (let i = 0; i < places.length; i++) {
    const code = places[i];
    if (known[code] === 0 && code < values.length - 1 && i < opening) known[code] = keys.push(values[code]);
    places[i] = known[code] - 1;
  }
  return { places, keys };
}

/** Boyer and Moore's vote finds a majority in one pass. */
function vote(y: Float64Array, rows: Int32Array, places: Int32Array, values: Float64Array, leads: Int32Array): void {
  for (let i = 0; i < rows.length; i++) {
    const place = places[i];
    if (place < 0) continue;
    if (leads[place] === 0) values[place] = y[rows[i]];
    leads[place] += 2 * Number(values[place] === y[rows[i]]) - 1;
  }
}

/** Four counts for each cell: the people and the witnesses who have its value, and the rows and the witnesses who do not. */
function countVotes(
  { y, isPerson, isWitness }: Evidence,
  rows: Int32Array,
  places: Int32Array,
  values: Float64Array,
): Int32Array {
  const counts = new Int32Array(4 * values.length);
  for (let i = 0; i < rows.length; i++) {
    if (places[i] < 0) continue;
    const misses = Number(values[places[i]] !== y[rows[i]]);
    counts[4 * places[i] + 2 * misses] += misses | isPerson[rows[i]];
    counts[4 * places[i] + 2 * misses + 1] += isWitness[rows[i]];
  }
  return counts;
}

/** None if there would be more than `most`. */
function cellsOf(evidence: Evidence, parent: Column, rows: Int32Array, most: number = Infinity): Map<number, Cell> {
  const { places, keys } = placeRows(parent, rows);
  if (keys.length > most) return new Map();
  const [values, leads] = [new Float64Array(keys.length), new Int32Array(keys.length)];
  vote(evidence.y, rows, places, values, leads);
  const counts = countVotes(evidence, rows, places, values);
  const cellAt = (place: number, at: number): Cell => ({
    value: values[place],
    lead: leads[place],
    people: counts[at],
    witnesses: counts[at + 1],
    misses: counts[at + 2],
    missingWitnesses: counts[at + 3],
  });
  return new Map(keys.map((key, place) => [key, cellAt(place, 4 * place)]));
}

/** The log chance that as many would agree in these cells by accident, or 0 if too many do not. */
function logChanceOf(cells: readonly Cell[], logShare: (value: number) => number): number {
  const total = (count: (cell: Cell) => number): number => cells.reduce((sum, cell) => sum + count(cell), 0);
  const [witnesses, misses] = [total((cell) => cell.witnesses), total((cell) => cell.missingWitnesses)];
  const [people, allMisses] = [total((cell) => cell.people), total((cell) => cell.misses)];
  if (misses > MOST_EXCEPTIONS * (witnesses + misses) || allMisses > MOST_EXCEPTIONS * (people + allMisses)) return 0;
  const ways = misses && misses * (1 + Math.log(witnesses / misses));
  return ways + total((cell) => Math.max(0, cell.witnesses - 1) * logShare(cell.value));
}

function peopleWith({ seen }: Evidence, value: number): number {
  return seen.counts[countBelow(seen.values, value)];
}

/** Whether a table may hold a cell: neither its key nor its value is a number that few people have. */
function isPublic(evidence: Evidence, { levels }: Column, { value, people }: Cell): boolean {
  const hasKey = levels !== undefined || people >= FEWEST_PEOPLE;
  return hasKey && (evidence.levels !== undefined || peopleWith(evidence, value) >= FEWEST_PEOPLE);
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
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  return { logShare: (value) => Math.log((counts.get(value) ?? total) / total), hasRepeats: counts.size < total };
}

function tableOf(parent: string, entries: [key: number, value: number][]): Lookup {
  entries.sort(([a], [b]) => a - b);
  const [keys, values] = [0, 1].map((side) => Float64Array.from(entries, (entry) => entry[side]));
  return { parent, keys, values, shape: "table" };
}

/** Each distinct value of a parent in order, with the variable's value there, unless some rows disagree on it. */
function pointsOf(
  y: Float64Array,
  parent: Column,
  rows: Int32Array,
): { keys: Float64Array; heights: Float64Array } | undefined {
  const { values, codes } = distinctOf(parent, rows);
  const heights = new Float64Array(values.length - 1).fill(Number.NaN);
  for (let i = 0; i < rows.length; i++) {
    if (codes[i] === heights.length) continue;
    if (Number.isNaN(heights[codes[i]])) heights[codes[i]] = y[rows[i]];
    else if (heights[codes[i]] !== y[rows[i]]) return undefined;
  }
  const held = rowsWithValue(heights, everyRow(heights.length));
  return { keys: takeValues(values, held), heights: takeValues(heights, held) };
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

/** Points on the line through these, at keys that are many people's or nobody's, so that none is a person. */
function publicLine(keys: Float64Array, heights: Float64Array, seen: Tally): Pick<Lookup, "keys" | "values"> {
  const every = Math.max(FEWEST_PEOPLE, Math.ceil(seen.total / MOST_KEYS));
  const points = new Set<number>();
  for (let i = 0, first = 0, held = 0; i < keys.length; i++) {
    held += seen.counts[i];
    if (held < every) continue;
    points.add(seen.counts[i] >= every ? keys[i] : roundWithin(seen, keys[first], keys[i]));
    [first, held] = [i + 1, 0];
  }
  const kept = Float64Array.from(points).sort();
  return { keys: kept, values: kept.map((key) => interpolate(keys, heights, key)) };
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
    const seen = tallyCodes(distinctOf(parent, rows));
    return { parent: parent.name, ...publicLine(keys, heights, seen), shape: "line" };
  }
  if (!levels && starts.some((place) => peopleWith(evidence, heights[place]) < FEWEST_PEOPLE)) return undefined;
  // The chance of the witnesses' values, against the number of ways to place the steps and choose their heights.
  const logChance = rows.reduce((sum, row) => sum + (isWitness[row] ? logShare(y[row]) : 0), 0);
  const logWays = starts.length * Math.log(keys.length * new Set(heights).size);
  if (starts.length < 2 || logChance + logWays > Math.log(CHANCE)) return undefined;
  return {
    parent: parent.name,
    keys: Float64Array.from(starts, (place) =>
      place === 0 ? -Number.MAX_VALUE : threshold(keys[place - 1], keys[place]),
    ),
    values: Float64Array.from(starts, (place) => heights[place]),
    shape: "steps",
  };
}

/** One parent that determines the variable in these rows. */
function findWhole(evidence: Evidence, rows: Int32Array, { logShare, hasRepeats }: Commonness): Dependence | undefined {
  const some = spreadOver(rows, POINTS_TO_DISMISS);
  for (const parent of evidence.parents) {
    const few = parent.levels ? undefined : pointsOf(evidence.y, parent, some);
    const curve = few && countTurns(few.heights) < few.keys.length / 2 && findCurve(evidence, parent, rows, logShare);
    if (curve) return { lookups: [curve] };
    if (!hasRepeats) continue;
    const misses = [...cellsOf(evidence, parent, some).values()].reduce((sum, cell) => sum + cell.misses, 0);
    if (misses > 4 * MOST_EXCEPTIONS * some.length) continue;
    // Where most values occur once, the few that repeat may be repeated rows, and say nothing of the others.
    const opened = parent.levels ? rows.length : Math.min(rows.length, ROWS_THAT_OPEN_CELLS);
    const cells = cellsOf(evidence, parent, rows, opened / 2);
    if (logChanceOf([...cells.values()], logShare) > Math.log(CHANCE)) continue;
    const kept = [...cells].filter(([, cell]) => cell.lead > 0 && isPublic(evidence, parent, cell));
    const lookup = tableOf(
      parent.name,
      kept.map(([key, { value }]) => [key, value]),
    );
    return { lookups: [lookup], ...([...cells.values()].some((cell) => cell.misses > 0) && { hasExceptions: true }) };
  }
  return undefined;
}

/** Values of parents that settle the variable, each among the rows that earlier ones left open. */
function findCells(evidence: Evidence, all: Int32Array, logShare: (value: number) => number): Dependence | undefined {
  const { levels, seen, parents } = evidence;
  // No hours without a job. But one grade with one rate of pay is the learner's business.
  const isNotable = ({ value }: Cell): boolean =>
    levels !== undefined || peopleWith(evidence, value) >= NOTABLE_SHARE * seen.total;
  if (!levels && !seen.counts.some((count) => count >= NOTABLE_SHARE * seen.total)) return undefined;
  const lookups: Lookup[] = [];
  let [rows, misses] = [all, 0];
  for (const parent of parents) {
    const cells = cellsOf(evidence, parent, rows);
    const areDummies = levels === 2 && parent.levels?.length === 2;
    const bar = Math.log(CHANCE / (cells.size * parents.length));
    const entries = [...cells].flatMap(([key, cell]): [number, number][] => {
      if (areDummies && cell.misses === 0)
        return [[key, cell.witnesses >= FEWEST_FOR_DUMMIES ? cell.value : Number.NaN]];
      if (cell.people < FEWEST_PEOPLE || !isNotable(cell) || logChanceOf([cell], logShare) >= bar) return [];
      misses += cell.misses;
      return [[key, cell.value]];
    });
    if (entries.length === 0) continue;
    lookups.push(tableOf(parent.name, entries));
    const settled = new Set(entries.map(([key]) => key));
    rows = rows.filter((row) => !settled.has(parent.values[row]));
  }
  const used = lookups.slice(0, lookups.findLastIndex(({ values }) => !values.every(Number.isNaN)) + 1);
  return used.length > 0 ? { lookups: used, ...(misses > 0 && { hasExceptions: true }) } : undefined;
}

/** What determines a variable in all groups, or else in the target group, whose rows `members` lists. */
export function findDependence(evidence: Evidence, group: number, members: Int32Array): Dependence | undefined {
  if (evidence.parents.length === 0) return undefined;
  const rows = everyRow(evidence.y.length);
  const commonness = commonnessOf(evidence);
  const shared = findWhole(evidence, rows, commonness);
  if (shared) return shared;
  const own = findWhole(evidence, members, commonness);
  if (own) return { ...own, group };
  return commonness.hasRepeats ? findCells(evidence, rows, commonness.logShare) : undefined;
}
