// The network of network.ts in TensorFlow. At these sizes a step's cost is the number of operations, so all the
// folds' networks go through each one together, and their weights are a single variable.
import type { Optimizer, Scalar, Tensor, Variable } from "@tensorflow/tfjs";
import { logistic } from "../portable-math.js";
import type { TensorFlow } from "./backend.js";
import { FOLDS } from "./folds.js";
import { type Architecture, gapSizes, matrixShapes, SHORTCUTS } from "./network.js";
import type { Settings } from "./options.js";

/** Fixed matrices: shortcuts to outputs, outputs to the median, and the softplus of outputs to distances from it. */
function fixedMatrices(tf: TensorFlow, logits: Float64Array): Tensor[] {
  const middle = logits.length >> 1;
  const gaps = gapSizes(logits);
  const matrix = (rows: number, entry: (row: number, column: number) => number): Tensor =>
    tf.tensor(Array.from({ length: rows }, (_, row) => Array.from(logits, (_, column) => entry(row, column))));
  return [
    matrix(SHORTCUTS, (shortcut, output) => Number((shortcut === 0) === (output === 0))),
    matrix(logits.length, (output) => Number(output === 0)),
    matrix(logits.length, (output, knot) =>
      output === 0 ? 0 : gaps[output - 1] * (Number(output <= knot) - Number(output <= middle)),
    ),
  ];
}

/** The weight of each level's pinball loss. Without it the tails, whose losses are small, would hardly be learned. */
export function levelWeights(logits: Float64Array): Float64Array {
  return logits.map((value) => 1 / Math.sqrt(logistic(value) * logistic(-value)) / logits.length);
}

export class TensorNetworks {
  readonly #tf: TensorFlow;
  readonly #architecture: Architecture;
  readonly #optimizer: Optimizer;
  readonly #weights: Variable;
  readonly #fixed: Tensor[];

  /** `weights` holds each fold's weights, one after another. */
  constructor(tf: TensorFlow, architecture: Architecture, settings: Settings, weights: Float32Array) {
    this.#tf = tf;
    this.#architecture = architecture;
    this.#optimizer = tf.train[settings.optimizer](settings.learningRate);
    this.#weights = tf.tidy(() => tf.variable(tf.tensor(weights, [FOLDS, weights.length / FOLDS])));
    this.#fixed = fixedMatrices(tf, architecture.logits);
  }

  /** The quantiles for a dense batch of inputs, which holds each fold's rows in turn: one row of the result for each. */
  quantiles(batch: Float32Array): Tensor {
    const tf = this.#tf;
    const { inputCount, activation, logits } = this.#architecture;
    const shapes = matrixShapes(this.#architecture);
    const [toShortcuts, toFirst, ...later] = tf
      .split(
        this.#weights,
        shapes.map(([rows, columns]) => rows * columns),
        1,
      )
      .map((part, k) => tf.reshape(part, [FOLDS, ...shapes[k]]));
    const inputs = tf.tensor(batch, [FOLDS, batch.length / FOLDS / inputCount, inputCount]);
    let sums = tf.matMul(inputs, toFirst);
    for (let k = 0; k < later.length; k += 2) sums = tf.add(tf.matMul(tf[activation](sums), later[k]), later[k + 1]);
    const [spread, toMedian, toDistances] = this.#fixed;
    const shortcuts = tf.reshape(tf.matMul(inputs, toShortcuts), [-1, SHORTCUTS]);
    const outputs = tf.add(tf.reshape(sums, [-1, logits.length]), tf.matMul(shortcuts, spread));
    return tf.add(tf.matMul(outputs, toMedian), tf.matMul(tf.softplus(outputs), toDistances));
  }

  /** One step of the optimiser. Returns the new weights. */
  step(batch: Float32Array, targets: Float32Array): Float32Array {
    const loss = (): Scalar => this.#pinballLoss(this.quantiles(batch), targets);
    this.#tf.tidy(() => {
      this.#optimizer.minimize(loss, false, [this.#weights]);
    });
    return this.#weights.dataSync() as Float32Array;
  }

  dispose(): void {
    this.#optimizer.dispose();
    this.#tf.dispose([this.#weights, ...this.#fixed]);
  }

  /**
   * The pinball loss is linear on each side of the target, so this product with its slopes has the same gradient,
   * in two operations instead of a dozen.
   */
  #pinballLoss(quantiles: Tensor, targets: Float32Array): Scalar {
    const { logits } = this.#architecture;
    const levels = logits.map(logistic);
    const weights = levelWeights(logits).map((weight) => (weight * FOLDS) / targets.length);
    const values = quantiles.dataSync();
    const slopes = new Float32Array(values.length);
    for (let row = 0, cell = 0; row < targets.length; row++) {
      for (let k = 0; k < levels.length; k++, cell++)
        slopes[cell] = weights[k] * (Number(values[cell] > targets[row]) - levels[k]);
    }
    return this.#tf.sum(this.#tf.mul(quantiles, this.#tf.tensor(slopes, quantiles.shape)));
  }
}
