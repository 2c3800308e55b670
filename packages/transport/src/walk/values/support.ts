// The walk owns discreteness: which values are tied, and which results are valid.
import { countBelow } from "@fair/core/internal";
import { type Grid, snap, stepNear, WHOLE_NUMBERS } from "./grid.js";

/** The values that a variable takes. Format 1 lacks the optional parts, and its twins do without them. */
export interface Support {
  /** Each end is a value only if it is tied. */
  readonly min: number;
  readonly max: number;
  readonly isWhole: boolean;
  /** Whether no value can lie beyond the seen ones, as with levels. */
  readonly isClosed: boolean;
  /** The tied values that twins are rounded to, in order. */
  readonly atoms: Float64Array;
  /** Each atom's cell, which runs about halfway to the neighbouring values and stops at the two ends. */
  readonly cellLow: Float64Array;
  readonly cellHigh: Float64Array;
  /** The atoms that are too common to be accidents of rounding. Default: all. */
  readonly spikes?: Float64Array;
  readonly grid?: Grid;
  /** The size that values do not pass, as shares do not pass 1. */
  readonly limit?: number;
}

/** Within this share of a limit, values close in on it instead of piling up there. */
const LIMIT_APPROACH = 0.05;
/** Rounding to a step below this share of the spread shifts no mean that matters, so it needs no draw. */
const FINE_STEP = 0.05;

export function hasTies(support: Support): boolean {
  return support.isWhole || support.atoms.length > 0;
}

export function isAmong(ascending: Float64Array, value: number): boolean {
  return ascending[countBelow(ascending, value)] === value;
}

export function gridOf({ grid, isWhole }: Support): Grid | undefined {
  return grid ?? (isWhole ? WHOLE_NUMBERS : undefined);
}

/** The interval that an observed value stands for: a spike's cell, a step of the grid, or else a point. */
export function cellOf(support: Support, value: number): [low: number, high: number] {
  const { atoms, spikes = atoms, cellLow, cellHigh } = support;
  if (isAmong(spikes, value)) {
    const atom = countBelow(atoms, value);
    return [cellLow[atom], cellHigh[atom]];
  }
  const grid = gridOf(support);
  const half = grid && (support.grid || Number.isInteger(value)) ? stepNear(grid, value) / 2 : 0;
  return [value - half, value + half];
}

/** A tie at an end marks a bound, such as a top grade. Only a person who is already past it can end up past it. */
function withinEnds(support: Support, value: number, observed: number, slope: number): number {
  const { min, max, atoms, isClosed } = support;
  const reach = isClosed ? 0 : slope;
  if (value > max && atoms[atoms.length - 1] === max)
    return Math.min(value, max + reach * Math.max(0, observed - max || 0));
  if (value < min && atoms[0] === min) return Math.max(value, min - reach * Math.max(0, min - observed || 0));
  return value;
}

/** Beyond the seen values, a variable with a limit approaches it without passing it, so order is kept. */
function withinLimit({ min, max, limit }: Support, value: number, observed: number): number {
  if (limit === undefined || Math.abs(observed) > limit) return value;
  const start = Math.max(value > 0 ? max : -min, (1 - LIMIT_APPROACH) * limit);
  const [excess, room] = [Math.abs(value) - start, limit - start];
  return excess > 0 ? Math.sign(value) * (start + (room * excess) / (excess + room)) : value;
}

/** Below the smallest seen value, a positive variable approaches zero without reaching it, so order is kept. */
function withSign({ min, isWhole }: Support, value: number): number {
  if (value >= min || min < 0) return value;
  if (min === 0) return 0;
  return isWhole ? Math.max(1, value) : Math.max(Number.MIN_VALUE, min / (1 + (min - value) / min));
}

function onGrid({ min, limit = Number.POSITIVE_INFINITY }: Support, grid: Grid, value: number): number {
  const nearest = snap(grid, value);
  if (min >= 0 && nearest < min && nearest <= 0) return Math.min(min, snap(grid, value, Math.ceil) || min);
  const passesLimit = Math.abs(nearest) > limit && Math.abs(value) <= limit;
  return passesLimit ? snap(grid, value, value > 0 ? Math.floor : Math.ceil) : nearest;
}

/** The valid value nearest to a learner's answer, for a person who had `observed`, which is NaN if it says nothing. */
export function toValid(support: Support, answer: number, observed: number, slope: number): number {
  const value = withSign(support, withinLimit(support, withinEnds(support, answer, observed, slope), observed));
  const atom = countBelow(support.cellHigh, value);
  if (value >= support.cellLow[atom]) return support.atoms[atom];
  if (support.grid) return onGrid(support, support.grid, value);
  return support.isWhole ? Math.round(value) + 0 : value;
}

/** The valid values on either side of a value: of a column that takes only a few, two of those. */
export function neighborsOf(support: Support, value: number): [below: number, above: number] {
  const { atoms, spikes = atoms, cellHigh } = support;
  const next = countBelow(atoms, value);
  if (atoms[next] === value) return [value, value];
  const [below, above] = [atoms[next - 1], atoms[next]];
  const isEmptyBetween = cellHigh[next - 1] === below + (above - below) / 2;
  if (isEmptyBetween && isAmong(spikes, below) && isAmong(spikes, above)) return [below, above];
  const grid = gridOf(support);
  return grid ? [snap(grid, value, Math.floor), snap(grid, value, Math.ceil)] : [value, value];
}

/**
 * A valid value for an average of valid values. Where steps are coarse it takes the one further from `start` when
 * `draw` is below the share of the way to it, which keeps the mean.
 */
export function roundAverage(
  support: Support,
  value: number,
  { start, draw, spread }: { readonly start: number; readonly draw: number; readonly spread: number },
): number {
  const [below, above] = neighborsOf(support, value);
  if (below === above) return below;
  const [near, far] = start <= value ? [below, above] : [above, below];
  return (above - below > FINE_STEP * spread ? draw : 0.5) < (value - near) / (far - near) ? far : near;
}
