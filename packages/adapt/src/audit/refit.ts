// Fits a model's twins again from its summary, with a column of dealt groups in place of the protected attribute.
import { FairError, type Table, takeRows } from "@fair/core";
import { findColumn, quote } from "@fair/core/internal";
import { checkWalk, createGraph, type WalkStep } from "@fair/graph";
import type { AnyQuantileLearner } from "@fair/quantile";
import { builtInFactory } from "@fair/quantile/internal";
import {
  type Findings,
  type MissingPolicy,
  type StatedRule,
  type TransportSummary,
  type TwinModel,
  transport,
} from "@fair/transport";
import { prepareWalk } from "@fair/transport/internal";
import { joinSiblings } from "../siblings/join.js";
import type { AnyModel } from "../stream/any-model.js";
import type { Deal } from "./deal.js";
import type { AuditOptions } from "./options.js";
import type { Served } from "./served.js";

type Summary = AnyModel["summary"];
type Shared = Omit<Parameters<typeof transport>[1], "from" | "to">;

/** The real protected columns stay as they are, so that a scorer's direct use of them is no part of the floor. */
const DEALT = "(random group)";

/** A built-in learner gets the options that the model records. A plug-in's are code's business, so the caller supplies it. */
async function learnerOf(
  { learner: name = "", learnerOptions }: Findings & { readonly learner?: string },
  supplied: readonly AnyQuantileLearner[] = [],
): Promise<AnyQuantileLearner> {
  const own = learnerOptions ? undefined : supplied.find((learner) => learner.name === name);
  const learner = own ?? (await builtInFactory(name))?.(learnerOptions);
  if (learner) return learner;
  throw new FairError("missing-learner", `Supply the learner ${quote(name)} in "learners".`);
}

function kindsOf({ variables }: Summary, names: readonly string[]): Record<string, object> {
  const named = variables.filter(({ name }) => names.includes(name));
  return Object.fromEntries(named.map(({ name, kind, levels, states }) => [name, { kind, levels, na: states }]));
}

/** The model's steps, which say what each variable reads as observed. */
function stepsOf(summary: Summary): WalkStep[] {
  if (!summary.graph) return [];
  const { protectedAttribute } = summary;
  const variables = "method" in summary ? [] : summary.variables;
  const resolving = variables.flatMap(({ name, role }) => (role === "resolving" ? name : []));
  const policy = "method" in summary ? {} : { resolving, fairEdges: summary.fairEdges, spurious: summary.spurious };
  const plan = checkWalk(createGraph(summary.graph), { protectedAttribute, ...policy });
  return plan.ok ? joinSiblings(plan.steps, new Map(variables.map(({ name, siblings = [] }) => [name, siblings]))) : [];
}

/** What `adapt` or `transport` was told of where people go, and of categories. */
function targetOf(summary: Summary): Partial<Parameters<typeof prepareWalk>[1]> {
  if ("method" in summary)
    return { from: summary.from, to: summary.to, holdOutcome: true, categories: summary.settings?.categories };
  const { baseline, target, categories, gaps } = summary;
  const [positive, ...others] = new Set(gaps.map(({ level }) => level));
  return {
    to: baseline,
    target,
    categories,
    positive: categories === "ordered" && !others.length ? positive : undefined,
  };
}

async function refitJoint(summary: TransportSummary, table: Table, shared: Shared): Promise<TwinModel> {
  const { method, from, to, settings: { cost, ...settings } = {} } = summary;
  if (cost === "function") throw new FairError("invalid-cost", "Its cost was a function, which a model does not hold.");
  const columns = summary.variables.map(({ name }) => name);
  const kinds = kindsOf(summary, columns);
  return (await transport(table, { ...shared, ...settings, cost, method, from, to, columns, kinds })).model;
}

async function refitWalk(served: Served, table: Table, shared: Shared, options: AuditOptions): Promise<TwinModel> {
  const { summary } = served.model;
  const target = targetOf(summary);
  // Each variable is ranked on what the model ranked it on, which leaves out columns that new rows need not have.
  const hasOutcome =
    served.moved.includes(summary.outcome as string) ||
    target.categories === "ordered" ||
    summary.variables.some(({ given }) => given?.includes(summary.outcome as string));
  const moved = summary.variables.filter(({ name, learner }) => learner && (name !== summary.outcome || hasOutcome));
  const dealtFor = (name: string): string => (summary.protectedAttribute.includes(name) ? DEALT : name);
  const directed = moved.flatMap(({ name, given = [] }) => [DEALT, ...given].map((cause) => [dealtFor(cause), name]));
  const graph = createGraph({ nodes: [...new Set([DEALT, ...directed.flat()])], directed });
  const steps = stepsOf(summary);
  const isObserved = ([cause, effect]: string[]): boolean =>
    steps.some(({ variable, observed }) => variable === effect && observed.map(dealtFor).includes(cause));
  // A rule on a column that new rows need not have does not bind their twins.
  const binding = (stated: readonly StatedRule[] = []): string[] =>
    stated
      .filter(({ columns }) =>
        columns.every((name) => findColumn(table, name) && (hasOutcome || name !== summary.outcome)),
      )
      .map(({ text }) => text);
  const learners = moved.map(async (variable) => [variable.name, await learnerOf(variable, options.learners)]);
  const problem = prepareWalk(table, {
    ...{ ...shared, ...target, graph },
    fairEdges: directed.filter(isObserved).map(([cause, effect]) => [cause, effect] as const),
    rules: binding(summary.rules),
    derive: binding(summary.derived),
    kinds: kindsOf(summary, graph.nodes),
    learners: Object.fromEntries(await Promise.all(learners)),
    outcome:
      hasOutcome && ("method" in summary || graph.nodes.includes(summary.outcome as string))
        ? summary.outcome
        : undefined,
  });
  return (await problem.fit(shared)).model("adapt", {});
}

/** Everyone's twin, had the groups been as dealt. */
export async function placeboTwins(served: Served, table: Table, deal: Deal, options: AuditOptions): Promise<Table> {
  const { summary } = served.model;
  const { seed, threads, signal } = options;
  const weights = summary.weights && findColumn(table, summary.weights)?.name;
  // A third group's cells were never read, and may be blank.
  const hasBlanks = summary.variables.some((variable) => "blanks" in variable);
  const missing: MissingPolicy = summary.missing === "keep" || hasBlanks ? "keep" : "drop";
  const shared = { protectedAttribute: DEALT, id: served.id, weights, missing, seed, threads, signal };
  const dealt = { ...table, columns: [...table.columns, { name: DEALT, cells: deal.labels }] };
  const training = takeRows(dealt, deal.training);
  const isJoint = "method" in summary && summary.method !== "sequential";
  const placebo = await (isJoint
    ? refitJoint(summary, training, shared)
    : refitWalk(served, training, shared, options));
  const adaptOutcome = summary.variables.some(
    ({ name, learner }) => learner && name === summary.outcome && served.moved.includes(name),
  );
  const twins = await placebo.transformAsync(dealt, { adaptOutcome, missing: "keep", unseen: "flag", firstRow: 0 });
  return { ...twins, columns: twins.columns.slice(0, -1) };
}
