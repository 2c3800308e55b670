// The walk owns discreteness: which values are tied, and which results are valid.
import type { ColumnSchema } from "@fair/core";
import { countBelow } from "@fair/core/internal";

/** The values that a variable takes. */
export interface Support {
  readonly min: number;
  readonly max: number;
  readonly isWhole: boolean;
  /** Whether no value can lie beyond the seen ones, as with levels. */
  readonly isClosed: boolean;
  /** The tied values, in order. */
  readonly atoms: Float64Array;
  /** Each atom's cell, which runs to the midpoints towards the neighbouring values and stops at the two ends. */
  readonly cellLow: Float64Array;
  readonly cellHigh: Float64Array;
}

/** `values` has each value once per person: copies made by resampling are not ties. */
export function measureSupport(schema: ColumnSchema, values: Float64Array): Support {
  const sorted = values.toSorted();
  const isClosed = schema.levels !== undefined;
  const [atoms, cellLow, cellHigh]: number[][] = [[], [], []];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const value = sorted[start];
    while (sorted[end] === value) end++;
    if (end - start === 1 && !isClosed) continue;
    atoms.push(value);
    cellLow.push(value - (value - (sorted[start - 1] ?? value)) / 2);
    cellHigh.push(value + ((sorted[end] ?? value) - value) / 2);
  }
  return {
    min: sorted[0],
    max: sorted[sorted.length - 1],
    isWhole: schema.kind !== "continuous",
    isClosed,
    atoms: Float64Array.from(atoms),
    cellLow: Float64Array.from(cellLow),
    cellHigh: Float64Array.from(cellHigh),
  };
}

export function hasTies(support: Support): boolean {
  return support.isWhole || support.atoms.length > 0;
}

export function isAtom({ atoms }: Support, value: number): boolean {
  return atoms[countBelow(atoms, value)] === value;
}

/** The interval of values that each observed value stands for: a point, unless it is tied or whole. */
export function cellsOf(support: Support, values: Float64Array): [Float64Array, Float64Array] {
  const [low, high] = [values.slice(), values.slice()];
  for (let row = 0; row < values.length; row++) {
    const atom = countBelow(support.atoms, values[row]);
    if (support.atoms[atom] === values[row]) {
      low[row] = support.cellLow[atom];
      high[row] = support.cellHigh[atom];
    } else if (support.isWhole && Number.isInteger(values[row])) {
      low[row] -= 0.5;
      high[row] += 0.5;
    }
  }
  return [low, high];
}

/** A tie at an end marks a bound, such as a top grade. Only a person who is already past it can end up past it. */
function withinBounds(support: Support, value: number, observed: number, slope: number): number {
  const { min, max, atoms, isClosed } = support;
  const reach = isClosed ? 0 : slope;
  if (value > max && atoms[atoms.length - 1] === max) return Math.min(value, max + reach * Math.max(0, observed - max));
  if (value < min && atoms[0] === min) return Math.max(value, min - reach * Math.max(0, min - observed));
  return value;
}

/** Below the smallest seen value, a positive variable approaches zero without reaching it, so order is kept. */
function withSign({ min, isWhole }: Support, value: number): number {
  if (value >= min || min < 0) return value;
  if (min === 0) return 0;
  return isWhole ? Math.max(1, value) : Math.max(Number.MIN_VALUE, min / (1 + (min - value) / min));
}

/** The valid value nearest to a learner's answer, for a person who had `observed`. */
export function toValid(support: Support, answer: number, observed: number, slope: number): number {
  const value = withSign(support, withinBounds(support, answer, observed, slope));
  const atom = countBelow(support.cellHigh, value);
  if (value >= support.cellLow[atom]) return support.atoms[atom];
  return support.isWhole ? Math.round(value) + 0 : value;
}
