import { checkOptions, is, type OptionRule } from "@fair/core/internal";
import { ACTIVATIONS, type Activation, MOST_LAYERS, MOST_UNITS } from "./network.js";

/** Options of `neural`. */
export interface NeuralOptions {
  /** The number of units in each hidden layer. Default: [16]. */
  readonly layers?: readonly number[];
  /** The hidden units' activation. Default: "tanh". */
  readonly activation?: Activation;
  /** The optimiser. Default: "adam". */
  readonly optimizer?: "adam" | "rmsprop" | "sgd";
  /** The optimiser's step size. Default: 0.02, or 0.2 for "sgd". */
  readonly learningRate?: number;
  /** The most mini-batches to train on. Default: 2000. */
  readonly iterations?: number;
  /** Rows per mini-batch. Default: 64. */
  readonly batchSize?: number;
  /** Training stops after this many mini-batches without a gain on validation rows. Default: 60 to 300, by the rows. */
  readonly patience?: number;
  /** How many more times to train from new random weights, keeping the best on validation rows. Default: 0. */
  readonly restarts?: number;
  /** Where training runs: "native" is tfjs-node. Default: "auto", which is native if it works and wasm otherwise. */
  readonly backend?: "auto" | "native" | "wasm";
  /**
   * Where a browser finds the .wasm files of @tensorflow/tfjs-backend-wasm: the URL of their folder, or each file's URL
   * by its name. Default: where that package looks by itself.
   */
  readonly wasmPaths?: string | Readonly<Record<string, string>>;
}

/** The options that shape training, with their defaults filled in. */
export type Settings = Required<Omit<NeuralOptions, "backend" | "wasmPaths">>;

const layersRule: OptionRule = {
  expected: `a list of 1 to ${MOST_LAYERS} whole numbers from 1 to ${MOST_UNITS}`,
  accepts: (value) =>
    Array.isArray(value) &&
    value.length > 0 &&
    value.length <= MOST_LAYERS &&
    value.every(is.whole(1, MOST_UNITS).accepts),
};

export function checkNeuralOptions(options: NeuralOptions): void {
  checkOptions("neural", options, {
    layers: layersRule,
    activation: is.oneOf(...ACTIVATIONS.keys()),
    optimizer: is.oneOf("adam", "rmsprop", "sgd"),
    learningRate: is.positive,
    iterations: is.whole(1, 1_000_000),
    batchSize: is.whole(1, 8192),
    patience: is.whole(1),
    restarts: is.whole(0, 100),
    backend: is.oneOf("auto", "native", "wasm"),
    wasmPaths: is.either(is.text, is.object),
  });
}

export function settingsFor(options: NeuralOptions, rowCount: number): Settings {
  const batchSize = options.batchSize ?? 64;
  return {
    layers: [...(options.layers ?? [16])],
    activation: options.activation ?? "tanh",
    optimizer: options.optimizer ?? "adam",
    learningRate: options.learningRate ?? (options.optimizer === "sgd" ? 0.2 : 0.02),
    iterations: options.iterations ?? 2000,
    batchSize,
    patience: options.patience ?? Math.max(60, Math.min(300, Math.ceil((4 * rowCount) / batchSize))),
    restarts: options.restarts ?? 0,
  };
}
