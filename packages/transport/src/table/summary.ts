import type { Column, ColumnSchema, Warning } from "@fair/core";
import { DEFAULT_SEED, plural } from "@fair/core/internal";
import type { GraphJson } from "@fair/graph";
import type { PlanResult } from "../discrete/plan.js";
import { BYSTANDER, groupLabels, type MissingPolicy, schemaOf } from "../walk/records/layout.js";
import { type Records, valuesOf } from "../walk/records/records.js";
import { NOTABLE_OUTSIDE_SHARE, noIdWarnings } from "../walk/warnings.js";
import { type Fitted, SOURCE, TARGET } from "./fitted.js";
import type { TransportMethod, TransportOptions } from "./options.js";

/** How a joint map's problem was solved. For the Gaussian map, the cost is the squared Bures–Wasserstein distance. */
export type SolverSummary = Pick<PlanResult, "cost" | "converged" | "iterations" | "regularization">;

/** One column that moved. */
export interface TransportedVariable extends ColumnSchema {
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

function distanceBetweenGroups({ kind, values }: Column, { group, weights }: Records): number {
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

function describeVariables({ training: { layout, records }, steps, moves }: Fitted): TransportedVariable[] {
  return steps.map((step) => {
    const schema = schemaOf(layout, step.name);
    const [before, after] = [records, moves].map((world) =>
      distanceBetweenGroups({ ...schema, values: valuesOf(world, step.name) }, records),
    );
    const outside = moves.outside.get(step.name)?.filter(Boolean).length ?? 0;
    return { ...schema, ...step, distance: { before, after }, outside };
  });
}

function rowWarnings({ training, drawn }: Fitted, rows: TransportSummary["rows"]): Warning[] {
  const warnings: Warning[] = [];
  if (rows.outside > NOTABLE_OUTSIDE_SHARE * rows.source) {
    const message = `Of ${plural(rows.source, "moved row")}, ${rows.outside} lie or land outside what was seen in a group. Their twins rest on extrapolation; "outside" lists them.`;
    warnings.push({ code: "poor-overlap", message });
  }
  return [...warnings, ...noIdWarnings(training.layout, drawn)];
}

export function summarize(fitted: Fitted, options: TransportOptions, outside: number): TransportSummary {
  const { layout, records, train, warnings } = fitted.training;
  const { method = "sequential", graph, outcome, id, weights, seed = DEFAULT_SEED, drawSeed = seed } = options;
  const [source, target, other] = [SOURCE, TARGET, BYSTANDER].map(
    (wanted) => records.group.filter((group) => group === wanted).length,
  );
  const rows = { source, target, other, dropped: train.dropped.length, outside };
  const labels = groupLabels(layout);
  const stated = Object.entries({ graph: graph?.toJSON(), outcome, id, weights, solver: fitted.solver });
  return {
    method,
    protectedAttribute: layout.protectedColumns.map(({ name }) => name),
    from: labels[SOURCE],
    to: labels[TARGET],
    ...Object.fromEntries(stated.filter(([, value]) => value !== undefined)),
    missing: layout.missing,
    seed,
    drawSeed,
    variables: describeVariables(fitted),
    rows,
    warnings: [...warnings, ...fitted.warnings, ...rowWarnings(fitted, rows)],
  };
}
