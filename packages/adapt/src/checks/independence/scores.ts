import type { Column } from "@fair/core";
import { countCodes, distinctOf, normalQuantile, takeValues } from "@fair/quantile/internal";

/** A column, on some rows, in a form that no rescaling or outlier changes. */
export interface Scored {
  /** Each row's index among the distinct values: ascending, or from the commonest when they have no order. */
  readonly codes: Int32Array;
  /** Each row's normal score: the standard normal quantile at its mid-rank. */
  readonly scores: Float64Array;
  readonly distinct: number;
  readonly isOrdered: boolean;
}

/** The rows must all have a value. */
export function scoreColumn(variable: Pick<Column, "kind" | "values">, rows: Int32Array): Scored {
  const distinct = distinctOf(variable, rows);
  const counts = countCodes(distinct);
  const held = Array.from(counts.keys()).filter((place) => counts[place] > 0);
  const isOrdered = variable.kind !== "nominal" || held.length <= 2;
  if (!isOrdered) held.sort((a, b) => counts[b] - counts[a]);
  const [codeAt, scoreAt] = [new Int32Array(counts.length), new Float64Array(counts.length)];
  for (let code = 0, below = 0; code < held.length; code++) {
    const place = held[code];
    below += counts[place];
    codeAt[place] = code;
    scoreAt[place] = normalQuantile((below - counts[place] / 2) / rows.length);
  }
  const [codes, scores] = [takeValues(codeAt, distinct.codes), takeValues(scoreAt, distinct.codes)];
  return { codes, scores, distinct: held.length, isOrdered };
}
