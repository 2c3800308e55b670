import { deriveSeed } from "@fair/core";
import { awaitAnswers, hasQuantiles } from "../answering/views.js";
import type { AnyQuantileLearner, AnyQuantileModel, Features, QuantileModel, TrainingData } from "../learner.js";
import { type Simulation, simulate } from "./simulation.js";

/** What the checks of one learner share. */
export interface Trial {
  readonly learner: AnyQuantileLearner;
  readonly seed: number;
  readonly training: Simulation;
  readonly test: Simulation;
  /** Fits to a copy of the data, so that a learner that changes its inputs fails that check alone. */
  fit(data: TrainingData, learner?: AnyQuantileLearner): Promise<AnyQuantileModel>;
  /** The model of the training rows, fitted once. */
  model(): Promise<AnyQuantileModel>;
}

export function startTrial(learner: AnyQuantileLearner, seed: number): Trial {
  const training = simulate(800, deriveSeed(seed, "training"));
  const test = simulate(300, deriveSeed(seed, "test"));
  const fit = async (data: TrainingData, fitter: AnyQuantileLearner = learner): Promise<AnyQuantileModel> => {
    const model = await fitter.fit(structuredClone(data), { seed, threads: 1 });
    demand(hasQuantiles(model), "fit must return an object with a quantile function, or a quantileGrid.");
    return model;
  };
  let fitted: Promise<AnyQuantileModel> | undefined;
  const model = (): Promise<AnyQuantileModel> => {
    fitted ??= fit({ x: training.x, y: training.y });
    return fitted;
  };
  return { learner, seed, training, test, fit, model };
}

/** Puts questions to a model of any kind as if it were a plain one. */
export function examine<Result>(model: AnyQuantileModel, ask: (model: QuantileModel) => Result): Promise<Result> {
  return awaitAnswers((view) => ask(view(model)));
}

export function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}

export function reasonOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}

/** Says which case was running when a check failed. */
export async function inCase(description: string, run: () => Promise<unknown>): Promise<void> {
  try {
    await run();
  } catch (cause) {
    throw new Error(`with ${description}, ${reasonOf(cause)}`, { cause });
  }
}

/** A copy of what a method returned, which must be `length` finite numbers. */
export function finiteAnswer(method: string, answer: unknown, length: number): Float64Array {
  demand(Object.prototype.toString.call(answer) === "[object Float64Array]", `${method} must return a Float64Array.`);
  const values = answer as Float64Array;
  demand(values.length === length, `${method} returned ${values.length} values where ${length} are due.`);
  const row = values.findIndex((value) => !Number.isFinite(value));
  demand(row < 0, `${method} returned ${values[row]} at index ${row}.`);
  return values.slice();
}

/** Each row's quantile at its own level, or at one level for all. */
export function quantilesAt(model: QuantileModel, x: Features, u: number | Float64Array): Float64Array {
  const levels = typeof u === "number" ? new Float64Array(x.rowCount).fill(u) : u.slice();
  return finiteAnswer("quantile", model.quantile(structuredClone(x), levels), x.rowCount);
}

export function demandSame(first: ArrayLike<number>, second: ArrayLike<number>, problem: string): void {
  for (let i = 0; i < Math.max(first.length, second.length); i++) {
    if (!Object.is(first[i] + 0, second[i] + 0)) throw new Error(`${problem}: ${first[i]}, then ${second[i]}.`);
  }
}

export function meanWhere(values: Float64Array, includes: (row: number) => boolean = (): boolean => true): number {
  const included = values.filter((_, row) => includes(row));
  return included.reduce((sum, value) => sum + value, 0) / included.length;
}
