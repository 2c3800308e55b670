import type { Column, ColumnSchema, Warning } from "@fair/core";
import { DEFAULT_SEED } from "@fair/core/internal";
import type { GraphJson } from "@fair/graph";
import { describeRules, type StatedRule } from "../rules/rule-book.js";
import { BYSTANDER, groupLabels, type MissingPolicy } from "../walk/records/layout.js";
import type { Findings } from "../walk/seam/fit.js";
import type { People } from "../walk/seam/people.js";
import { type Fitted, SOURCE, type SolverSummary, TARGET } from "./fitted.js";
import type { TransportMethod, TransportOptions } from "./options.js";

const SETTINGS = ["categories", "standardize", "regularization", "tolerance", "maxIterations"] as const;

/** One column that moved. */
export interface TransportedVariable extends ColumnSchema, Findings {
  /** Sequential: the variables that it was ranked on, besides the group. */
  readonly given?: readonly string[];
  /** Sequential: the name of its learner. */
  readonly learner?: string;
  /**
   * How far the source group's distribution is from the target's, from 0 to 1, as given and once moved: the largest
   * gap between their distribution functions or, for a nominal column, half the sum of the gaps between their shares.
   */
  readonly distance: { readonly before: number; readonly after: number };
  /** The number of rows that lie, or whose twins lie, outside what training saw of it. */
  readonly outside: number;
}

/** What a transport assumed and what it did, as plain data. */
export interface TransportSummary {
  /** The method. */
  readonly method: TransportMethod;
  /** The protected columns. */
  readonly protectedAttribute: readonly string[];
  /** The source group's label. The labels of several columns are joined by " & ". */
  readonly from: string;
  /** The target group's label. */
  readonly to: string;
  /** The causal graph, if one was given. */
  readonly graph?: GraphJson;
  /** The outcome's column. */
  readonly outcome?: string;
  /** The ID's column. */
  readonly id?: string;
  /** The weights' column. */
  readonly weights?: string;
  /** The counts' column. */
  readonly counts?: string;
  /** How far people moved, if not all the way. */
  readonly strength?: number;
  /** The rules that every twin obeys. */
  readonly rules?: readonly StatedRule[];
  /** The formulas of the derived columns. */
  readonly derived?: readonly StatedRule[];
  /** The options of the method that were given, if any. Files before format 3 do not record them. */
  readonly settings?: Pick<TransportOptions, (typeof SETTINGS)[number]> & {
    /** The cost's name, or "function". */
    readonly cost?: Extract<TransportOptions["cost"], string> | "function";
  };
  /** How missing cells were treated. */
  readonly missing: MissingPolicy;
  /** The seed of fitting. */
  readonly seed: number;
  /** The seed of the draws. */
  readonly drawSeed: number;
  /** The columns that moved, in order. */
  readonly variables: readonly TransportedVariable[];
  /** Rows of the two groups and of any other; rows dropped for missing values; rows flagged for lack of overlap. */
  readonly rows: Readonly<Record<"source" | "target" | "other" | "dropped" | "outside", number>>;
  /** For every method but the sequential one, the cost and whether it is the optimum. */
  readonly solver?: SolverSummary;
  /** What the user should know before relying on the twins. */
  readonly warnings: readonly Warning[];
}

function distanceBetweenGroups({ kind, values }: Column, { group, weights }: People): number {
  const totals = [0, 0];
  const masses = new Map<number, number[]>();
  for (const [row, value] of values.entries()) {
    if (group[row] === BYSTANDER || Number.isNaN(value)) continue;
    const mass = masses.get(value) ?? [0, 0];
    masses.set(value, mass);
    mass[group[row]] += weights?.[row] ?? 1;
    totals[group[row]] += weights?.[row] ?? 1;
  }
  let [running, largest, sum] = [0, 0, 0];
  for (const [, mass] of [...masses].sort(([a], [b]) => a - b)) {
    const gap = mass[SOURCE] / totals[SOURCE] - mass[TARGET] / totals[TARGET];
    running += gap;
    largest = Math.max(largest, Math.abs(running));
    sum += Math.abs(gap);
  }
  return kind === "nominal" ? sum / 2 : largest;
}

function describeVariables({ training, steps, outsideIn }: Fitted): TransportedVariable[] {
  const { people } = training;
  return steps.map((step) => {
    const { values: _, ...schema } = people.column(step.name);
    const [before, after] = [people, training].map((world) => distanceBetweenGroups(world.column(step.name), people));
    return { ...schema, ...step, distance: { before, after }, outside: outsideIn.get(step.name) ?? 0 };
  });
}

function settingsOf(options: TransportOptions): TransportSummary["settings"] {
  const cost = typeof options.cost === "function" ? "function" : options.cost;
  const given = [...SETTINGS.map((key) => [key, options[key]]), ["cost", cost]].filter(
    ([, value]) => value !== undefined,
  );
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function summarize(fitted: Fitted, options: TransportOptions): TransportSummary {
  const { layout, outside, warnings } = fitted;
  const { people } = fitted.training;
  const { method = "sequential", graph, outcome, id, weights, counts, seed = DEFAULT_SEED, drawSeed = seed } = options;
  const [source, target, other] = [SOURCE, TARGET, BYSTANDER].map((wanted) =>
    people.group.reduce(
      (sum, group, row) => sum + (group !== wanted ? 0 : wanted === BYSTANDER ? 1 : (people.counts?.[row] ?? 1)),
      0,
    ),
  );
  const rows = { source, target, other, dropped: people.dropped.length, outside };
  const strength = layout.strength === 1 ? undefined : layout.strength;
  const labels = groupLabels(layout);
  const stated = Object.entries({
    graph: graph?.toJSON(),
    outcome,
    id,
    weights,
    counts,
    strength,
    settings: settingsOf(options),
    solver: fitted.solver,
  });
  return {
    method,
    protectedAttribute: layout.protectedColumns.map(({ name }) => name),
    from: labels[SOURCE],
    to: labels[TARGET],
    ...Object.fromEntries(stated.filter(([, value]) => value !== undefined)),
    ...describeRules(layout),
    missing: layout.missing,
    seed,
    drawSeed,
    variables: describeVariables(fitted),
    rows,
    warnings,
  };
}
