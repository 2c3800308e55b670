import type { ColumnSchema, Warning } from "@fair/core";
import type { GraphJson } from "@fair/graph";
import type { CategoryRule, Findings, MissingPolicy, StatedRule } from "@fair/transport";
import { blanksOf, type Fit, type People, type Twins } from "@fair/transport/internal";
import type { Balance } from "./checks/check-balance.js";
import type { Detection } from "./checks/detector/detect-twins.js";
import type { GapDecomposition } from "./decomposition/decompose.js";
import { type Gap, gapsOf } from "./gaps.js";
import type { AdaptOptions } from "./options.js";
import type { AdaptProblem } from "./prepare.js";
import type { Sensitivity } from "./sensitivity/results.js";
import { policyWarnings } from "./warnings.js";

/** One variable of the graph, and what adaptation did with it. */
export interface VariableSummary extends ColumnSchema, Findings {
  /** Whether it holds the group, moved, was held as resolving, or had no reason to move. */
  readonly role: "protected" | "adapted" | "resolving" | "unchanged";
  /** The variables that it was ranked on, besides the group. */
  readonly given?: readonly string[];
  /** Those of `given` that the graph does not join it to, and the data do. */
  readonly siblings?: readonly string[];
  /** The name of its learner. */
  readonly learner?: string;
  /** For a derived column, its formula in place of a learner. */
  readonly formula?: string;
  /** The weighted share of moving training rows whose value changed. */
  readonly changed?: number;
  /**
   * Set if some training rows have no value, being blank or holding one of its `states`: their number, and their weighted
   * share in the baseline, among the others, and among the others' twins.
   */
  readonly blanks?: Readonly<Record<"rows" | "baseline" | "before" | "after", number>>;
  /** The number of rows that lie outside what training saw of it in their own group or the baseline. */
  readonly outside?: number;
}

/** What an adaptation assumed and what it did, as plain data. */
export interface AdaptSummary {
  /** The causal graph. */
  readonly graph: GraphJson;
  /** The protected columns. */
  readonly protectedAttribute: readonly string[];
  /** The cuts of each protected column that was put into bands. */
  readonly bands?: Readonly<Record<string, readonly number[]>>;
  /** The baseline's label. The labels of several columns are joined by " & ". */
  readonly baseline: string;
  /** Where people moved. With "barycenter", `baseline` is only the group that gaps are measured from. Default: "baseline". */
  readonly target?: "baseline" | "barycenter";
  /** How far they moved, from 0 to 1. Default: 1. */
  readonly strength?: number;
  /** The rules that every twin obeys. */
  readonly rules?: readonly StatedRule[];
  /** The formulas of the derived columns. */
  readonly derived?: readonly StatedRule[];
  /** The counts' column. `rows` and `groups` then count people. */
  readonly counts?: string;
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
  /** Whether siblings were looked for in the data, or taken from the graph alone. Absent in models of format 1. */
  readonly siblings?: "data" | "graph";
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
  /** The training rows of each group, and its weighted share in a barycenter. */
  readonly groups: readonly { readonly label: string; readonly rows: number; readonly share?: number }[];
  /** The outcome's gap among the training rows that have one, for each group of two rows or more outside the baseline. */
  readonly gaps: readonly Gap[];
  /** The parts of each gap, when `decompose` was set. */
  readonly decomposition?: readonly GapDecomposition[];
  /** How far the groups still differ in each adapted variable, when `balance` was set. */
  readonly balance?: readonly Balance[];
  /** How well twins can be told from the baseline's real members, when `balance` was set. */
  readonly detection?: readonly Detection[];
  /** What would change under other assumptions, when `sensitivity` was set. */
  readonly sensitivity?: Sensitivity;
  /** What the user should know before relying on the twins. */
  readonly warnings: readonly Warning[];
}

function countBlanks(
  { layout }: AdaptProblem,
  { people, column }: Twins,
  name: string,
): Pick<VariableSummary, "blanks"> {
  const [own, twins] = [people.column(name).values, column(name).values];
  if (!blanksOf(layout, name)) return {};
  const shareIn = (values: Float64Array, isBaseline: boolean): number => {
    let [blank, all] = [0, 0];
    for (const [row, group] of people.group.entries()) {
      const weight = (group === layout.target) === isBaseline ? (people.weights?.[row] ?? 1) : 0;
      all += weight;
      if (Number.isNaN(values[row])) blank += weight;
    }
    return blank / all;
  };
  const rows = own.reduce((sum, value, row) => sum + (Number.isNaN(value) ? (people.counts?.[row] ?? 1) : 0), 0);
  return { blanks: { rows, baseline: shareIn(own, true), before: shareIn(own, false), after: shareIn(twins, false) } };
}

function describeVariables(problem: AdaptProblem, fit: Fit, options: AdaptOptions): VariableSummary[] {
  const { layout, steps, siblings } = problem;
  const schemas = new Map([...layout.protectedColumns, ...layout.variables].map((schema) => [schema.name, schema]));
  return options.graph.topologicalOrder().map((name): VariableSummary => {
    const read = schemas.get(name) as ColumnSchema;
    if (layout.protectedColumns.some((column) => column.name === name)) return { ...read, role: "protected" };
    const schema = { ...read, ...countBlanks(problem, fit.training, name) };
    const outside = fit.outsideIn.get(name) ?? 0;
    const step = steps.find(({ variable }) => variable === name);
    const formula = fit.rules.derived?.find(({ columns }) => columns[0] === name)?.text;
    if (formula !== undefined) return { ...schema, role: "adapted", formula, changed: fit.changed.get(name), outside };
    if (!step) return { ...schema, role: options.resolving?.includes(name) ? "resolving" : "unchanged", outside };
    const added = siblings.get(name);
    const learned = {
      given: step.given,
      ...(added && { siblings: added }),
      learner: step.learner.name,
      ...fit.findings.get(name),
    };
    return { ...schema, role: "adapted", ...learned, changed: fit.changed.get(name), outside };
  });
}

/** The people in all rows, or in those of one group. */
export function headcount({ group, counts }: People, only?: number): number {
  return group.reduce((sum, own, row) => sum + (own === (only ?? own) ? (counts?.[row] ?? 1) : 0), 0);
}

export function summarize(problem: AdaptProblem, fit: Fit, options: AdaptOptions): AdaptSummary {
  const { layout, groups, test } = problem;
  const { people } = fit.training;
  const { outcome, id, weights, counts } = options;
  return {
    graph: options.graph.toJSON(),
    protectedAttribute: layout.protectedColumns.map(({ name }) => name),
    ...(layout.bands && { bands: Object.fromEntries(layout.bands.map(({ name, cuts }) => [name, cuts])) }),
    baseline: groups[layout.target],
    target: options.target ?? "baseline",
    strength: layout.strength,
    ...fit.rules,
    ...(counts !== undefined && { counts }),
    ...(outcome !== undefined && { outcome }),
    ...(id !== undefined && { id }),
    ...(weights !== undefined && { weights }),
    fairEdges: problem.fairEdges,
    spurious: options.spurious ?? "keep",
    siblings: options.siblings ?? "data",
    categories: options.categories ?? "least-change",
    missing: layout.missing,
    seed: problem.seed,
    drawSeed: fit.drawSeed,
    variables: describeVariables(problem, fit, options),
    rows: {
      training: headcount(people),
      test: test ? headcount(test) : 0,
      dropped: people.dropped.length + (test?.dropped.length ?? 0),
      outside: fit.outside,
    },
    groups: groups.map((label, index) => ({
      label,
      rows: headcount(people, index),
      ...(layout.shares && { share: layout.shares[index] }),
    })),
    gaps: gapsOf(problem, fit.training),
    warnings: [...fit.warnings, ...policyWarnings(problem, options)],
  };
}
