// Fits a model's twins again from its summary, with a column of random groups in place of the protected attribute.
import { FairError, type Table, takeRows } from "@fair/core";
import { findColumn, quote } from "@fair/core/internal";
import { createGraph } from "@fair/graph";
import type { AnyQuantileLearner } from "@fair/quantile";
import { builtInFactory } from "@fair/quantile/internal";
import { type StatedRule, type TwinModel, transport } from "@fair/transport";
import { adapt } from "../adapt.js";
import type { AnyModel } from "../stream/any-model.js";
import type { AuditOptions } from "./options.js";

/** The real protected columns stay as they are, so that a scorer's direct use of them is no part of the floor. */
const DEALT = "(random group)";

/** A summary has no learner's options, so a built-in one gets its defaults unless the caller supplies it. */
async function learnerNamed(name: string, supplied: readonly AnyQuantileLearner[] = []): Promise<AnyQuantileLearner> {
  const learner = supplied.find((learner) => learner.name === name) ?? (await builtInFactory(name))?.();
  if (learner) return learner;
  throw new FairError("missing-learner", `Supply the learner ${quote(name)} in "learners".`);
}

async function refit({ summary }: AnyModel, table: Table, options: AuditOptions): Promise<TwinModel> {
  const { seed, threads, signal, id = summary.id } = options;
  const weights = summary.weights && findColumn(table, summary.weights)?.name;
  // A third group's cells were never read, and may be blank.
  const missing = summary.missing === "keep" ? summary.missing : ("drop" as const);
  const shared = { protectedAttribute: DEALT, id, weights, missing, seed, threads, signal, strength: summary.strength };
  const kindsOf = (names: readonly string[]): Record<string, object> =>
    Object.fromEntries(
      summary.variables
        .filter(({ name }) => names.includes(name))
        .map(({ name, kind, levels }) => [name, { kind, levels }]),
    );
  if ("method" in summary && summary.method !== "sequential") {
    const { method, from, to } = summary;
    const columns = summary.variables.map(({ name }) => name);
    return (await transport(table, { ...shared, method, from, to, columns, kinds: kindsOf(columns) })).model;
  }
  // Each variable is ranked on what the model ranked it on, which leaves out columns that new rows need not have.
  const outcomeMatters =
    ("categories" in summary && summary.categories === "ordered") ||
    summary.variables.some(({ given }) => given?.includes(summary.outcome as string));
  const moved = summary.variables.filter(
    ({ name, learner }) => learner && (name !== summary.outcome || outcomeMatters),
  );
  const dealtFor = (name: string): string => (summary.protectedAttribute.includes(name) ? DEALT : name);
  const directed = moved.flatMap(({ name, given = [] }) => [DEALT, ...given].map((cause) => [dealtFor(cause), name]));
  const graph = createGraph({ nodes: [...new Set([DEALT, ...directed.flat()])], directed });
  const learners = moved.map(async ({ name, learner }) => [name, await learnerNamed(`${learner}`, options.learners)]);
  // A rule on a column that new rows need not have does not bind their twins.
  const binding = (stated: readonly StatedRule[] = []): string[] =>
    stated
      .filter(({ columns }) =>
        columns.every((name) => findColumn(table, name) && (outcomeMatters || name !== summary.outcome)),
      )
      .map(({ text }) => text);
  const walk = {
    rules: binding(summary.rules),
    derive: binding(summary.derived),
    ...shared,
    graph,
    kinds: kindsOf(graph.nodes),
    learners: Object.fromEntries(await Promise.all(learners)),
    outcome: outcomeMatters ? summary.outcome : undefined,
  };
  if ("method" in summary) return (await transport(table, { ...walk, from: summary.from, to: summary.to })).model;
  const { baseline, target, categories } = summary;
  const fairEdges = summary.fairEdges
    .filter(([, effect]) => moved.some(({ name }) => name === effect))
    .map(([cause, effect]) => [dealtFor(cause), effect] as const);
  return (await adapt(table, { ...walk, baseline, target, categories, fairEdges })).model;
}

/** Everyone's twin, had the groups been `labels`, by a fit on the `training` rows. */
export async function placeboTwins(
  model: AnyModel,
  table: Table,
  labels: readonly string[],
  training: readonly number[],
  options: AuditOptions,
): Promise<Table> {
  const dealt = { ...table, columns: [...table.columns, { name: DEALT, cells: labels }] };
  const placebo = await refit(model, takeRows(dealt, training), options);
  const twins = await placebo.transformAsync(dealt, { missing: "keep", unseen: "flag", firstRow: 0 });
  return { ...twins, columns: twins.columns.slice(0, -1) };
}
