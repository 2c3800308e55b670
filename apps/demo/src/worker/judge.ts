import { type Evaluation, evaluate } from "@fair/adapt";
import { type ColumnSchema, deriveSeed, FairError, inferSchema, keyedUniform, type Table, takeRows } from "@fair/core";
import { type Recipe, STRENGTHS } from "../setup/choices.ts";
import { HELD_OUT, isOneSided, type Trial } from "../setup/trial.ts";
import { numbersOf, trainClassifier } from "./classifier.ts";
import { fittingOptions } from "./learners.ts";
import { readSource } from "./open.ts";
import type { OnProgress } from "./progress.ts";

export interface Verdict
  extends Pick<Evaluation, "before" | "after" | "counterfactual" | "stability" | "frontier" | "summary"> {
  readonly trial: Trial;
  /** The chance from which the models say yes. */
  readonly threshold: number;
  /** The share of yeses among the people trained on. */
  readonly baseRate: number;
  /** The rows left out because they have no outcome. */
  readonly unlabelled: number;
}

/** The rows that have an outcome, with 1 in its place for a yes and 0 for a no. */
function withDecisions(table: Table, outcome: ColumnSchema, { yes }: Trial): Table {
  const values = numbersOf(table, outcome);
  const isYes = (value: number): boolean => (typeof yes === "number" ? value >= yes : outcome.levels?.[value] === yes);
  const rows = [...values.keys()].filter((row) => !Number.isNaN(values[row]));
  const cells = rows.map((row) => Number(isYes(values[row])));
  if (new Set(cells).size < 2) {
    const message = `With that choice, everyone has the same answer in "${outcome.name}". Change what counts as a yes.`;
    throw new FairError("one-class", message);
  }
  const labelled = takeRows(table, rows);
  const columns = labelled.columns.map((column) =>
    column.name === outcome.name ? { name: column.name, cells } : column,
  );
  return { ...labelled, columns };
}

function split(table: Table, seed: number): [training: Table, test: Table] {
  const key = deriveSeed(seed, "held out");
  const rows = Array.from({ length: table.rowCount }, (_, row) => row);
  const isHeldOut = (row: number): boolean => keyedUniform(key, row) < HELD_OUT;
  const training = rows.filter((row) => !isHeldOut(row));
  return [takeRows(table, training), takeRows(table, rows.filter(isHeldOut))];
}

const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export async function judge(recipe: Recipe, trial: Trial, onProgress: OnProgress): Promise<Verdict> {
  const { table } = await readSource(recipe.source);
  const options = await fittingOptions(recipe);
  const { outcome, replicates } = trial;
  const declared = new Map(Object.entries(recipe.kinds));
  const schemaOf = (name: string): ColumnSchema => inferSchema(table, name, declared.get(name));
  const labelled = withDecisions(table, schemaOf(outcome), trial);
  const [training, test] = split(labelled, recipe.seed);
  const unknownAtDecision = [outcome, ...options.graph.descendants(outcome)];
  const features = options.graph.nodes.filter((name) => !unknownAtDecision.includes(name)).map(schemaOf);
  // Levels come from all rows, as a rare one may fall among the held-out rows alone.
  const kinds = Object.fromEntries(features.map(({ name, kind, levels }) => [name, levels ? { kind, levels } : kind]));
  const baseRate = meanOf(numbersOf(training, { name: outcome, kind: "integer" }));
  const shareOverHalf = (): number =>
    meanOf(trainClassifier(training, features, outcome)(training).map((chance) => Number(chance >= 0.5)));
  const cutoff = trial.cutoff ?? (isOneSided(shareOverHalf()) ? "average" : "half");
  const threshold = cutoff === "half" ? 0.5 : baseRate;
  let trained = 0;
  const { before, after, counterfactual, stability, frontier, summary } = await evaluate(training, {
    ...options,
    kinds: { ...recipe.kinds, ...kinds, [outcome]: "binary" },
    positive: undefined,
    test,
    replicates,
    threshold,
    strengths: STRENGTHS,
    train(rows) {
      onProgress({ stage: "Training classifiers", done: trained++, total: (STRENGTHS.length + 1) * (replicates + 1) });
      return trainClassifier(rows, features, outcome);
    },
    predict: (classifier, rows) => classifier(rows),
  });
  const unlabelled = table.rowCount - labelled.rowCount;
  return { before, after, counterfactual, stability, frontier, summary, trial, threshold, baseRate, unlabelled };
}
