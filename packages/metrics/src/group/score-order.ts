import type { Group, Stratum } from "../inputs/groups.js";
import type { Study } from "../inputs/study.js";

/** Renumbers the rows by rising score, so that a bootstrap replicate needs no sorting and reads memory in order. */
export function inScoreOrder(study: Study): Study {
  const { scores, classes, decisions, weights, people, outcome, everyone, strata } = study;
  const order = everyone.rows.toSorted((a, b) => scores[a] - scores[b]);
  const places = new Int32Array(scores.length);
  for (const [place, row] of order.entries()) places[row] = place;
  const take = (values: Float64Array): Float64Array => new Float64Array(order.length).map((_, i) => values[order[i]]);
  const renumber = ({ label, rows }: Group): Group => ({ label, rows: rows.map((row) => places[row]).sort() });
  const renumberAll = (stratum: Stratum): Stratum => ({
    everyone: renumber(stratum.everyone),
    groups: stratum.groups.map(renumber),
  });
  return {
    ...study,
    decisions: take(decisions),
    scores: take(scores),
    classes: classes && take(classes),
    people: people && order.map((row) => people[row]),
    weights: take(weights),
    outcome: outcome && { ...outcome, values: take(outcome.values) },
    ...renumberAll(study),
    strata: strata.map(renumberAll),
  };
}
