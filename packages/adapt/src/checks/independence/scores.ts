import type { Column } from "@fair/core";
import { normalQuantile } from "@fair/quantile/internal";

/** A column, on some rows, in a form that no rescaling or outlier changes. */
export interface Scored {
  /** Each row's index among the distinct values: ascending, or from the commonest when they have no order. */
  readonly codes: Int32Array;
  /** Each row's normal score: the standard normal quantile at its mid-rank. */
  readonly scores: Float64Array;
  readonly distinct: number;
  readonly isOrdered: boolean;
}

export function scoreColumn({ kind, values }: Pick<Column, "kind" | "values">, rows: Int32Array): Scored {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(values[row], (counts.get(values[row]) ?? 0) + 1);
  const countOf = (value: number): number => counts.get(value) as number;
  const isOrdered = kind !== "nominal" || counts.size <= 2;
  const distinct = Float64Array.from(counts.keys()).sort();
  if (!isOrdered) distinct.sort((a, b) => countOf(b) - countOf(a));
  const codeOf = new Map<number, number>();
  let below = 0;
  const scoreOf = distinct.map((value, code) => {
    codeOf.set(value, code);
    below += countOf(value);
    return normalQuantile((below - countOf(value) / 2) / rows.length);
  });
  const codes = rows.map((row) => codeOf.get(values[row]) as number);
  const scores = new Float64Array(rows.length).map((_, i) => scoreOf[codes[i]]);
  return { codes, scores, distinct: distinct.length, isOrdered };
}
