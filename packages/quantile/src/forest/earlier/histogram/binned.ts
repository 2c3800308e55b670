// Meinshausen's (2006) quantile regression forest, one for each stratum.
import type { Rows } from "../sample.js";
import { type Histograms, visitRows } from "./histogram.js";
import { type Marginal, marginalQuantile, marginalRank } from "./marginal.js";
import { massUpTo, rankAtMass } from "./ranks.js";

/** An ordered target, as histograms over bins of its overall ranks. It keeps every tie and every gap in the values. */
export interface Bins {
  readonly marginal: Marginal;
  readonly edges: Float64Array;
  readonly histograms: Histograms;
}

export interface BinnedModel extends Bins {
  readonly kind: "binned";
}

/** The distribution function at each list of values. */
export function binnedCdf({ marginal, edges, histograms }: Bins, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const answers = lists.map(() => new Float64Array(rows.count));
  visitRows(histograms, rows, (row, histogram) => {
    for (let k = 0; k < lists.length; k++) {
      answers[k][row] = massUpTo(edges, histogram, marginalRank(marginal, lists[k][row]));
    }
  });
  return answers;
}

export function binnedQuantile({ marginal, edges, histograms }: Bins, rows: Rows, u: Float64Array): Float64Array {
  const values = new Float64Array(rows.count);
  visitRows(histograms, rows, (row, histogram) => {
    values[row] = marginalQuantile(marginal, rankAtMass(edges, histogram, u[row]));
  });
  return values;
}
