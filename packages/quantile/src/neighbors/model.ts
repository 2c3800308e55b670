import type { Column, Saved, Warning } from "@fair/core";
import type { Features } from "../learner.js";
import { checkCdfQuery, checkQuantileQuery } from "../learner-input.js";
import type { CurveModel } from "../quantile-curve.js";
import { isScale, isTyped, isWholeBetween, readState } from "../saved-state.js";
import { isSignatureOf, matchSaved, type Signature } from "../signature.js";
import type { LocalDistribution } from "./local-distribution.js";
import { Neighborhoods, type Reference } from "./neighborhoods.js";

/** The training rows and the settings of a neighbors model. */
export interface NeighborsState extends Reference {
  /** The number of neighbors, as given or as chosen. */
  readonly count: number;
  /** Absent in a state from a model of format 1. */
  readonly signature?: Signature;
}

/** A fitted nearest-neighbor model. */
export type NeighborsModel = CurveModel & {
  /** What a model file holds, which includes every training row. */
  readonly state: NeighborsState;
};

export function neighborsModel(
  state: NeighborsState,
  neighborhoods: Neighborhoods,
  warnings: readonly Warning[] = [],
): NeighborsModel {
  const counts = [state.count];
  const distributionsOf = (x: Features): ((row: number) => LocalDistribution) => {
    const { columns } = matchSaved(state.signature, state.columns, x);
    return (row) => neighborhoods.around(columns, row, counts, x.leaveOut?.[row])[0];
  };
  return {
    state,
    warnings,
    quantile(x: Features, u: Float64Array): Float64Array {
      checkQuantileQuery(x, u);
      const distributionOf = distributionsOf(x);
      return Float64Array.from(u, (level, row) => distributionOf(row).quantile(level));
    },
    cdf(x: Features, y: Float64Array): Float64Array {
      checkCdfQuery(x, y);
      const distributionOf = distributionsOf(x);
      return Float64Array.from(y, (value, row) => distributionOf(row).cdf(value));
    },
    cdfPair(x: Features, low: Float64Array, high: Float64Array): [Float64Array, Float64Array] {
      checkCdfQuery(x, low, high);
      const distributionOf = distributionsOf(x);
      const [lowRanks, highRanks] = [new Float64Array(x.rowCount), new Float64Array(x.rowCount)];
      for (let row = 0; row < x.rowCount; row++) {
        const distribution = distributionOf(row);
        lowRanks[row] = distribution.cdf(low[row]);
        highRanks[row] = distribution.cdf(high[row]);
      }
      return [lowRanks, highRanks];
    },
  };
}

/** Weights have a mean of 1, and are summed in one run: a smaller one could vanish in rounding. */
export const LEAST_WEIGHT = 1e-7;

function isColumn(column: Column | undefined, rowCount: number): boolean {
  if (typeof column?.name !== "string" || !isTyped(column.values, "Float64Array", rowCount)) return false;
  return column.values.every((value) => Number.isFinite(2 * value) || Number.isNaN(value));
}

export function loadNeighbors(saved: Saved, version: string): NeighborsModel {
  const state = readState<NeighborsState>("neighbors", saved, version, {
    targets: ({ y, discrete }) =>
      isTyped(y, "Float64Array") &&
      y.length > 0 &&
      y.every((value) => Number.isFinite(2 * value)) &&
      typeof discrete === "boolean",
    columns: ({ columns, y }) => Array.isArray(columns) && columns.every((column) => isColumn(column, y.length)),
    levels: ({ signature, columns }) => isSignatureOf(signature, columns),
    weights: ({ weights, y }) =>
      isTyped(weights, "Float64Array", y.length) &&
      weights.every((weight) => weight >= LEAST_WEIGHT) &&
      weights.reduce((sum, weight) => sum + weight) <= 2 * y.length,
    clusters: ({ clusters, y }) => isTyped(clusters, "Int32Array", y.length),
    "variable weights": ({ variableWeights, columns }) =>
      isTyped(variableWeights, "Float64Array", columns.length) &&
      variableWeights.every((weight) => isScale(weight) && weight <= 1),
    count: ({ count, y }) => isWholeBetween(count, 1, y.length),
  });
  return neighborsModel(state, new Neighborhoods(state));
}
