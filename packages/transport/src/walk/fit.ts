import { deriveSeed, type RunOptions, type Warning } from "@fair/core";
import { checkpoint, quote } from "@fair/core/internal";
import type { AnyQuantileModel } from "@fair/quantile";
import { addressOf, awaitAnswers, takeData, type View } from "@fair/quantile/internal";
import { fitOne, type Placing } from "./fit-one.js";
import { balanceGroups } from "./mechanism/balance.js";
import { conditionalOf } from "./mechanism/conditional.js";
import {
  dealFolds,
  FEWEST_ROWS,
  findStrata,
  inStrata,
  listPortions,
  NO_FOLD,
  portionOfData,
  type VariableData,
} from "./mechanism/fit-jobs.js";
import { type FittedPortion, type Mechanism, supportIn } from "./mechanism/mechanism.js";
import { measureRankSpreads } from "./mechanism/rank-spread.js";
import { fitWarp } from "./mechanism/warp.js";
import { type FitProblem, type Task, variableData } from "./problem.js";
import { measureExtents } from "./records/extent.js";
import { groupLabels } from "./records/layout.js";
import { restingGroup, rowsWhere } from "./records/records.js";
import type { Walk } from "./turn.js";
import type { Anchor } from "./values/anchor.js";
import { hasTies } from "./values/support.js";
import { atAnchor, measureValidity, offAnchor } from "./values/validity.js";

export interface FitSettings extends Pick<RunOptions, "onProgress">, Placing {
  /** The rows to fit on, which may repeat. Default: all. */
  readonly sample?: Int32Array;
  /** Those of all rows, where several fits share them. */
  readonly extents?: Walk["extents"];
}

export interface FittedWalk {
  readonly walk: Walk;
  readonly warnings: readonly Warning[];
}

/** Runs jobs in order, `width` at a time, so that only the running ones hold their data. */
export async function inTurn<Result>(jobs: readonly (() => Promise<Result>)[], width: number): Promise<Result[]> {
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

function forEachGroup<Result>(groups: number, measure: (view: View, group: number) => Result): Promise<Result[]> {
  const jobs = Array.from(
    { length: groups },
    (_, group) => (): Promise<Result> => awaitAnswers((view) => measure(view, group)),
  );
  return inTurn(jobs, 1);
}

/** What the learner is fitted to: the values, or with an anchor the values off it and then who is at it. */
function partsOf(data: VariableData, anchor: Anchor | undefined): { data: VariableData; isAnchor?: true }[] {
  if (!anchor) return [{ data }];
  const isOff = offAnchor(data, anchor);
  const target = { name: data.target.name, kind: "binary" as const, levels: ["0", "1"] };
  return [
    {
      data: takeData(
        data,
        rowsWhere(isOff.length, (row) => isOff[row] === 1),
      ) as VariableData,
    },
    { data: { ...data, y: atAnchor(data, anchor), target }, isAnchor: true },
  ];
}

async function fitMechanism(
  problem: FitProblem,
  task: Task,
  settings: FitSettings,
): Promise<{ mechanism: Mechanism; warnings: Warning[] }> {
  const { layout, records } = problem;
  const { learner, variable, rule, order } = task;
  const groups = layout.groups.length;
  await checkpoint(settings.signal);
  const { banded, ...all } = variableData(layout, records, task, settings.sample);
  await checkpoint(settings.signal);
  const validity = measureValidity(
    { ...all, alsoCauses: banded },
    {
      groups,
      target: layout.target,
      codes: order && all.y.map((place) => order[place]),
    },
  );
  const seed = deriveSeed(problem.seed, "fit", variable);
  const moving = problem.tasks.map((other) => other.variable);
  const kept = task.given.filter((name) => task.observed.includes(name) || !moving.includes(name));
  const parts = partsOf(learner.reconcile ? all : balanceGroups(all, kept, learner, seed), validity.anchor);
  const crossFit = !learner.supports?.outOfSample && rule !== "redraw" && task.given.length > 0;
  const strata = findStrata(parts[0].data, groups, layout.target);
  const shown = (data: VariableData): VariableData => ({ ...data, x: inStrata(data.x, strata) });
  const resting = restingGroup(layout);
  // A stratum that others share has rows to rank.
  const portions = strata
    ? listPortions(learner, 1 + Math.max(...strata), undefined, crossFit)
    : listPortions(learner, groups, resting, crossFit);
  const foldOf = crossFit ? dealFolds(shown(all), seed) : undefined;
  const warnings = new Map<string, Warning>();
  const forms = new Set<string>();
  const jobs = parts.flatMap(({ data, ...part }) =>
    portions.map((portion) => async (): Promise<FittedPortion> => {
      const fit = await fitOne(
        learner,
        portionOfData(shown(data), portion, foldOf),
        {
          seed: deriveSeed(seed, portion.group, portion.fold),
          threads: 1,
          ...(settings.sample && { isResample: true }),
        },
        settings,
      );
      const group = groupLabels(layout)[strata && portion.group >= 0 ? strata.indexOf(portion.group) : portion.group];
      for (const { code, message } of portion.fold === NO_FOLD ? fit.warnings : []) {
        const where = `${quote(variable)}${group === undefined ? "" : ` in the group ${quote(group)}`}`;
        warnings.set(`${where}${message}`, { code, message: `Fitting ${where}: ${message}`, column: variable });
      }
      if (fit.form && portion.fold === NO_FOLD && !part.isAnchor) forms.add(fit.form);
      return { ...portion, ...part, model: fit.model };
    }),
  );
  const shares = await inTurn(jobs, addressOf(learner) ? settings.crew?.workers || 1 : 1);
  const plain: Mechanism = { ...task, ...validity, strata, foldOf, shares };
  const hasOwnRows = (group: number): boolean =>
    !strata || parts[0].data.x.strata.filter((own) => own === group).length >= FEWEST_ROWS;
  const maySmear = rule === "rank" && hasTies(plain.support) && !learner.supports?.ties;
  const warps = await forEachGroup(groups, (view, group) =>
    maySmear && hasOwnRows(group)
      ? fitWarp(conditionalOf(plain, view, 0), parts[0].data, supportIn(plain, group), group, seed)
      : null,
  );
  // Fits finish in any order, and the summary must not depend on it.
  const ordered = [...warnings.keys()].sort().map((key) => warnings.get(key) as Warning);
  const form = [...forms].sort().join("; ") || undefined;
  const warped: Mechanism = { ...plain, form, warps: warps.some(Boolean) ? warps : undefined };
  const mayBeTooSure = rule === "rank" && !learner.supports?.ties && task.given.length > 0;
  const spreads = await forEachGroup(groups, (view, group) =>
    mayBeTooSure && group !== resting && hasOwnRows(group)
      ? measureRankSpreads(warped, view, parts[0].data, group, seed)
      : [1, 1],
  );
  const rankSpreads = Float64Array.from(spreads.flat());
  return {
    mechanism: rankSpreads.some((spread) => spread > 1) ? { ...warped, rankSpreads } : warped,
    warnings: ordered,
  };
}

/** A rough cost, by which long fits start first and so do not leave one thread working alone at the end. */
function effort(task: Task): number {
  return (1 + task.given.length) * (task.rule === "rank" ? 1 : 2);
}

/** Lets each learner weigh the evidence of all its variables together. */
function reconcile(mechanisms: readonly Mechanism[]): Mechanism[] {
  const weighed = new Map<FittedPortion, AnyQuantileModel>();
  for (const name of new Set(mechanisms.map(({ learner }) => learner.name))) {
    const own = mechanisms.filter(({ learner }) => learner.name === name);
    const portions = own.flatMap(({ shares }) => shares.filter(({ fold }) => fold === NO_FOLD));
    const models = own[0].learner.reconcile?.(portions.map(({ model }) => model)) ?? [];
    for (const [i, model] of models.entries()) weighed.set(portions[i], model);
  }
  return mechanisms.map((mechanism) => {
    const { shares, form } = mechanism;
    const weighedShares = shares.map((portion) => ({ ...portion, model: weighed.get(portion) ?? portion.model }));
    return { ...mechanism, shares: weighedShares, form: weighed.get(shares[0])?.form ?? form };
  });
}

/** Fits use observed parents, so they do not wait for each other. */
export async function fitWalk(problem: FitProblem, settings: FitSettings = {}): Promise<FittedWalk> {
  const { layout, records, tasks, drawSeed } = problem;
  const { crew, onProgress } = settings;
  const workers = crew?.workers ?? 0;
  const queue = workers > 0 ? tasks.toSorted((a, b) => effort(b) - effort(a)) : tasks;
  let done = 0;
  onProgress?.({ stage: "Fitting", done, total: tasks.length });
  const jobs = queue.map((task) => async (): ReturnType<typeof fitMechanism> => {
    const fitted = await fitMechanism(problem, task, settings);
    onProgress?.({ stage: "Fitting", done: ++done, total: tasks.length });
    return fitted;
  });
  // One job more than there are workers, for this thread, or to be ready when one falls idle.
  const results = await inTurn(jobs, workers + 1);
  const fitted = tasks.map((task) => results[queue.indexOf(task)]);
  const mechanisms = fitted.map(({ mechanism }) => mechanism);
  return {
    walk: {
      layout,
      // A resample counts the data's noise twice, so its evidence would mislead, and an interval should not be shrunk.
      mechanisms: settings.sample ? mechanisms : reconcile(mechanisms),
      extents: settings.extents ?? measureExtents(layout, records),
      drawSeed,
    },
    warnings: fitted.flatMap(({ warnings }) => warnings),
  };
}
