// The visitor's stand-in for a model of their own. Fair sees it only through `train` and `predict`.
import { type ColumnSchema, type Table, toNumbers } from "@fair/core";
import { fitLogistic, type Terms } from "./logistic.ts";

/** Gives each row's chance of a yes. */
export type Classifier = (table: Table) => number[];

/** Fitting takes the cube of the coefficients, so a column's rarer levels share one. */
const MOST_LEVELS = 20;

/** A column as numbers: the value, or the place of the level. NaN is missing. */
export function numbersOf(table: Table, schema: ColumnSchema): number[] {
  return Array.from(toNumbers(table, schema));
}

interface Coding {
  readonly size: number;
  /** A value's term, with its place counted from the column's first. */
  termOf(value: number): Terms[number];
}

/** The last place is for missing cells, and for rare levels. */
function codingOf(values: readonly number[], { levels }: ColumnSchema): Coding {
  const known = values.filter((value) => !Number.isNaN(value));
  if (levels) {
    const falling = [...Map.groupBy(known, (level) => level)].sort(([, a], [, b]) => b.length - a.length);
    const places = new Map(falling.slice(0, MOST_LEVELS).map(([level], place) => [level, place]));
    return { size: places.size + 1, termOf: (level) => [places.get(level) ?? places.size, 1] };
  }
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length || 0;
  const spread = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length) || 1;
  return { size: 2, termOf: (value) => (Number.isNaN(value) ? [1, 1] : [0, (value - mean) / spread]) };
}

/** A logistic regression. Each label is 0 or 1. */
export function trainClassifier(
  training: Table,
  features: readonly ColumnSchema[],
  labels: readonly number[],
): Classifier {
  const codings = features.map((feature) => codingOf(numbersOf(training, feature), feature));
  // The intercept has the first place.
  const starts = [1];
  for (const [column, { size }] of codings.entries()) starts.push(starts[column] + size);
  const columns = features.map((feature) => numbersOf(training, feature));
  const rows = labels.map((_, row): Terms => {
    const terms = codings.map(({ termOf }, column) => termOf(columns[column][row]));
    return [[0, 1], ...terms.map(([place, value], column) => [starts[column] + place, value] as const)];
  });
  const coefficients = fitLogistic(rows, labels, starts[codings.length]);
  // Column by column, as a fair score asks for very many rows.
  return (table) => {
    const logOdds = new Float64Array(table.rowCount).fill(coefficients[0]);
    for (const [column, feature] of features.entries()) {
      toNumbers(table, feature).forEach((cell, row) => {
        const [place, value] = codings[column].termOf(cell);
        logOdds[row] += coefficients[starts[column] + place] * value;
      });
    }
    return Array.from(logOdds, (sum) => 1 / (1 + Math.exp(-sum)));
  };
}
