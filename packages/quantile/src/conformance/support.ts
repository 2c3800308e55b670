// One check for each thing that a learner can claim under `supports`.
import type { ColumnSchema } from "@fair/core";
import { takeFeatures } from "../features.js";
import type { AnyQuantileModel, Features } from "../learner.js";
import { takeValues } from "../take.js";
import { demandCalibrated, demandInverse, demandMonotone, SLICE_TOLERANCE } from "./distribution.js";
import { allRows, askValues, demandBatchInvariant, demandSavable, type Question } from "./repeatability.js";
import { type Simulation, simulate, trueRank } from "./simulation.js";
import { demand, examine, finiteAnswer, meanWhere, quantilesAt, type Trial } from "./trial.js";

const CLASSES = ["a", "b", "c", "unused"];
const NOMINAL: ColumnSchema = { name: "y", kind: "nominal", levels: CLASSES };

export async function checkWeights({ fit, training, test }: Trial): Promise<void> {
  // The upper half of the noise weighs four times the lower, so it holds 80% of the weighted distribution.
  const model = await fit({ x: training.x, y: training.y, weights: training.u.map((u) => (u > 0.5 ? 400 : 100)) });
  const weightedRank = (u: number): number => (u > 0.5 ? 0.2 + 1.6 * (u - 0.5) : 0.4 * u);
  await examine(model, (fitted) => {
    demandCalibrated(fitted, test.x, (value, row) => weightedRank(trueRank(test, row, value)), [], SLICE_TOLERANCE);
  });
}

const STRATA = [
  { shift: 0, scale: 1 },
  { shift: 3, scale: 2 },
];

function stratified(simulation: Simulation): Simulation {
  const strata = Int32Array.from(allRows(simulation.x), (row) => row % STRATA.length);
  const y = simulation.y.map((value, row) => STRATA[strata[row]].shift + STRATA[strata[row]].scale * value);
  return { ...simulation, x: { ...simulation.x, strata }, y };
}

export async function checkStrata(trial: Trial): Promise<void> {
  const [training, test] = [stratified(trial.training), stratified(trial.test)];
  const model = await trial.fit({ x: training.x, y: training.y });
  const rankOf = (value: number, row: number): number => {
    const { shift, scale } = STRATA[row % STRATA.length];
    return trueRank(test, row, (value - shift) / scale);
  };
  await examine(model, (fitted) => {
    demandCalibrated(fitted, test.x, rankOf, [
      ["rows of stratum 0", (row): boolean => test.x.strata?.[row] === 0],
      ["rows of stratum 1", (row): boolean => test.x.strata?.[row] === 1],
    ]);
    demandMonotone(fitted, test.x);
    demandInverse(fitted, test.x, test.u);
    demandBatchInvariant(fitted, test.x, askValues(test));
  });
  await demandSavable(trial.learner, model, test.x, askValues(test));
}

function askClasses(x: Features): Question {
  return (model, rows) => {
    demand(model.probabilities, "the model of a nominal target has no probabilities function.");
    const all = finiteAnswer("probabilities", model.probabilities(takeFeatures(x, rows)), rows.length * CLASSES.length);
    return rows.map((_, i) => all.subarray(i * CLASSES.length, (i + 1) * CLASSES.length));
  };
}

export async function checkClasses({ learner, fit, training, test }: Trial): Promise<void> {
  // The codes are out of order on purpose: low values are class 2, middle ones class 0, high ones class 1.
  const model = await fit({
    x: training.x,
    y: training.y.map((y) => (y < 1.3 ? 2 : y < 2.7 ? 0 : 1)),
    target: NOMINAL,
  });
  const ask = askClasses(test.x);
  const distances = Float64Array.from(await examine(model, (fitted) => ask(fitted, allRows(test.x))), (shares, row) => {
    const total = shares.reduce((sum, share) => sum + share, 0);
    demand(Math.min(...shares) >= 0 && Math.abs(total - 1) < 1e-6, `row index ${row} has probabilities ${shares}.`);
    const [low, notHigh] = [trueRank(test, row, 1.3), trueRank(test, row, 2.7)];
    return [notHigh - low, 1 - notHigh, low, 0].reduce((sum, truth, k) => sum + Math.abs(truth - shares[k]) / 2, 0);
  });
  // Shares that ignore the parents are at 0.29.
  const distance = meanWhere(distances);
  demand(distance < 0.18, `class probabilities are on average ${distance.toFixed(2)} from the true ones.`);
  await examine(model, (fitted) => demandBatchInvariant(fitted, test.x, ask));
  await demandSavable(learner, model, test.x, ask);
}

function demandBlind(answers: Float64Array, own: Float64Array, what: string): void {
  const [a, b] = [answers, own].map((values) => {
    const mean = meanWhere(values);
    return values.map((value) => value - mean);
  });
  const dot = (p: Float64Array, q: Float64Array): number => p.reduce((sum, value, i) => sum + value * q[i], 0);
  const correlation = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
  const found = `a left-out row's ${what} follows its own target, which is pure noise`;
  demand(correlation < 0.2, `${found} (correlation ${correlation.toFixed(2)}). Leave out its whole cluster.`);
}

export async function checkOutOfSample({ learner, seed, fit }: Trial): Promise<void> {
  const people = simulate(300, seed);
  const copies = [0, 1, 2].flatMap(() => allRows(people.x));
  const clusterOf = (person: number): number => 5 + 7 * person;
  const fitTo = (y: Float64Array, target?: ColumnSchema): Promise<AnyQuantileModel> =>
    fit({
      x: takeFeatures(people.x, copies),
      y: takeValues(y, copies),
      clusters: Int32Array.from(copies, clusterOf),
      target,
    });
  const x = { ...people.x, leaveOut: Int32Array.from(allRows(people.x), clusterOf) };
  const model = await fitTo(people.u);
  await examine(model, (fitted) => {
    demandBlind(quantilesAt(fitted, x, 0.5), people.u, "median");
    demandCalibrated(fitted, x, (value) => Math.min(1, Math.max(0, value)), [], SLICE_TOLERANCE);
    demandInverse(fitted, x, people.u);
  });
  if (!learner.supports?.classes) return;
  const classes = people.u.map(Math.round);
  const shares = await examine(await fitTo(classes, NOMINAL), (fitted) => askClasses(x)(fitted, allRows(x)));
  demandBlind(
    Float64Array.from(shares, (row) => row[1]),
    classes,
    "class probability",
  );
}

export async function checkTies({ fit, training, test }: Trial): Promise<void> {
  const [spike, low, high] = [2, 1, 3];
  const model = await fit({ x: training.x, y: training.y.map((y) => (y > low && y < high ? spike : y)) });
  const levels = Array.from({ length: 20 }, (_, step) => (step + 0.5) / 20);
  const hits = await examine(model, (fitted) =>
    levels.map((u) => meanWhere(quantilesAt(fitted, test.x, u).map((value) => Number(value === spike)))),
  );
  const share = meanWhere(Float64Array.from(hits));
  const truth = meanWhere(test.y.map((_, row) => trueRank(test, row, high) - trueRank(test, row, low)));
  const found = `a value that ${(100 * truth).toFixed(0)}% of rows hold gets ${(100 * share).toFixed(0)}% of quantiles`;
  demand(Math.abs(share - truth) < 0.08, `${found}.`);
  await examine(model, (fitted) => demandInverse(fitted, test.x, test.u));
}
