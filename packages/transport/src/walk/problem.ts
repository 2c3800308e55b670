// From options and a table to everything that fitting needs. All refusals happen here, before any fit.
import { type Column, type ColumnSchema, FairError, type Label, type RunOptions, type Table } from "@fair/core";
import {
  type Bands,
  checkBandedColumns,
  DEFAULT_SEED,
  is,
  type OptionRules,
  quote,
  runOptionRules,
  suggest,
} from "@fair/core/internal";
import { type Graph, isGraph, planWalk, type WalkOptions, type WalkPlan } from "@fair/graph";
import type { AnyQuantileLearner, Features } from "@fair/quantile";
import { takeFeatures, takeValues } from "@fair/quantile/internal";
import { NO_RULES } from "../rules/rule-book.js";
import {
  arrangeSteps,
  constraintsOf,
  draftRules,
  type RuleOptions,
  refuseHeldFormulas,
  ruleInputs,
} from "./constraints.js";
import { withHiddenSteps } from "./hidden-steps.js";
import { checkLearnerNames, chooseLearner, heldRowsWarnings, type LearnerOptions } from "./learners.js";
import type { VariableData } from "./mechanism/fit-jobs.js";
import type { CategoryRule, MechanismData, Step } from "./mechanism/mechanism.js";
import { orderByOutcome } from "./outcome.js";
import type { GroupName } from "./records/groups.js";
import { BYSTANDER, columnOf, type Layout, missingRule, schemaOf, strengthRule } from "./records/layout.js";
import { isUnordered, orderOfAppearance, placesIn } from "./records/level-order.js";
import {
  countCopies,
  featuresOf,
  inFittingOrder,
  isRising,
  type Records,
  tagsOf,
  valuesOf,
} from "./records/records.js";
import type { TableOptions } from "./records/roles.js";
import { rowsWithValue } from "./records/rows.js";
import { readTraining, type Training } from "./records/training.js";
import { lookupGroups } from "./turn.js";

/** Options of the sequential walk, shared by adaptation and sequential transport. */
export interface SequentialOptions extends TableOptions, RuleOptions, LearnerOptions, RunOptions {
  /**
   * How unordered categories move: "least-change" (the default) changes as few people as it can; "ordered" sorts the
   * levels by mean outcome and matches ranks; "redraw" draws afresh from a multinomial logistic model.
   */
  readonly categories?: CategoryRule;
  /** The seed of fitting, and of the draws unless `drawSeed` is set. Default: 1. */
  readonly seed?: number;
  /** The seed of the draws that break ties and move categories. Default: `seed`. */
  readonly drawSeed?: number;
}

const tableRules: OptionRules<TableOptions> = {
  kinds: is.object,
  id: is.text,
  weights: is.text,
  counts: is.text,
  strength: strengthRule,
  missing: missingRule,
};

export const sequentialRules: OptionRules<SequentialOptions> = {
  ...tableRules,
  ...runOptionRules,
  learner: { expected: "a learner, such as forest()", accepts: (value) => Object(value) === value },
  learners: {
    expected: "an object with a learner per variable",
    accepts: (value) => is.object.accepts(value) && !Array.isArray(value),
  },
  rules: { ...is.texts, expected: 'a list of rules, such as ["tenure <= age - 18"]' },
  derive: { ...is.texts, expected: 'a list of formulas, such as ["ratio = loan / income"]' },
  savable: is.boolean,
  categories: is.oneOf("least-change", "ordered", "redraw"),
  seed: is.seed,
  drawSeed: is.seed,
};

export interface WalkSettings extends SequentialOptions, WalkOptions {
  readonly graph: Graph;
  readonly bands?: Bands;
  readonly to?: GroupName;
  readonly target?: "baseline" | "barycenter";
  readonly from?: GroupName;
  readonly outcome?: string;
  /** Leaves the outcome where it is, for its descendants too. It then need not be in the graph. */
  readonly holdOutcome?: boolean;
  readonly positive?: Label;
  readonly test?: Table;
}

/** One variable to fit. */
export interface Task extends Step, Pick<MechanismData, "rule" | "order"> {
  readonly learner: AnyQuantileLearner;
}

/** What fitting reads. */
export interface FitProblem<Job = Task> extends Pick<Training, "layout" | "records"> {
  readonly tasks: readonly Job[];
  readonly seed: number;
  readonly drawSeed: number;
}

export interface ReadProblem extends Training, FitProblem {
  readonly plan: WalkPlan;
  readonly settings: WalkSettings;
}

export function inputsOf(steps: readonly Step[]): string[] {
  return [...new Set(steps.flatMap((step) => [step.variable, ...step.given]))].sort();
}

function plan(settings: WalkSettings, protectedColumns: readonly string[]): WalkPlan {
  const { graph, protectedAttribute, resolving = [], fairEdges, spurious, outcome, holdOutcome } = settings;
  if (!isGraph(graph))
    throw new FairError("invalid-option", 'The option "graph" must be a graph, such as parseGraph("a -> b").');
  if (outcome !== undefined && protectedColumns.includes(outcome)) {
    throw new FairError("invalid-option", `${quote(outcome)} cannot be both the outcome and the protected attribute.`);
  }
  const isInGraph = outcome !== undefined && graph.nodes.includes(outcome);
  if (outcome !== undefined && !isInGraph && !holdOutcome) {
    const message = `The outcome ${quote(outcome)} is not in the graph.${suggest(outcome, graph.nodes) || " Add it, with its causes."}`;
    throw new FairError("unknown-variable", message, { column: outcome });
  }
  const options = { protectedAttribute, resolving, fairEdges, spurious, outcome: isInGraph ? outcome : undefined };
  const whole = planWalk(graph, options);
  if (!holdOutcome) return whole;
  const steps = whole.steps.filter((step) => step.variable !== outcome);
  const isNeeded = steps.length < whole.steps.length && steps.some((step) => step.given.includes(outcome as string));
  return isNeeded ? planWalk(graph, { ...options, resolving: [...resolving, outcome as string] }) : { ...whole, steps };
}

function ruleFor(schema: ColumnSchema, categories: CategoryRule): MechanismData["rule"] {
  if (categories === "redraw" && isUnordered(schema)) return "redraw";
  return schema.kind === "nominal" && categories === "least-change" ? "least-change" : "rank";
}

/** Chooses how each step's variable moves, and its learner. */
export function planTasks({ layout, records }: Training, steps: readonly Step[], settings: WalkSettings): Task[] {
  const inParties = records.weights?.some((weight) => weight > 1);
  return withHiddenSteps(layout, steps).map(({ variable, given, observed }): Task => {
    const [schema, column] = [schemaOf(layout, variable), columnOf(layout, variable)];
    const rule = ruleFor(schema, (column === variable && settings.categories) || "least-change");
    const needsOrder = rule === "rank" && schema.kind === "nominal";
    const asTheyOccur = (): Int32Array | undefined =>
      isUnordered(schema) ? orderOfAppearance(schema, valuesOf(records, variable), inFittingOrder(records)) : undefined;
    const order = needsOrder ? orderByOutcome(layout, records, schema, settings.positive) : asTheyOccur();
    const learner = chooseLearner(column, rule, column !== variable, {
      ...settings,
      weights: settings.weights ?? (inParties ? settings.counts : undefined),
    });
    const task = { variable, given, observed, rule, order, learner };
    lookupGroups(layout, task);
    return task;
  });
}

export function readProblem(table: Table, settings: WalkSettings): ReadProblem {
  const { graph, outcome, seed = DEFAULT_SEED, drawSeed = seed } = settings;
  const protectedColumns = [settings.protectedAttribute].flat();
  checkBandedColumns(settings.bands, protectedColumns);
  const drawn = plan(settings, protectedColumns);
  const constraints = constraintsOf(settings);
  const book = constraints
    ? draftRules(table, constraints, [...graph.nodes, outcome ?? []].flat(), protectedColumns, settings)
    : NO_RULES;
  refuseHeldFormulas(book, drawn.steps, [
    ...(settings.resolving ?? []),
    ...drawn.fairEdges.map(([, effect]) => effect),
  ]);
  const walkPlan = { ...drawn, steps: arrangeSteps(book, drawn.steps) };
  const unprotected = (names: readonly string[]): string[] =>
    [...new Set(names)].filter((name) => !protectedColumns.includes(name));
  const variables = unprotected([...graph.nodes, ...(outcome === undefined ? [] : [outcome]), ...book.names]);
  checkLearnerNames(settings.learners, variables);
  const inputs = unprotected([
    ...inputsOf(walkPlan.steps.filter((step) => step.variable !== outcome)),
    ...ruleInputs(book, walkPlan.steps, outcome),
  ]);
  const training = readTraining(table, settings.test, {
    ...settings,
    protectedColumns,
    variables,
    inputs,
    constraints,
    isWalk: true,
  });
  const tasks = planTasks(training, walkPlan.steps, settings);
  const holders = tasks.flatMap(({ learner }) => (learner.holdsRows ? learner.name : []));
  const warnings = [...training.warnings, ...heldRowsWarnings(holders, settings)];
  return { ...training, warnings, plan: walkPlan, tasks, seed, drawSeed, settings };
}

function targetOf(schema: ColumnSchema, { rule, order }: Task): ColumnSchema {
  const kind = rule !== "rank" ? "nominal" : schema.kind === "nominal" ? "ordinal" : schema.kind;
  return { ...schema, kind, ...(order && { levels: Array.from(order, (code) => schema.levels?.[code] as string) }) };
}

function usableRows({ group, weights }: Records, values: Float64Array, rows: Int32Array): Int32Array {
  const kept = rowsWithValue(values, weights ? rowsWithValue(weights, rows, 0) : rows);
  return group.includes(BYSTANDER) ? kept.filter((row) => group[row] !== BYSTANDER) : kept;
}

/** What a task's learner is fitted to: the rows that have a value and a weight. `sample` may repeat rows. */
export function variableData(
  layout: Layout,
  records: Records,
  task: Task,
  sample?: Int32Array,
): VariableData & { readonly banded: readonly Column[] } {
  const { group, weights } = records;
  const values = valuesOf(records, task.variable);
  // A resample has over a third fewer rows when its copies are weights.
  const copies = sample && task.learner.supports?.weights ? countCopies(sample, group.length) : undefined;
  const rows = usableRows(
    records,
    values,
    copies ? rowsWithValue(copies, inFittingOrder(records), 0) : inFittingOrder(records, sample),
  );
  const isAll = rows.length === group.length && isRising(rows);
  const inRows = (names: readonly string[]): Features => {
    const all = featuresOf(layout, records, names);
    return isAll ? all : takeFeatures(all, rows);
  };
  if (rows.length === 0) {
    const message = `The column ${quote(task.variable)} has no value to learn from. Fill some in, or leave it out of the graph.`;
    throw new FairError("missing-values", message, { column: task.variable });
  }
  const places = task.order && placesIn(task.order);
  const y = takeValues(values, rows);
  // A count of 0 alone must not ask weights of a learner.
  const isWeighted = weights && (layout.counts === undefined || rows.some((row) => weights[row] !== 1));
  const own = isWeighted ? weights : undefined;
  const shares = copies && own ? copies.map((count, row) => count * own[row]) : (copies ?? own);
  return {
    x: inRows(task.given) as VariableData["x"],
    y: places ? new Float64Array(takeValues(places, new Int32Array(y))) : y,
    target: targetOf(schemaOf(layout, task.variable), task),
    weights: shares && takeValues(shares, rows),
    clusters: takeValues(tagsOf(records), rows),
    banded: inRows((layout.bands ?? []).map(({ name }) => name)).columns,
  };
}
