import type { Column } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import { normalQuantile, takeValues, tally } from "@fair/quantile/internal";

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
export function scoreColumn({ kind, values }: Pick<Column, "kind" | "values">, rows: Int32Array): Scored {
  const taken = takeValues(values, rows);
  const { values: ascending, counts } = tally(taken);
  const isOrdered = kind !== "nominal" || counts.length <= 2;
  const places = Array.from(counts.keys());
  if (!isOrdered) places.sort((a, b) => counts[b] - counts[a]);
  const [codeAt, scoreAt] = [new Int32Array(counts.length), new Float64Array(counts.length)];
  for (let code = 0, below = 0; code < places.length; code++) {
    const place = places[code];
    below += counts[place];
    codeAt[place] = code;
    scoreAt[place] = normalQuantile((below - counts[place] / 2) / rows.length);
  }
  const [codes, scores] = [new Int32Array(rows.length), new Float64Array(rows.length)];
  for (let i = 0; i < rows.length; i++) {
    const place = countBelow(ascending, taken[i]);
    codes[i] = codeAt[place];
    scores[i] = scoreAt[place];
  }
  return { codes, scores, distinct: counts.length, isOrdered };
}
