import { createRandom, deriveSeed, FairError, type Random } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import type { FitContext } from "../learner.js";
import { logistic } from "../portable-math.js";
import type { SparseRows } from "../sparse-rows.js";
import type { TensorFlow } from "./backend.js";
import { drawRow, FOLDS, type Split } from "./folds.js";
import { type Architecture, plainNetwork, splitWeights, weightCount } from "./network.js";
import type { Settings } from "./options.js";
import { levelWeights, TensorNetworks } from "./tensor-networks.js";

/** What the networks are trained on, with the target in standard units. */
export interface Task {
  readonly architecture: Architecture;
  readonly inputs: SparseRows;
  readonly y: Float64Array;
  readonly weights: Float64Array;
  readonly splits: readonly Split[];
}

/** The best weights so far for one fold. */
interface Best {
  loss: number;
  weights: Float32Array;
}

const STEPS_PER_CHECK = 20;
/** A fall in the validation loss by less than this share does not count as a gain. */
const LEAST_GAIN = 1e-3;
/** The running average of the weights, which is what gets kept, spans about this share of the steps so far. */
const AVERAGED_SHARE = 0.2;

/** Random hidden layers. The shortcuts and the outputs start at 0, which is the target's overall distribution. */
function initialWeights({ architecture, inputs }: Task, random: Random): Float32Array {
  const count = weightCount(architecture);
  const weights = new Float32Array(FOLDS * count);
  const fanIns = [inputs.starts[inputs.rowCount] / inputs.rowCount, ...architecture.layers];
  for (let fold = 0; fold < FOLDS; fold++) {
    const [, toFirst, ...later] = splitWeights(architecture, weights.subarray(fold * count));
    const hidden = [toFirst, ...later.slice(0, -2).filter((_, k) => k % 2 === 0)];
    for (const [k, matrix] of hidden.entries()) matrix.set(matrix.map(() => random.normal() / Math.sqrt(fanIns[k])));
  }
  return weights;
}

function drawBatch({ inputs, y, splits }: Task, size: number, random: Random): [Float32Array, Float32Array] {
  const { starts, columns, values, columnCount } = inputs;
  const batch = new Float32Array(FOLDS * size * columnCount);
  const targets = new Float32Array(FOLDS * size);
  for (let place = 0; place < targets.length; place++) {
    const row = drawRow(splits[Math.floor(place / size)], place % size, size, random);
    for (let cell = starts[row]; cell < starts[row + 1]; cell++)
      batch[place * columnCount + columns[cell]] = values[cell];
    targets[place] = y[row];
  }
  return [batch, targets];
}

function validationLoss(
  { architecture, inputs, y, weights }: Task,
  { validation }: Split,
  networkWeights: Float32Array,
): number {
  const predict = plainNetwork(architecture, networkWeights);
  const levels = architecture.logits.map(logistic);
  const importance = levelWeights(architecture.logits);
  const knots = new Float64Array(levels.length);
  let loss = 0;
  for (const row of validation) {
    predict(inputs, row, knots);
    for (let k = 0; k < knots.length; k++)
      loss += weights[row] * importance[k] * (y[row] - knots[k]) * (levels[k] - Number(y[row] < knots[k]));
  }
  return loss;
}

/** Keeps each fold's weights if they are its best yet, and returns the total loss. */
function keepBest(task: Task, weights: Float32Array, best: Best[]): number {
  const count = weights.length / FOLDS;
  return task.splits.reduce((total, split, fold) => {
    const own = weights.slice(fold * count, (fold + 1) * count);
    const loss = validationLoss(task, split, own);
    if (loss < best[fold].loss) best[fold] = { loss, weights: own };
    return total + loss;
  }, 0);
}

async function trainOnce(
  tf: TensorFlow,
  task: Task,
  settings: Settings,
  best: Best[],
  context: FitContext,
): Promise<void> {
  const { iterations, batchSize, patience } = settings;
  const random = createRandom(context.seed);
  const average = initialWeights(task, random);
  let lossToBeat = keepBest(task, average, best);
  const networks = new TensorNetworks(tf, task.architecture, settings, average.slice());
  try {
    for (let step = 1, lastGain = 0; step <= iterations; step++) {
      const weights = networks.step(...drawBatch(task, batchSize, random));
      const share = 1 / (1 + AVERAGED_SHARE * step);
      for (let i = 0; i < weights.length; i++) average[i] += share * (weights[i] - average[i]);
      if (step % STEPS_PER_CHECK !== 0 && step < iterations) continue;
      const loss = keepBest(task, average, best);
      if (!Number.isFinite(loss))
        throw new FairError("diverged", "The neural learner's weights grew without bound. Lower its learningRate.");
      if (loss < lossToBeat * (1 - LEAST_GAIN)) [lossToBeat, lastGain] = [loss, step];
      context.onProgress?.({ stage: "Training networks", done: step, total: iterations });
      await checkpoint(context.signal);
      if (step - lastGain >= patience) break;
    }
  } finally {
    networks.dispose();
  }
}

/** Each fold's weights with the least validation loss, over all steps and restarts. */
export async function train(
  tf: TensorFlow,
  task: Task,
  settings: Settings,
  context: FitContext,
): Promise<Float32Array[]> {
  const best = task.splits.map((): Best => ({ loss: Number.POSITIVE_INFINITY, weights: new Float32Array() }));
  for (let start = 0; start <= settings.restarts; start++) {
    await trainOnce(tf, task, settings, best, { ...context, seed: deriveSeed(context.seed, "start", start) });
  }
  return best.map(({ weights }) => weights);
}
