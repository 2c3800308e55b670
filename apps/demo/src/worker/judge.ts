import { dryRun, type Evaluation, evaluate } from "@fair/adapt";
import { type ColumnSchema, FairError, inferSchema, type Table, takeRows } from "@fair/core";
import { type Recipe, STRENGTHS } from "../setup/choices.ts";
import { isOneSided, type Trial } from "../setup/trial.ts";
import { type Classifier, numbersOf, trainClassifier } from "./classifier.ts";
import { fittingOptions } from "./learners.ts";
import { readSource } from "./open.ts";
import type { OnProgress } from "./progress.ts";
import { heldOut } from "./split.ts";

export interface Verdict extends Omit<Evaluation, "scores" | "replicates"> {
  readonly trial: Trial;
  /** The chance from which the models say yes. */
  readonly threshold: number;
  /** The share of yeses among the people trained on. */
  readonly baseRate: number;
  /** The rows left out because they have no outcome. */
  readonly unlabelled: number;
  /** The groups that have nobody among the test rows. */
  readonly untested: readonly string[];
}

/** For the progress bar: those of the frontier and the alternatives, and then of the two models again. */
const TRAININGS = 14;
const TRAININGS_PER_REPLICATE = 2;

const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Gives 1 for a yes and 0 for a no. Twins are cut only once they are made, so rules see the outcome as it is. */
function labeller(outcome: ColumnSchema, { yes }: Trial): (table: Table) => number[] {
  const isYes = (value: number): boolean => (typeof yes === "number" ? value >= yes : outcome.levels?.[value] === yes);
  return (table) => numbersOf(table, outcome).map((value) => (Number.isNaN(value) ? value : Number(isYes(value))));
}

export async function judge(recipe: Recipe, trial: Trial, onProgress: OnProgress): Promise<Verdict> {
  const { table } = await readSource(recipe.source);
  const options = await fittingOptions(recipe);
  // What is wrong with the rows is said before they are split, so that it counts them all.
  const { derived } = dryRun(table, options);
  const { outcome, yes, replicates } = trial;
  const declared = new Map(Object.entries(recipe.kinds));
  const schemaOf = (name: string): ColumnSchema => {
    const kind = declared.get(name);
    return inferSchema(table, name, name === recipe.protectedAttribute && typeof kind !== "object" ? "nominal" : kind);
  };
  const labelsOf = labeller(schemaOf(outcome), trial);
  const labels = labelsOf(table);
  const rows = [...labels.keys()].filter((row) => !Number.isNaN(labels[row]));
  if (new Set(rows.map((row) => labels[row])).size < 2) {
    const message = `With that choice, everyone has the same answer in "${outcome}". Change what counts as a yes.`;
    throw new FairError("one-class", message);
  }
  const attribute = schemaOf(recipe.protectedAttribute);
  const tested = heldOut(rows, numbersOf(table, attribute), recipe.seed);
  const [training, test] = [false, true].map((isTest) =>
    takeRows(
      table,
      rows.filter((row) => tested.has(row) === isTest),
    ),
  );

  const later = [outcome, ...options.graph.descendants(outcome)];
  const isKnownAtDecision = (name: string): boolean =>
    ![name, ...(derived.get(name) ?? [])].some((one) => later.includes(one));
  const features = options.graph.nodes.filter(isKnownAtDecision).map(schemaOf);
  const fit = (rows: Table): Classifier => trainClassifier(rows, features, labelsOf(rows));
  const baseRate = meanOf(labelsOf(training));
  const shareOverHalf = (): number => meanOf(fit(training)(training).map((chance) => Number(chance >= 0.5)));
  const cutoff = trial.cutoff ?? (isOneSided(shareOverHalf()) ? "average" : "half");
  const threshold = cutoff === "half" ? 0.5 : baseRate;
  // Kinds come from all rows, as a rare level may fall among the held-out rows alone.
  const kinds = options.graph.nodes
    .filter((name) => name !== attribute.name)
    .map(schemaOf)
    .map(({ name, kind, levels, states }) => [name, { kind, levels, na: states }]);
  let trained = 0;
  const total = TRAININGS + TRAININGS_PER_REPLICATE * replicates;
  const settings = {
    ...options,
    kinds: { ...recipe.kinds, ...Object.fromEntries(kinds) },
    // So may a blank.
    missing: options.missing ?? "keep",
    positive: typeof yes === "string" ? yes : undefined,
    positiveFrom: typeof yes === "number" ? yes : undefined,
    test,
    threshold,
    train(rows: Table): Classifier {
      onProgress({ stage: "Training classifiers", done: Math.min(total, trained++), total });
      return fit(rows);
    },
    predict: (classifier: Classifier, rows: Table) => classifier(rows),
  };
  // A fair score walks over a hundred twins for each person, which is too slow for every strength.
  const { frontier, before: asItIs } = await evaluate(training, { ...settings, strengths: STRENGTHS });
  const { selectionRate, auc } = asItIs.overall;
  const { before, after, counterfactual, comparison, stability, summary } = await evaluate(training, {
    ...settings,
    replicates,
    decideOn: "fair-score",
    // They are compared at the rate of the model as it is, so that and the outcomes must have both answers.
    alternatives: auc.value !== null && selectionRate.value !== 0 && selectionRate.value !== 1,
    strengths: [recipe.strength],
  });
  const untested = (attribute.levels ?? []).filter((name) => !before.groups.some(({ label }) => label === name));
  const evaluation = { before, after, counterfactual, comparison, frontier, stability, summary };
  return { ...evaluation, trial, threshold, baseRate, unlabelled: table.rowCount - rows.length, untested };
}
