import { deriveSeed, FairError } from "@fair/core";
import { centerAndScale, fitEncoding } from "../design-matrix.js";
import type { FitContext, TrainingData } from "../learner.js";
import { checkTrainingData, relativeWeights } from "../learner-input.js";
import { logit } from "../portable-math.js";
import { levelGrid } from "../quantile-curve.js";
import { builtIn } from "../registry/built-in.js";
import type { SavableLearner } from "../saved-state.js";
import { spreadTies } from "../spread-ties.js";
import { takeValues } from "../take.js";
import { startEngine } from "./backend.js";
import { splitRows } from "./folds.js";
import { inputCount, networkInputs } from "./inputs.js";
import { MOST_LEVELS, type NeuralModel, type NeuralState, neuralModel } from "./model.js";
import { checkNeuralOptions, type NeuralOptions, settingsFor } from "./options.js";
import { neuralStorage } from "./storage.js";
import { train } from "./train.js";

/** A mini-batch is dense. */
const MOST_INPUTS = 5000;

/** The target in each stratum's own standard units, so that no group starts out far from its data. */
function standardize(
  data: TrainingData,
  weights: Float64Array,
  seed: number,
): { y: Float64Array; units: NeuralState["units"] } {
  const rowsOf = new Map<number, number[]>();
  for (const row of data.y.keys()) {
    const stratum = data.x.strata?.[row] ?? 0;
    if (!rowsOf.get(stratum)?.push(row)) rowsOf.set(stratum, [row]);
  }
  const y = new Float64Array(data.y.length);
  const units = Array.from({ length: rowsOf.size }, (_, stratum) => {
    const rows = rowsOf.get(stratum);
    if (!rows)
      throw new FairError(
        "invalid-learner-input",
        `No row is in stratum ${stratum}. Number the strata from 0 without gaps.`,
      );
    const values = spreadTies({ ...data, y: takeValues(data.y, rows) }, seed);
    const { center, scale } = centerAndScale(values, takeValues(weights, rows));
    for (const [k, row] of rows.entries()) y[row] = scale > 0 ? (values[k] - center) / scale : 0;
    return { center, scale };
  });
  return { y, units };
}

async function fitNeural(data: TrainingData, context: FitContext, options: NeuralOptions): Promise<NeuralModel> {
  checkTrainingData("neural", data);
  context.signal?.throwIfAborted();
  const weights = relativeWeights(data);
  const { y, units } = standardize(data, weights, context.seed);
  const encoding = fitEncoding(data.x, { weights });
  const settings = settingsFor(options, y.length);
  const architecture = {
    inputCount: inputCount(encoding, units.length),
    layers: settings.layers,
    activation: settings.activation,
    logits: levelGrid(y.length / units.length, MOST_LEVELS).map(logit),
  };
  if (architecture.inputCount > MOST_INPUTS) {
    const message = `The neural learner takes at most ${MOST_INPUTS} inputs, but these columns, levels and groups make ${architecture.inputCount}. Merge rare levels, or use the forest.`;
    throw new FairError("too-many-columns", message);
  }
  const foldSeed = deriveSeed(context.seed, "folds");
  const inputs = networkInputs(data.x, encoding, units.length);
  const task = { architecture, inputs, y, weights, splits: splitRows(foldSeed, data.clusters, weights) };
  const { tf, backend, note } = await startEngine(options);
  const networks = await train(tf, task, settings, context);
  return neuralModel({ backend, encoding, architecture, networks, foldSeed, units }, [note]);
}

/**
 * A neural network whose quantiles cannot cross. Fitting needs TensorFlow.js, either @tensorflow/tfjs-node or
 * @tensorflow/tfjs with @tensorflow/tfjs-backend-wasm, and makes that backend TensorFlow's current one.
 * Loading and using a fitted model do not need it.
 */
export function neural(options: NeuralOptions = {}): SavableLearner<NeuralModel> {
  checkNeuralOptions(options);
  return builtIn({
    ...neuralStorage,
    supports: { weights: true, strata: true, outOfSample: true },
    fit: (data: TrainingData, context: FitContext): Promise<NeuralModel> => fitNeural(data, context, options),
  });
}
