import type { Saved, Warning } from "@fair/core";
import { type Encoding, sparseDesign } from "../design-matrix.js";
import type { Features } from "../learner.js";
import { logit } from "../portable-math.js";
import { type Curve, type CurveModel, curveModel } from "../quantile-curve.js";
import { areCoefficients, isEncoding, isIncreasing, isScale, isTyped, readState } from "../saved-state.js";
import { rowTimes } from "../sparse-rows.js";

export const MOST_LEVELS = 999;

/** The fitted numbers of a linear model. */
export interface LinearState {
  /** How features become the regression's columns. */
  readonly encoding: Encoding;
  /** The levels that were fitted, in increasing order. */
  readonly levels: Float64Array;
  /** Column j's coefficient at level k is at `j * levels.length + k`. Column 0 is the intercept. */
  readonly coefficients: Float64Array;
  /** The coefficients describe `(y - center) / scale`. */
  readonly center: number;
  /** The target's standard deviation. */
  readonly scale: number;
  /** The least growth of a tail per logit, in standard units. */
  readonly leastTailSlope: number;
}

/** A fitted linear quantile regression. */
export type LinearModel = CurveModel & {
  /** The fitted numbers, which are all that a model file holds. */
  readonly state: LinearState;
};

export function linearModel(state: LinearState, warnings: readonly Warning[] = []): LinearModel {
  const methods = curveModel({
    logits: state.levels.map(logit),
    leastTailSlope: state.leastTailSlope,
    reader(x: Features): (row: number, curve: Curve) => void {
      const design = sparseDesign(x, state.encoding);
      return (row, curve) => {
        rowTimes(design, row, state.coefficients, curve.knots);
        // Rearrangement (Chernozhukov, Fernández-Val and Galichon 2010): planes may cross, but sorted values cannot.
        curve.knots.sort();
        curve.center = state.center;
        curve.scale = state.scale;
      };
    },
  });
  return { ...methods, state, warnings };
}

export function loadLinear(saved: Saved, version: string): LinearModel {
  return linearModel(
    readState<LinearState>("linear", saved, version, {
      columns: ({ encoding }) => isEncoding(encoding),
      levels: ({ levels }) =>
        isTyped(levels, "Float64Array") && levels.length <= MOST_LEVELS && isIncreasing(levels.map(logit)),
      coefficients: ({ coefficients, encoding, levels }) =>
        areCoefficients(coefficients, (encoding.names.length + 1) * levels.length),
      units: ({ center, scale, leastTailSlope }) =>
        Number.isFinite(center) && isScale(scale) && isScale(leastTailSlope),
    }),
  );
}
