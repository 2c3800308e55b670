// The location and scale of version 1. Saved models keep their twins, so nothing in this folder may change.
import { exp } from "../../../portable-math.js";
import type { Placement } from "../latent/latent.js";
import { type Ruler, toUnits } from "../ruler.js";
import { FOLDS, type Rows } from "../sample.js";
import { clamp } from "../search.js";

export const SHAPES = ["line", "level", "step", "bend"] as const;
const FARTHEST_LOG_SCALE = 10;

/** One way to read a column. A missing level is the last one, and a missing number is 0. */
export type Input =
  | { readonly column: number; readonly as: "number"; readonly warp: Ruler }
  | { readonly column: number; readonly as: "missing" }
  | { readonly column: number; readonly as: "level"; readonly levels: number };

/**
 * A function of one input: `gain * (shape - offset - slope * x)`. A level is 1 where x equals `from`, and a step
 * where x is above it. A bend is flat up to `from`, rises with slope 1 from `to`, and is a parabola between.
 */
export interface Factor {
  readonly input: number;
  readonly shape: (typeof SHAPES)[number];
  readonly from: number;
  readonly to: number;
  readonly offset: number;
  readonly slope: number;
  readonly gain: number;
}

/** A sum of products of factors, and of level effects. Its numbers come without each fold, and then with all rows. */
export interface Predictor {
  readonly inputs: readonly Input[];
  readonly terms: readonly (readonly Factor[])[];
  readonly coefficients: Float64Array;
  readonly levelEffects: readonly { readonly input: number; readonly effects: Float32Array }[];
  /** Predictions stay within these bounds. */
  readonly low: number;
  readonly high: number;
}

/** After the parents, the location reads the stratum, and the scale reads the stratum and the location. */
export interface LocationScale {
  readonly location: Predictor;
  readonly logScale: Predictor;
}

function readInput(input: Input, raw: Float64Array): Float64Array {
  const values = new Float64Array(raw.length);
  for (let i = 0; i < raw.length; i++) {
    const value = raw[i];
    if (input.as === "number") values[i] = Number.isNaN(value) ? 0 : toUnits(input.warp, value);
    else if (input.as === "missing") values[i] = Number.isNaN(value) ? 1 : 0;
    else values[i] = value >= 0 && value < input.levels ? Math.floor(value) : input.levels - 1;
  }
  return values;
}

function bend(x: number, from: number, to: number): number {
  if (x <= from) return 0;
  return x >= to ? x - (from + to) / 2 : ((x - from) * (x - from)) / (2 * (to - from));
}

function applyFactor({ shape, from, to, offset, slope, gain }: Factor, x: Float64Array, product: Float64Array): void {
  const count = x.length;
  if (shape === "line") for (let i = 0; i < count; i++) product[i] *= gain * (x[i] - offset);
  if (shape === "level") for (let i = 0; i < count; i++) product[i] *= gain * (Number(x[i] === from) - offset);
  if (shape === "step") for (let i = 0; i < count; i++) product[i] *= gain * (Number(x[i] > from) - offset);
  if (shape === "bend") {
    for (let i = 0; i < count; i++) product[i] *= gain * (bend(x[i], from, to) - offset - slope * x[i]);
  }
}

function predict(predictor: Predictor, columns: readonly Float64Array[], folds: Int32Array): Float64Array {
  const { terms, coefficients, levelEffects, low, high } = predictor;
  const inputs = predictor.inputs.map((input) => readInput(input, columns[input.column]));
  const sums = new Float64Array(folds.length);
  const product = new Float64Array(folds.length);
  for (let k = 0; k < terms.length; k++) {
    product.fill(1);
    for (const factor of terms[k]) applyFactor(factor, inputs[factor.input], product);
    for (let i = 0; i < sums.length; i++) sums[i] += coefficients[folds[i] * terms.length + k] * product[i];
  }
  for (const { input, effects } of levelEffects) {
    const levels = effects.length / (FOLDS + 1);
    for (let i = 0; i < sums.length; i++) sums[i] += effects[folds[i] * levels + inputs[input][i]];
  }
  return sums.map((total) => clamp(total, low, high));
}

export function place({ location, logScale }: LocationScale, rows: Rows): Placement {
  const columns = [...rows.columns.map(({ values }) => values), new Float64Array(rows.strata)];
  const locations = predict(location, columns, rows.folds);
  const logScales = predict(logScale, [...columns, locations], rows.folds);
  return { locations, scales: logScales.map((value) => exp(clamp(value, -FARTHEST_LOG_SCALE, FARTHEST_LOG_SCALE))) };
}
