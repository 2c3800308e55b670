// Turns one variable into the fits that its learner needs: per group unless it takes strata, and per fold
// unless it can leave a row out by itself.

import { deriveSeed, keyedUniform, type Warning } from "@fair/core";
import type { AnyQuantileLearner, AnyQuantileModel, Features, FitContext, TrainingData } from "@fair/quantile";
import { awaitAnswers, hasQuantiles, isTrusted, takeData, takeValues } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import { blame, learnerError, probeModel } from "./checked-model.js";

export const FOLDS = 5;
export const NO_FOLD = -1;
export const ALL_GROUPS = -1;

/** Training data of all groups, with everything that the walk always supplies. */
export interface VariableData extends TrainingData {
  readonly x: TrainingData["x"] & { readonly strata: Int32Array };
  readonly target: NonNullable<TrainingData["target"]>;
  readonly clusters: Int32Array;
}

/** Which rows a model was fitted to: those of `group`, without those of `fold`. */
export interface Portion {
  readonly group: number;
  readonly fold: number;
}

export interface FitResult<Model = AnyQuantileModel> {
  readonly model: Model;
  readonly form?: string;
  readonly warnings: readonly Warning[];
}

/** With fewer rows, nobody can be ranked within a group. */
export const FEWEST_ROWS = 2;

/** Each group's stratum, if some are too small to have one. Those share the target's, or else the largest group's. */
export function findStrata({ x }: VariableData, groups: number, target: number): Int32Array | undefined {
  const sizes = new Int32Array(groups);
  for (const group of x.strata) sizes[group]++;
  const host = sizes[target] >= FEWEST_ROWS ? target : sizes.indexOf(Math.max(...sizes));
  const own = [...sizes.keys()].filter((group) => group === host || sizes[group] >= FEWEST_ROWS);
  return own.length < groups ? sizes.map((_, group) => own.indexOf(own.includes(group) ? group : host)) : undefined;
}

/** Rows whose groups have been replaced by their strata. */
export function inStrata<Rows extends Features>(x: Rows, strata: Int32Array | undefined): Rows {
  return strata ? { ...x, strata: takeValues(strata, x.strata as Int32Array) } : x;
}

/** Deals each group's people into folds in a random order, so that every fold leaves rows of every group. */
export function dealFolds({ x, clusters }: VariableData, seed: number): Map<number, number> {
  const foldOf = new Map<number, number>();
  const people: Set<number>[] = [];
  for (const [row, cluster] of clusters.entries()) {
    people[x.strata[row]] ??= new Set();
    people[x.strata[row]].add(cluster);
  }
  const stream = deriveSeed(seed, "folds");
  for (const members of people.filter((members) => members.size > 1)) {
    const shuffled = [...members].sort((a, b) => keyedUniform(stream, a) - keyedUniform(stream, b));
    for (const [place, cluster] of shuffled.entries()) foldOf.set(cluster, place % FOLDS);
  }
  return foldOf;
}

/** `unranked` is the group that does not move, if there is one, and so needs no folds. */
export function listPortions(
  learner: AnyQuantileLearner,
  groups: number,
  unranked: number | undefined,
  crossFit: boolean,
): Portion[] {
  const units = learner.supports?.strata ? [ALL_GROUPS] : Array.from({ length: groups }, (_, group) => group);
  return units.flatMap((group) => {
    const folds = crossFit && group !== unranked ? FOLDS : 0;
    return Array.from({ length: folds + 1 }, (_, i) => ({ group, fold: i - 1 }));
  });
}

export function portionOfData(
  data: VariableData,
  { group, fold }: Portion,
  foldOf: ReadonlyMap<number, number> | undefined,
): TrainingData {
  if (group === ALL_GROUPS && fold === NO_FOLD) return data;
  const rows = rowsWhere(
    data.y.length,
    (row) =>
      (group === ALL_GROUPS || data.x.strata[row] === group) &&
      (fold === NO_FOLD || foldOf?.get(data.clusters[row]) !== fold),
  );
  return takeData(group === ALL_GROUPS ? data : { ...data, x: { ...data.x, strata: undefined } }, rows);
}

/** Runs one fit, on whichever thread this is. */
export async function runFit(learner: AnyQuantileLearner, data: TrainingData, context: FitContext): Promise<FitResult> {
  const culprit = { learner: learner.name, variable: data.target?.name ?? "" };
  try {
    const model = await learner.fit(data, context);
    const method = data.target?.kind === "nominal" ? "probabilities" : "quantile";
    if (!(method === "quantile" ? hasQuantiles(model) : typeof model?.probabilities === "function"))
      throw learnerError(culprit, `returned a model with no ${method} method.`);
    if (!isTrusted(model)) await awaitAnswers((view) => probeModel(model, view, culprit, data));
    return { model, form: typeof model.form === "string" ? model.form : undefined, warnings: model.warnings ?? [] };
  } catch (error) {
    context.signal?.throwIfAborted();
    throw blame(culprit, error);
  }
}
