// All that is kept of rows, whether of training or new: counts and moments, which add up across batches.
import { countBelow, FEWEST_PEOPLE } from "@fair/core/internal";
import { addMoments, type Moments } from "./moments.js";
import type { Watched } from "./watched.js";

export const RANK_BINS = 10;

/** How one numeric variable is counted. */
export interface Scale {
  /** For each group, the upper ends of all bins but the last. The first lies just below the group's range. */
  readonly cuts: readonly (readonly number[])[];
  /** The range of the training values of all groups. */
  readonly range: readonly number[];
}

/** One variable in one group. */
export interface Cell {
  /** People in each bin, or at each level. */
  readonly values: number[];
  /** People with a value, and without. */
  readonly presence: number[];
  /** People in each tenth of the ranks. */
  readonly ranks: number[];
  /** People within the training range widened by its own width on each side, and beyond. */
  readonly reach: number[];
  /** One for each measure. */
  readonly observed: Moments[];
  readonly twins: Moments[];
}

export interface Tally {
  /** People in each group. */
  readonly people: number[];
  /** For each watched variable, a cell for each group. */
  readonly cells: readonly (readonly Cell[])[];
}

/** Some rows of one variable. */
export interface Observations {
  readonly group: Int32Array;
  readonly counts?: ArrayLike<number>;
  readonly values: Float64Array;
  readonly twins: Float64Array;
  readonly ranks?: Float64Array;
}

export function emptyTally(variables: readonly Watched[], groups: number, scales?: readonly Scale[]): Tally {
  const zeros = (length: number): number[] => new Array(length).fill(0);
  const cells = variables.map(({ levels, measures }, variable) =>
    zeros(groups).map((_, group) => ({
      values: zeros(levels?.length ?? (scales?.[variable].cuts[group].length ?? 0) + 1),
      presence: zeros(2),
      ranks: zeros(RANK_BINS),
      reach: zeros(2),
      observed: measures.map((): Moments => [0, 0, 0]),
      twins: measures.map((): Moments => [0, 0, 0]),
    })),
  );
  return { people: zeros(groups), cells };
}

export function countPeople({ people }: Tally, { group, counts }: Pick<Observations, "group" | "counts">): void {
  for (let row = 0; row < group.length; row++) people[group[row]] += counts?.[row] ?? 1;
}

function addMeasures(moments: Moments[], { measures }: Watched, count: number, value: number): void {
  for (let i = 0; i < measures.length; i++) addMoments(moments[i], count, measures[i].of(value), 0);
}

/** Levels have a measure each, so those are added once for all who have a level. */
function measureRows(sides: readonly Moments[][], watched: Watched, rows: Observations, values: Float64Array): void {
  if (watched.measures.length === 0) return;
  const [{ group, counts }, size] = [rows, watched.levels?.length ?? 0];
  const atLevels = new Float64Array(sides.length * size);
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    if (size > 0) atLevels[group[row] * size + values[row]] += counts?.[row] ?? 1;
    else addMeasures(sides[group[row]], watched, counts?.[row] ?? 1, values[row]);
  }
  for (const [at, count] of atLevels.entries()) addMeasures(sides[Math.floor(at / size)], watched, count, at % size);
}

export function countVariable(
  cells: readonly Cell[],
  watched: Watched,
  scale: Scale | undefined,
  rows: Observations,
): void {
  const { group, counts, values, twins, ranks } = rows;
  const [least = -Infinity, most = Infinity] = scale?.range ?? [];
  const width = most - least;
  const cuts = watched.levels ? undefined : cells.map((_, own) => new Float64Array(scale?.cuts[own] ?? []));
  measureRows(
    cells.map((cell) => cell.observed),
    watched,
    rows,
    values,
  );
  measureRows(
    cells.map((cell) => cell.twins),
    watched,
    rows,
    twins,
  );
  for (let row = 0; row < group.length; row++) {
    const cell = cells[group[row]];
    const count = counts?.[row] ?? 1;
    const value = values[row];
    cell.presence[Number(Number.isNaN(value))] += count;
    if (Number.isNaN(value)) continue;
    cell.values[cuts ? countBelow(cuts[group[row]], value) : value] += count;
    cell.reach[Number(value < least - width || value > most + width)] += count;
    // Rows with counts are put together again with the rank of only one of their people.
    if (ranks && !counts && ranks[row] >= 0) cell.ranks[Math.min(RANK_BINS - 1, Math.floor(ranks[row] * RANK_BINS))]++;
  }
}

/** A tally to store. The mean and variance of a few people would tell their values, so those are left out. */
export function withoutFewPeople<Counted extends Tally>(tally: Counted): Counted {
  const kept = (all: Moments[]): Moments[] => all.map((moments) => (moments[0] < FEWEST_PEOPLE ? [0, 0, 0] : moments));
  const cells = tally.cells.map((own) =>
    own.map((cell) => ({ ...cell, observed: kept(cell.observed), twins: kept(cell.twins) })),
  );
  return { ...tally, cells };
}

export function addCounts(counts: number[], more: readonly number[]): void {
  for (const [i, count] of more.entries()) counts[i] += count;
}

export function totalOf(counts: readonly number[]): number {
  return counts.reduce((sum, count) => sum + count, 0);
}

export function addTally(tally: Tally, more: Tally): void {
  addCounts(tally.people, more.people);
  const others = more.cells.flat();
  for (const [i, cell] of tally.cells.flat().entries()) {
    for (const key of ["values", "presence", "ranks", "reach"] as const) addCounts(cell[key], others[i][key]);
    for (const key of ["observed", "twins"] as const) {
      for (const [measure, moments] of cell[key].entries()) addMoments(moments, ...others[i][key][measure]);
    }
  }
}

/** Whether data from a file has the lists, keys and types of `template`, with no negative number but a mean. */
export function isShapedLike<Shape>(template: Shape, given: unknown, mayBeNegative: boolean = false): given is Shape {
  if (typeof template === "number") return typeof given === "number" && (mayBeNegative || given >= 0);
  if (typeof template !== "object") return typeof given === typeof template;
  if (typeof given !== "object" || given === null) return false;
  if (Array.isArray(template) && !(Array.isArray(given) && given.length === template.length)) return false;
  return Object.entries(template as object).every(([key, part]) =>
    isShapedLike(part, (given as Record<string, unknown>)[key], mayBeNegative || key === "observed" || key === "twins"),
  );
}
