import type { Column } from "@fair/core";
import { withValues } from "@fair/core/internal";
import type { Features, TrainingData } from "./learner.js";
import { SharedColumn } from "./shared-column.js";
import { takeValues } from "./take.js";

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

/** The features as a plug-in gets them: plain, and its own to change. */
export function copyFeatures({ rowCount, columns, strata, leaveOut }: Features): Features {
  const copies = columns.map((column) => withValues(column, column.values.slice()));
  return toFeatures(rowCount, copies, strata?.slice(), leaveOut?.slice());
}

export function takeColumn<Given extends Pick<Column, "values">>(column: Given, rows: ArrayLike<number>): Given {
  return column instanceof SharedColumn
    ? (column.take(rows) as Column as unknown as Given)
    : { ...column, values: takeValues(column.values, rows) };
}

/** The given rows of the features, in the given order. */
export function takeFeatures({ columns, strata, leaveOut }: Features, rows: ArrayLike<number>): Features {
  const taken = columns.map((column) => takeColumn(column, rows));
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
