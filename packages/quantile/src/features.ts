import type { Features, TrainingData } from "./learner.js";

/** The given entries of a typed array, in the given order. */
export function takeValues<Values extends Float64Array | Int32Array>(values: Values, rows: ArrayLike<number>): Values {
  const taken = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** The given rows of the features, in the given order. */
export function takeFeatures(x: Features, rows: ArrayLike<number>): Features {
  return {
    rowCount: rows.length,
    columns: x.columns.map((column) => ({ ...column, values: takeValues(column.values, rows) })),
    ...(x.strata && { strata: takeValues(x.strata, rows) }),
    ...(x.leaveOut && { leaveOut: takeValues(x.leaveOut, rows) }),
  };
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
