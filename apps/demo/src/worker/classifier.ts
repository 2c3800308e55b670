// The visitor's stand-in for a model of their own. Fair sees it only through `train` and `predict`.
import { type ColumnSchema, type Table, takeRows } from "@fair/core";
import { RandomForestClassifier } from "ml-random-forest";
import { CLASSIFIER } from "../setup/trial.ts";

/** Trees compare with "<", so a missing cell goes below every value. */
const MISSING = -1e300;

/** A column as numbers: the value, or the place of the level. NaN is missing. */
export function numbersOf(table: Table, { name, levels }: ColumnSchema): number[] {
  const cells = table.columns.find((column) => column.name === name)?.cells ?? [];
  const places = new Map(levels?.map((level, place) => [level.toLowerCase(), place]));
  return Array.from(cells, (cell) => {
    const text = String(cell ?? "").trim();
    const number = text !== "" && Number.isFinite(Number(text)) ? Number(text) : Number.NaN;
    if (!levels) return number;
    return places.get(text.normalize().toLowerCase()) ?? places.get(String(number)) ?? Number.NaN;
  });
}

function matrixOf(table: Table, features: readonly ColumnSchema[]): number[][] {
  const columns = features.map((feature) => numbersOf(table, feature));
  return Array.from({ length: table.rowCount }, (_, row) =>
    columns.map((values) => (Number.isNaN(values[row]) ? MISSING : values[row])),
  );
}

/** `label` names a column of 0 and 1. */
export function trainClassifier(
  table: Table,
  features: readonly ColumnSchema[],
  label: string,
): RandomForestClassifier {
  const count = Math.min(table.rowCount, CLASSIFIER.mostRows);
  const evenlySpaced = Array.from({ length: count }, (_, i) => Math.floor((i * table.rowCount) / count));
  const sample = takeRows(table, evenlySpaced);
  const classifier = new RandomForestClassifier({
    nEstimators: CLASSIFIER.trees,
    // A whole number above 1 is a count, and 1 means all.
    maxFeatures: Math.ceil(0.6 * features.length),
    replacement: false,
    noOOB: true,
    seed: 1,
    treeOptions: { maxDepth: 3, minNumSamples: 20 },
  });
  classifier.train(matrixOf(sample, features), numbersOf(sample, { name: label, kind: "integer" }));
  return classifier;
}

/** The share of trees that say yes. The package's predictProbability miscounts the first tree's vote. */
export function scoreRows(
  classifier: RandomForestClassifier,
  table: Table,
  features: readonly ColumnSchema[],
): number[] {
  return classifier.predictionValues(matrixOf(table, features)).mean("row");
}
