import { deriveSeed, type RunOptions, type Saved, type Warning } from "@fair/core";
import { checkpoint, quote, type WorkerPool } from "@fair/core/internal";
import type { QuantileLearner, TrainingData } from "@fair/quantile";
import { addressOf, type LearnerAddress } from "@fair/quantile/internal";
import { conditionalOf } from "./mechanism/conditional.js";
import {
  dealFolds,
  type FitResult,
  listShares,
  NO_FOLD,
  runFit,
  shareOfData,
  type VariableData,
} from "./mechanism/fit-jobs.js";
import type { FittedShare, Mechanism } from "./mechanism/mechanism.js";
import { hasTies, measureSupport } from "./mechanism/support.js";
import { fitWarp } from "./mechanism/warp.js";
import { type FitProblem, type Task, variableData } from "./problem.js";
import { measureExtents } from "./records/extent.js";
import { groupLabels } from "./records/layout.js";
import { loadOwnModel } from "./saved/saved-walk.js";
import type { Walk } from "./walk.js";

export type FitTasks = {
  fit(job: { address: LearnerAddress; data: TrainingData; seed: number }): Promise<FitResult<Saved>>;
};

export interface FitSettings extends Omit<RunOptions, "threads"> {
  /** The rows to fit on, which may repeat. Default: all. */
  readonly sample?: Int32Array;
  readonly pool?: Pick<WorkerPool<FitTasks>, "run" | "size">;
}

export interface FittedWalk {
  readonly walk: Walk;
  readonly warnings: readonly Warning[];
}

function groupSpreads({ x, y, weights }: VariableData, groups: number): Float64Array {
  const [totals, means, squares] = [0, 1, 2].map(() => new Float64Array(groups));
  for (let row = 0; row < y.length; row++) {
    const group = x.strata[row];
    const weight = weights?.[row] ?? 1;
    const deviation = y[row] - means[group];
    totals[group] += weight;
    means[group] += (weight * deviation) / totals[group];
    squares[group] += weight * deviation * (y[row] - means[group]);
  }
  return squares.map((sum, group) => Math.sqrt(sum / totals[group]));
}

/** Each person's distinct values. A value that only repeats within one person, as in resampled copies, is no tie. */
function valuesPerPerson({ y, clusters }: VariableData): Float64Array {
  const firsts = new Float64Array(clusters.reduce((most, cluster) => Math.max(most, cluster), 0) + 1).fill(Number.NaN);
  const others = new Set<string>();
  return y.filter((value, row) => {
    const person = clusters[row];
    if (!Number.isNaN(firsts[person])) {
      return value !== firsts[person] && others.size < others.add(`${person} ${value}`).size;
    }
    firsts[person] = value;
    return true;
  });
}

async function fitOne(
  learner: QuantileLearner,
  data: TrainingData,
  seed: number,
  settings: FitSettings,
): Promise<FitResult> {
  const { pool, signal } = settings;
  const address = pool && addressOf(learner);
  if (!pool || !address) {
    await checkpoint(signal);
    return runFit(learner, data, { seed, signal, threads: 1 });
  }
  const result = await pool.run("fit", { address, data, seed });
  return { ...result, model: loadOwnModel(learner, result.model, data.target?.name ?? "") };
}

/** Runs jobs in order, `width` at a time, so that only the running ones hold their data. */
async function inTurn<Result>(jobs: readonly (() => Promise<Result>)[], width: number): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < jobs.length) {
      const index = next++;
      try {
        results[index] = await jobs[index]();
      } catch (error) {
        next = jobs.length;
        throw error;
      }
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  return results;
}

async function fitMechanism(
  problem: FitProblem,
  task: Task,
  settings: FitSettings,
): Promise<{ mechanism: Mechanism; warnings: Warning[] }> {
  const { layout, records } = problem;
  const { learner, variable, rule } = task;
  const data = variableData(layout, records, task, settings.sample);
  const seed = deriveSeed(problem.seed, "fit", variable);
  const crossFit = !learner.supports?.outOfSample && rule !== "redraw";
  const foldOf = crossFit ? dealFolds(data, seed) : undefined;
  const warnings = new Map<string, Warning>();
  const forms = new Set<string>();
  const jobs = listShares(learner, layout.groups.length, layout.target, crossFit).map(
    (share) => async (): Promise<FittedShare> => {
      const fit = await fitOne(
        learner,
        shareOfData(data, share, foldOf),
        deriveSeed(seed, share.group, share.fold),
        settings,
      );
      const group = groupLabels(layout)[share.group];
      for (const { code, message } of share.fold === NO_FOLD ? fit.warnings : []) {
        const where = `${quote(variable)}${group === undefined ? "" : ` in the group ${quote(group)}`}`;
        warnings.set(`${where}${message}`, { code, message: `Fitting ${where}: ${message}`, column: variable });
      }
      if (fit.form && share.fold === NO_FOLD) forms.add(fit.form);
      return { ...share, model: fit.model };
    },
  );
  const shares = await inTurn(jobs, addressOf(learner) ? (settings.pool?.size ?? 1) : 1);
  const support = measureSupport(data.target, valuesPerPerson(data));
  const plain: Mechanism = { ...task, support, spreads: groupSpreads(data, layout.groups.length), foldOf, shares };
  const maySmear = rule === "rank" && hasTies(support) && !learner.supports?.ties;
  const warps = maySmear
    ? layout.groups.map((_, group) => fitWarp(conditionalOf(plain, 0), data, support, group, seed))
    : [];
  // Fits finish in any order, and the summary must not depend on it.
  const ordered = [...warnings.keys()].sort().map((key) => warnings.get(key) as Warning);
  const form = [...forms].sort().join("; ") || undefined;
  return { mechanism: { ...plain, form, warps: warps.some(Boolean) ? warps : undefined }, warnings: ordered };
}

/** A rough cost, by which long fits start first and so do not leave one thread working alone at the end. */
function effort(task: Task): number {
  return (1 + task.given.length) * (task.rule === "rank" ? 1 : 2);
}

/** Fits use observed parents, so they do not wait for each other. */
export async function fitWalk(problem: FitProblem, settings: FitSettings = {}): Promise<FittedWalk> {
  const { layout, records, tasks, drawSeed } = problem;
  const { pool, onProgress } = settings;
  const queue = pool ? tasks.toSorted((a, b) => effort(b) - effort(a)) : tasks;
  let done = 0;
  onProgress?.({ stage: "Fitting", done, total: tasks.length });
  const jobs = queue.map((task) => async (): ReturnType<typeof fitMechanism> => {
    const fitted = await fitMechanism(problem, task, settings);
    onProgress?.({ stage: "Fitting", done: ++done, total: tasks.length });
    return fitted;
  });
  // One job more than there are workers, so that the next is ready when one falls idle.
  const results = await inTurn(jobs, pool ? pool.size + 1 : 1);
  const fitted = tasks.map((task) => results[queue.indexOf(task)]);
  return {
    walk: {
      layout,
      mechanisms: fitted.map(({ mechanism }) => mechanism),
      extents: measureExtents(layout, records),
      drawSeed,
    },
    warnings: fitted.flatMap(({ warnings }) => warnings),
  };
}
