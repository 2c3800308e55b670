import { sum } from "../sample.js";
import { type Axis, ascendingRows } from "./inputs.js";

export const SHAPES = ["line", "level", "step", "bend"] as const;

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

/** A product of factors. The empty product is the intercept. */
export type Term = readonly Factor[];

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

/** Writes a term's value for each row into `product`. */
export function evaluateTerm(term: Term, inputs: readonly Float64Array[], product: Float64Array): Float64Array {
  product.fill(1);
  for (const factor of term) applyFactor(factor, inputs[factor.input], product);
  return product;
}

/** A factor with mean 0 in the sample, so that its products add little that their parts already say. */
export function centeredFactor(axes: readonly Axis[], input: number, shape: Factor["shape"], at = 0): Factor {
  const raw = { input, shape, from: at, to: at, offset: 0, slope: 0, gain: 1 };
  const { values } = axes[input];
  const product = new Float64Array(values.length).fill(1);
  applyFactor(raw, values, product);
  return { input, shape, from: at, to: at, offset: sum(product) / values.length, slope: 0, gain: 1 };
}

/** A bend without its best straight line. Under equal priors, bends with these gains make a smoothing spline. */
function detrendedBend({ centers, counts, values }: Axis, input: number, from: number, to: number): Factor {
  const mean = (of: (x: number) => number): number =>
    centers.reduce((total, x, cell) => total + counts[cell] * of(x), 0) / values.length;
  const center = mean((x) => x);
  const slope = mean((x) => (x - center) * bend(x, from, to)) / mean((x) => (x - center) * (x - center));
  const offset = mean((x) => bend(x, from, to)) - slope * center;
  return { input, shape: "bend", from, to, offset, slope, gain: Math.sqrt(to - from) };
}

/** The factors of a spline of so many pieces, straight beyond the data. One piece is a parabola. */
export function curve(axes: readonly Axis[], input: number, pieces: number): Factor[] {
  const axis = axes[input];
  const order = ascendingRows(axis);
  const at = (level: number): number => axis.values[order[Math.round(level * (order.length - 1))]];
  const [low, high] = [at(0.002), at(0.998)];
  if (!(high > low) || axis.centers.length < 3 || axis.centers.length <= pieces / 2) return [];
  if (pieces === 1) return [detrendedBend(axis, input, at(0), at(1))];
  // Knots lie between equal counts and equal widths, so that sparse tails can still curve.
  const knot = (k: number): number => (at(0.002 + (0.996 * k) / pieces) + low + ((high - low) * k) / pieces) / 2;
  return Array.from({ length: pieces }, (_, k) => detrendedBend(axis, input, knot(k), knot(k + 1)));
}
