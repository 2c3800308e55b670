import type { Saved, Warning } from "@fair/core";
import type { Encoding } from "../design-matrix.js";
import type { Features, QuantileModel } from "../learner.js";
import { type Curve, curveModel } from "../quantile-curve.js";
import { areCoefficients, isEncoding, isIncreasing, isScale, isWholeBetween, readState } from "../saved-state.js";
import { FOLDS, foldOf } from "./folds.js";
import { inputCount, networkInputs, stratumOf } from "./inputs.js";
import { ACTIVATIONS, type Architecture, MOST_LAYERS, MOST_UNITS, plainNetwork, weightCount } from "./network.js";

export const MOST_LEVELS = 17;
/** Far from the data the gaps can shrink to nothing; the tails keep at least this slope, in standard units. */
const LEAST_TAIL_SLOPE = 1e-3;
/** Weights below this cannot overflow in the deepest and widest network. */
const LARGEST_WEIGHT = 1e12;

/** The fitted numbers of a neural model. */
export interface NeuralState {
  /** The backend that trained it. */
  readonly backend: "native" | "wasm";
  /** How features become inputs. */
  readonly encoding: Encoding;
  /** The form of each network. */
  readonly architecture: Architecture;
  /** The weights of each fold's network. */
  readonly networks: readonly Float32Array[];
  /** Decides which fold a cluster is in. */
  readonly foldSeed: number;
  /** The target's mean and standard deviation in each stratum. */
  readonly units: readonly { readonly center: number; readonly scale: number }[];
}

/** A fitted neural model. It answers from its plain weights, without TensorFlow. */
export interface NeuralModel extends QuantileModel {
  /** The TensorFlow backend that trained it: "native" is tfjs-node. */
  readonly backend: "native" | "wasm";
}

export interface NeuralModelWithState extends NeuralModel {
  readonly state: NeuralState;
}

export function neuralModel(state: NeuralState, warnings: readonly Warning[] = []): NeuralModelWithState {
  const { architecture, encoding, foldSeed, units } = state;
  const networks = state.networks.map((weights) => plainNetwork(architecture, weights));
  const knots = new Float64Array(architecture.logits.length);
  const reader = (x: Features): ((row: number, curve: Curve) => void) => {
    const inputs = networkInputs(x, encoding, units.length);
    return (row, curve) => {
      const asked = x.leaveOut ? [networks[foldOf(foldSeed, x.leaveOut[row])]] : networks;
      curve.knots.fill(0);
      for (const predict of asked) {
        predict(inputs, row, knots);
        for (let k = 0; k < knots.length; k++) curve.knots[k] += knots[k] / asked.length;
      }
      ({ center: curve.center, scale: curve.scale } = units[stratumOf(x, row, units.length)]);
    };
  };
  const methods = curveModel({ logits: architecture.logits, leastTailSlope: LEAST_TAIL_SLOPE, reader });
  return { ...methods, backend: state.backend, state, warnings };
}

function isArchitecture({ architecture, encoding, units }: NeuralState): boolean {
  if (!Array.isArray(architecture?.layers) || !isIncreasing(architecture.logits)) return false;
  const { layers, logits, activation } = architecture;
  return (
    architecture.inputCount === inputCount(encoding, units.length) &&
    isWholeBetween(layers.length, 1, MOST_LAYERS) &&
    layers.every((count) => isWholeBetween(count, 1, MOST_UNITS)) &&
    ACTIVATIONS.has(activation) &&
    logits.length <= MOST_LEVELS &&
    areCoefficients(logits, logits.length)
  );
}

function hasWeights({ networks, architecture }: NeuralState): boolean {
  const isNetwork = (weights: Float32Array): boolean =>
    areCoefficients(weights, weightCount(architecture), "Float32Array") &&
    weights.every((weight) => Math.abs(weight) < LARGEST_WEIGHT);
  return Array.isArray(networks) && networks.length === FOLDS && networks.every(isNetwork);
}

export function loadNeural(saved: Saved, version: string): NeuralModel {
  return neuralModel(
    readState<NeuralState>("neural", saved, version, {
      origin: ({ backend, foldSeed }) => ["native", "wasm"].includes(backend) && Number.isSafeInteger(foldSeed),
      columns: ({ encoding }) => isEncoding(encoding),
      units: ({ units }) =>
        Array.isArray(units) &&
        units.length > 0 &&
        units.every((unit) => Number.isFinite(unit?.center) && isScale(unit.scale)),
      layers: isArchitecture,
      weights: hasWeights,
    }),
  );
}
