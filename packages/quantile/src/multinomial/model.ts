import type { Saved, Warning } from "@fair/core";
import { type Encoding, sparseDesign } from "../design-matrix.js";
import type { Features, QuantileModel } from "../learner.js";
import { checkCdfQuery, checkFeatures, checkQuantileQuery } from "../learner-input.js";
import { areCoefficients, isEncoding, isIncreasing, isTyped, isWholeBetween, readState } from "../saved-state.js";
import { rowTimes } from "../sparse-rows.js";
import type { Classes } from "./classes.js";
import { softmax } from "./likelihood.js";

export const MOST_CLASSES = 5000;

/** The fitted numbers of a multinomial model. */
export interface MultinomialState {
  /** How features become the model's columns. */
  readonly encoding: Encoding;
  /** The target's values, and the class of each. */
  readonly classes: Classes;
  /** How many levels the target declares; 0 if it declares none. */
  readonly levelCount: number;
  /** Column j's coefficient for class k is at `j * classes.count + k`. Column 0 is the intercept. */
  readonly coefficients: Float64Array;
}

/** A fitted multinomial logistic model. */
export interface MultinomialModel extends Required<Omit<QuantileModel, "form">> {
  /** The fitted numbers, which are all that a model file holds. */
  readonly state: MultinomialState;
}

export function multinomialModel(state: MultinomialState, warnings: readonly Warning[] = []): MultinomialModel {
  const { encoding, classes, levelCount, coefficients } = state;
  const { values, classOf, shareOfClass } = classes;
  const classShares = new Float64Array(classes.count);
  const forEachRow = (x: Features, visit: (row: number, shares: Float64Array) => void): void => {
    const design = sparseDesign(x, encoding);
    const shares = new Float64Array(values.length);
    for (let row = 0; row < x.rowCount; row++) {
      rowTimes(design, row, coefficients, classShares);
      softmax(classShares);
      for (let k = 0; k < shares.length; k++) shares[k] = classShares[classOf[k]] * shareOfClass[k];
      visit(row, shares);
    }
  };
  const shareUpTo = (shares: Float64Array, value: number): number => {
    if (value >= values[values.length - 1]) return 1;
    let sum = 0;
    for (let k = 0; values[k] <= value; k++) sum += shares[k];
    return Math.min(1, sum);
  };
  const cdfPair = (x: Features, low: Float64Array, high: Float64Array): [Float64Array, Float64Array] => {
    checkCdfQuery(x, low, high);
    const ranks: [Float64Array, Float64Array] = [new Float64Array(x.rowCount), new Float64Array(x.rowCount)];
    forEachRow(x, (row, shares) => {
      ranks[0][row] = shareUpTo(shares, low[row]);
      ranks[1][row] = shareUpTo(shares, high[row]);
    });
    return ranks;
  };
  return {
    state,
    warnings,
    cdfPair,
    cdf: (x: Features, y: Float64Array): Float64Array => cdfPair(x, y, y)[0],
    quantile(x: Features, u: Float64Array): Float64Array {
      checkQuantileQuery(x, u);
      const quantiles = new Float64Array(x.rowCount);
      forEachRow(x, (row, shares) => {
        let k = 0;
        for (let sum = shares[0]; sum < u[row] && k < values.length - 1; sum += shares[k]) k++;
        quantiles[row] = values[k];
      });
      return quantiles;
    },
    probabilities(x: Features): Float64Array {
      checkFeatures(x);
      const width = levelCount || values.length;
      const all = new Float64Array(x.rowCount * width);
      forEachRow(x, (row, shares) => {
        for (let k = 0; k < shares.length; k++) all[row * width + (levelCount > 0 ? values[k] : k)] = shares[k];
      });
      return all;
    },
  };
}

function hasClasses({ classes, levelCount }: MultinomialState): boolean {
  if (!isIncreasing(classes?.values) || !isWholeBetween(levelCount, 0, MOST_CLASSES)) return false;
  const { values, classOf, shareOfClass, count } = classes;
  return (
    values.length <= MOST_CLASSES &&
    (levelCount === 0 || values.every((code) => isWholeBetween(code, 0, levelCount - 1))) &&
    isWholeBetween(count, 1, values.length) &&
    isTyped(classOf, "Int32Array", values.length) &&
    classOf.every((number) => isWholeBetween(number, 0, count - 1)) &&
    isTyped(shareOfClass, "Float64Array", values.length) &&
    shareOfClass.every((share) => share >= 0 && share <= 1)
  );
}

export function loadMultinomial(saved: Saved, version: string): MultinomialModel {
  return multinomialModel(
    readState<MultinomialState>("multinomial", saved, version, {
      columns: ({ encoding }) => isEncoding(encoding),
      classes: hasClasses,
      coefficients: ({ coefficients, encoding, classes }) =>
        areCoefficients(coefficients, (encoding.names.length + 1) * classes.count),
    }),
  );
}
