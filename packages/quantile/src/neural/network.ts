// The network, in plain arithmetic. Its first output is the median, and each other output sets the positive gap
// between two adjacent quantiles, so quantiles cannot cross. Two shortcuts lead straight from the inputs, one to
// the median and one to all the gaps, so that training starts from a linear model and bends it only as the data ask.
import { exp, log, logistic } from "../portable-math.js";
import { rowTimes, type SparseRows } from "../sparse-rows.js";

/** The activation of hidden units. */
export type Activation = "tanh" | "sigmoid" | "relu" | "elu";

export const MOST_LAYERS = 8;
export const MOST_UNITS = 512;
export const SHORTCUTS = 2;

export const ACTIVATIONS: ReadonlyMap<Activation, (value: number) => number> = new Map<
  Activation,
  (value: number) => number
>([
  ["tanh", (value) => 1 - 2 / (1 + exp(2 * value))],
  ["sigmoid", logistic],
  ["relu", (value) => Math.max(0, value)],
  ["elu", (value) => (value > 0 ? value : exp(value) - 1)],
]);

/** The form of a network, without its weights. */
export interface Architecture {
  /** The number of input columns, of which the first is always 1. */
  readonly inputCount: number;
  /** The units in each hidden layer. */
  readonly layers: readonly number[];
  /** The hidden units' activation. */
  readonly activation: Activation;
  /** The levels of the quantiles, as logits: an odd number of them, in increasing order. */
  readonly logits: Float64Array;
}

/**
 * The row-major matrices that lie one after another in a network's weights: inputs to shortcuts, inputs to the first
 * layer, and then a matrix and a row of biases for each further layer and for the outputs.
 */
export function matrixShapes({ inputCount, layers, logits }: Architecture): [rows: number, columns: number][] {
  const later = [...layers.slice(1), logits.length].flatMap((units, k): [number, number][] => [
    [layers[k], units],
    [1, units],
  ]);
  return [[inputCount, SHORTCUTS], [inputCount, layers[0]], ...later];
}

export function weightCount(architecture: Architecture): number {
  return matrixShapes(architecture).reduce((sum, [rows, columns]) => sum + rows * columns, 0);
}

/** Views of the matrices within a network's weights. */
export function splitWeights(architecture: Architecture, weights: Float32Array): Float32Array[] {
  let end = 0;
  return matrixShapes(architecture).map(([rows, columns]) => {
    end += rows * columns;
    return weights.subarray(end - rows * columns, end);
  });
}

/** What multiplies the softplus of each gap's output. Outputs of 0 then give a logistic distribution of variance 1. */
export function gapSizes(logits: Float64Array): Float64Array {
  return logits.slice(1).map((next, k) => ((next - logits[k]) * Math.sqrt(3)) / Math.PI / Math.LN2);
}

const softplus = (value: number): number => (value > 30 ? value : value < -18 ? exp(value) : log(1 + exp(value)));

/** Returns the function that writes one row's quantiles, in standard units. */
export function plainNetwork(
  architecture: Architecture,
  weights: Float32Array,
): (inputs: SparseRows, row: number, knots: Float64Array) => void {
  const { layers, logits } = architecture;
  const [toShortcuts, toFirst, ...later] = splitWeights(architecture, weights);
  const activate = ACTIVATIONS.get(architecture.activation) as (value: number) => number;
  const shortcuts = new Float64Array(SHORTCUTS);
  const sums = [...layers, logits.length].map((units) => new Float64Array(units));
  const outputs = sums[layers.length];
  const gaps = gapSizes(logits);
  const middle = logits.length >> 1;
  const gapAbove = (k: number): number => gaps[k] * softplus(outputs[k + 1] + shortcuts[1]);
  const propagate = (from: Float64Array, matrix: Float32Array, biases: Float32Array, to: Float64Array): void => {
    to.set(biases);
    for (let unit = 0, cell = 0; unit < from.length; unit++) {
      const value = activate(from[unit]);
      for (let k = 0; k < to.length; k++) to[k] += value * matrix[cell++];
    }
  };
  return (inputs, row, knots) => {
    rowTimes(inputs, row, toShortcuts, shortcuts);
    rowTimes(inputs, row, toFirst, sums[0]);
    for (let k = 0; k < layers.length; k++) propagate(sums[k], later[2 * k], later[2 * k + 1], sums[k + 1]);
    knots[middle] = outputs[0] + shortcuts[0];
    for (let k = middle; k < gaps.length; k++) knots[k + 1] = knots[k] + gapAbove(k);
    for (let k = middle - 1; k >= 0; k--) knots[k] = knots[k + 1] - gapAbove(k);
  };
}
