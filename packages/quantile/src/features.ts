import type { Features, TrainingData } from "./learner.js";

function takeNumbers(values: Float64Array, rows: ArrayLike<number>): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < taken.length; i++) taken[i] = values[rows[i]];
  return taken;
}

function takeIndices(values: Int32Array, rows: ArrayLike<number>): Int32Array {
  const taken = new Int32Array(rows.length);
  for (let i = 0; i < taken.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** The given entries of a typed array, in the given order. Each type has its loop, which is then compiled once. */
export function takeValues<Values extends Float64Array | Int32Array>(values: Values, rows: ArrayLike<number>): Values {
  const isIndices = values[Symbol.toStringTag] === "Int32Array";
  return (isIndices ? takeIndices(values as Int32Array, rows) : takeNumbers(values as Float64Array, rows)) as Values;
}

/** Features with only the parts that are given, built without a spread. */
export function toFeatures(
  rowCount: number,
  columns: Features["columns"],
  strata: Int32Array | undefined,
  leaveOut: Int32Array | undefined,
): Features {
  if (strata) return leaveOut ? { rowCount, columns, strata, leaveOut } : { rowCount, columns, strata };
  return leaveOut ? { rowCount, columns, leaveOut } : { rowCount, columns };
}

/** The given rows of the features, in the given order. */
export function takeFeatures({ columns, strata, leaveOut }: Features, rows: ArrayLike<number>): Features {
  const taken = columns.map((column) => ({ ...column, values: takeValues(column.values, rows) }));
  return toFeatures(rows.length, taken, strata && takeValues(strata, rows), leaveOut && takeValues(leaveOut, rows));
}

/** The given rows of the training data, in the given order. */
export function takeData({ x, y, weights, clusters, ...rest }: TrainingData, rows: ArrayLike<number>): TrainingData {
  return {
    ...rest,
    x: takeFeatures(x, rows),
    y: takeValues(y, rows),
    weights: weights && takeValues(weights, rows),
    clusters: clusters && takeValues(clusters, rows),
  };
}
