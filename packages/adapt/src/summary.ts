import type { ColumnSchema, Warning } from "@fair/core";
import type { GraphJson } from "@fair/graph";
import {
  type CategoryRule,
  groupLabels,
  type MissingPolicy,
  movingRows,
  type TrainedWalk,
  valuesOf,
  type WalkProblem,
} from "@fair/transport/internal";
import type { Balance } from "./checks/check-balance.js";
import type { GapDecomposition } from "./decomposition/decompose.js";
import { type Gap, type Measure, measureGaps } from "./gaps.js";
import type { AdaptOptions } from "./options.js";
import { overlapWarnings, policyWarnings } from "./warnings.js";

/** One variable of the graph, and what adaptation did with it. */
export interface VariableSummary extends ColumnSchema {
  /** Whether it holds the group, moved, was held as resolving, or had no reason to move. */
  readonly role: "protected" | "adapted" | "resolving" | "unchanged";
  /** The variables that it was ranked on, besides the group. */
  readonly given?: readonly string[];
  /** The name of its learner. */
  readonly learner?: string;
  /** The weighted share of training rows outside the baseline whose value changed. */
  readonly changed?: number;
  /** The number of rows that lie outside what training saw of it in their own group or the baseline. */
  readonly outside?: number;
}

/** What an adaptation assumed and what it did, as plain data. */
export interface AdaptSummary {
  /** The causal graph. */
  readonly graph: GraphJson;
  /** The protected columns. */
  readonly protectedAttribute: readonly string[];
  /** The baseline's label. The labels of several columns are joined by " & ". */
  readonly baseline: string;
  /** The outcome's column. */
  readonly outcome?: string;
  /** The ID's column. */
  readonly id?: string;
  /** The weights' column. */
  readonly weights?: string;
  /** The edges marked fair. */
  readonly fairEdges: readonly (readonly [string, string])[];
  /** Whether confounders moved too. */
  readonly spurious: "keep" | "remove";
  /** How unordered categories moved. */
  readonly categories: CategoryRule;
  /** How missing cells were treated. */
  readonly missing: MissingPolicy;
  /** The seed of fitting. */
  readonly seed: number;
  /** The seed of the draws. */
  readonly drawSeed: number;
  /** Every variable, in causal order. */
  readonly variables: readonly VariableSummary[];
  /** Rows used for training and as test rows; rows dropped for missing values; rows flagged for lack of overlap. */
  readonly rows: {
    readonly training: number;
    readonly test: number;
    readonly dropped: number;
    readonly outside: number;
  };
  /** The training rows of each group. */
  readonly groups: readonly { readonly label: string; readonly rows: number }[];
  /** The outcome's gap in the training rows, for each group outside the baseline. */
  readonly gaps: readonly Gap[];
  /** The parts of each gap, when `decompose` was set. */
  readonly decomposition?: readonly GapDecomposition[];
  /** How far the groups still differ in each adapted variable, when `balance` was set. */
  readonly balance?: readonly Balance[];
  /** What the user should know before relying on the twins. */
  readonly warnings: readonly Warning[];
}

function changedShare({ layout, train: { records } }: WalkProblem, name: string, twins: Float64Array): number {
  const values = valuesOf(records, name);
  let [changed, total] = [0, 0];
  for (const row of movingRows(layout, records.group)) {
    const weight = records.weights?.[row] ?? 1;
    total += weight;
    if (!Object.is(values[row] + 0, twins[row] + 0)) changed += weight;
  }
  return changed / total;
}

function describeVariables(problem: WalkProblem, { moves }: TrainedWalk, options: AdaptOptions): VariableSummary[] {
  const { layout, tasks } = problem;
  const schemas = new Map([...layout.protectedColumns, ...layout.variables].map((schema) => [schema.name, schema]));
  return options.graph.topologicalOrder().map((name): VariableSummary => {
    const schema = schemas.get(name) as ColumnSchema;
    if (layout.protectedColumns.some((column) => column.name === name)) return { ...schema, role: "protected" };
    const outside = moves.outside.get(name)?.reduce((count, flag) => count + flag, 0) ?? 0;
    const task = tasks.find((task) => task.variable === name);
    if (!task) return { ...schema, role: options.resolving?.includes(name) ? "resolving" : "unchanged", outside };
    const changed = changedShare(problem, name, valuesOf(moves, name));
    return { ...schema, role: "adapted", given: task.given, learner: task.learner.name, changed, outside };
  });
}

export function summarize(
  problem: WalkProblem,
  trained: TrainedWalk,
  options: AdaptOptions,
  measured: { measures: readonly Measure[]; outside: number },
): AdaptSummary {
  const { layout, train, test } = problem;
  const labels = groupLabels(layout);
  const variables = describeVariables(problem, trained, options);
  const { outcome, id, weights } = options;
  return {
    graph: options.graph.toJSON(),
    protectedAttribute: layout.protectedColumns.map(({ name }) => name),
    baseline: labels[layout.target],
    ...(outcome !== undefined && { outcome }),
    ...(id !== undefined && { id }),
    ...(weights !== undefined && { weights }),
    fairEdges: problem.plan.fairEdges,
    spurious: options.spurious ?? "keep",
    categories: options.categories ?? "least-change",
    missing: layout.missing,
    seed: problem.seed,
    drawSeed: problem.drawSeed,
    variables,
    rows: {
      training: train.kept.length,
      test: test?.kept.length ?? 0,
      dropped: train.dropped.length + (test?.dropped.length ?? 0),
      outside: measured.outside,
    },
    groups: labels.map((label, index) => ({
      label,
      rows: train.records.group.filter((group) => group === index).length,
    })),
    gaps: measureGaps(layout, train.records, trained.moves.values, measured.measures),
    warnings: [
      ...problem.warnings,
      ...trained.warnings,
      ...overlapWarnings(variables, measured.outside, movingRows(layout, problem.records.group).length),
      ...policyWarnings(problem, trained, options),
    ],
  };
}
