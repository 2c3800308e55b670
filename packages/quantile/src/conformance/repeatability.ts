// Checks that a row's answer depends on the training data, the seed and that row, and on nothing else.

import { readModelFile, writeModelFile } from "@fair/core/internal";
import { isGridModel } from "../answering/views.js";
import { takeFeatures } from "../features.js";
import type { AnyQuantileLearner, AnyQuantileModel, Features, QuantileModel, TrainingData } from "../learner.js";
import { takeValues } from "../take.js";
import type { Simulation } from "./simulation.js";
import { demand, demandSame, examine, quantilesAt, type Trial } from "./trial.js";

/** Asks a model about the given rows of some data. */
export type Question = (model: QuantileModel, rows: readonly number[]) => Float64Array[];

export function allRows({ rowCount }: Features): number[] {
  return Array.from({ length: rowCount }, (_, row) => row);
}

/** Each row's quantile, and its cdf. */
export function askValues({ x, y, u }: Simulation): Question {
  return (model, rows) => {
    const quantiles = quantilesAt(model, takeFeatures(x, rows), takeValues(u, rows));
    const ranks = model.cdf?.(takeFeatures(x, rows), takeValues(y, rows));
    return rows.map((_, i) => Float64Array.of(quantiles[i], ranks?.[i] ?? 0));
  };
}

function demandSameAnswers(first: readonly Float64Array[], second: readonly Float64Array[], problem: string): void {
  for (const [i, answer] of first.entries()) demandSame(answer, second[i], problem);
}

export function demandBatchInvariant(model: QuantileModel, x: Features, ask: Question): void {
  const rows = allRows(x);
  const whole = ask(model, rows);
  for (const batch of [rows, rows.toReversed(), [7], [40, 3, 40], []]) {
    const expected = batch.map((row) => whole[row]);
    demandSameAnswers(expected, ask(model, batch), `a row's answer changed in another batch, of ${batch.length}`);
  }
}

/** The model's own methods for an ordered target, without the copies that a view makes of their answers. */
function ownMethods(model: AnyQuantileModel): [string, (x: Features, u: Float64Array) => unknown][] {
  if (isGridModel(model)) return [["quantileGrid", (x): unknown => model.quantileGrid(x)]];
  return [
    ["quantile", (x, u): unknown => model.quantile(x, u)],
    ["cdf", (x, y): unknown => model.cdf?.(x, y)],
  ];
}

export async function checkBatches({ model, test }: Trial): Promise<void> {
  await examine(await model(), (fitted) => demandBatchInvariant(fitted, test.x, askValues(test)));
  const [[method, call]] = ownMethods(await model());
  const held = (await call(structuredClone(test.x), test.u.slice())) as Float64Array;
  const copy = held.slice();
  await call(
    takeFeatures(test.x, allRows(test.x).reverse()),
    test.u.map(() => 0.5),
  );
  demandSame(copy, held, `a later call overwrote the array that ${method} returned`);
}

async function demandAlike(
  models: readonly AnyQuantileModel[],
  x: Features,
  ask: Question,
  problem: string,
): Promise<void> {
  const first = await examine(models[0], (model) => ask(model, allRows(x)));
  demandSameAnswers(first, await examine(models[1], (model) => ask(model, allRows(x))), problem);
}

async function demandSameModel({ model, test }: Trial, other: AnyQuantileModel, problem: string): Promise<void> {
  await demandAlike([await model(), other], test.x, askValues(test), problem);
}

export async function checkSeed(trial: Trial): Promise<void> {
  const { x, y } = structuredClone(trial.training);
  const again = await trial.learner.fit({ x, y }, { seed: trial.seed, threads: 2 });
  await demandSameModel(trial, again, "two fits with one seed disagree");
}

function numbersIn({ x, y, weights, clusters }: TrainingData): number[] {
  const arrays = [y, weights, clusters, x.strata, ...x.columns.map((column) => column.values)];
  return arrays.flatMap((values) => Array.from(values ?? []));
}

export async function checkMutation({ learner, seed, training, test }: Trial): Promise<void> {
  const data: TrainingData = structuredClone({
    x: training.x,
    y: training.y,
    clusters: Int32Array.from(allRows(training.x)).reverse(),
    ...(learner.supports?.weights && { weights: training.u.map((u) => 1 + u) }),
  });
  const before = numbersIn(data);
  const model = await learner.fit(data, { seed, threads: 1 });
  demandSame(before, numbersIn(data), "fit changed its training data");
  for (const [method, call] of ownMethods(model)) {
    const values = method === "cdf" ? test.y : test.u;
    const query = structuredClone({ x: test.x, y: values });
    await call(query.x, query.y);
    demandSame(numbersIn({ x: test.x, y: values }), numbersIn(query), `${method} changed its arguments`);
  }
}

/** For a learner that saves: the model answers the same after a trip through a real model file. */
export async function demandSavable(
  learner: AnyQuantileLearner,
  model: AnyQuantileModel,
  x: Features,
  ask: Question,
): Promise<void> {
  if (!learner.save || !learner.load) return;
  const loaded = learner.load(readModelFile(writeModelFile(learner.save(model))), learner.version ?? "1");
  await demandAlike([model, loaded], x, ask, "an answer changed after saving and loading");
}

export async function checkSaving({ learner, model, test }: Trial): Promise<void> {
  demand(learner.save && learner.load, "it needs both save and load, or neither.");
  await demandSavable(learner, await model(), test.x, askValues(test));
}

export async function checkModule(trial: Trial): Promise<void> {
  const { learner, training } = trial;
  demand(learner.module && learner.save && learner.load, "a learner that names its module needs save and load too.");
  const { url, export: name = "default", options } = structuredClone(learner.module);
  const exported = (await import(/* @vite-ignore */ url))[name];
  const rebuilt = typeof exported === "function" ? await exported(options) : exported;
  demand(rebuilt?.name === learner.name, `the export "${name}" of ${url} does not give this learner.`);
  const model = await trial.fit({ x: training.x, y: training.y }, rebuilt);
  await demandSameModel(trial, model, "the learner rebuilt from its module and options fits another model");
}
