// The regression that reviewers know: everyone, a dummy for each group and level, a line for each number.
import { oneCell, widestCategory } from "./estimator/cells.js";
import { type Estimate, studentReach } from "./estimator/interval.js";
import type { Pair } from "./estimator/pair.js";
import { sumBy } from "./estimator/partition.js";
import { Regression } from "./estimator/regression.js";
import { dot, sum, times } from "./estimator/vectors.js";

/**
 * The baseline minus each group, with the errors that Stata's `robust` and `cluster` give. `groups` has the code of
 * each row of `everyone`. It is null for a group that the controls tell from the baseline exactly.
 */
export function plainRegression(
  everyone: Pair,
  groups: Int32Array,
  outcome: Float64Array,
  level: number,
): (group: number) => Estimate | null {
  const { controls, isMember, weights, counts, clusters } = everyone;
  const widest = widestCategory(controls);
  const dummies = { codes: groups, size: 1 + groups.reduce((a, b) => Math.max(a, b)), values: isMember };
  const terms = [...controls.flatMap((control) => (control === widest ? [] : control.plain)), dummies];
  const cells = widest?.levels ?? oneCell(groups.length);
  const regression = new Regression({ cells, terms: terms.map((term) => ({ ...term, prior: 0 })) }, weights);
  const residuals = regression.residuals(outcome).map((value, row) => value / Math.sqrt(counts[row]));
  const people = sum(counts);
  const spare = people - regression.freedom;
  const isClustered = clusters.size < groups.length;
  const correction = isClustered ? ((people - 1) / spare) * (clusters.size / (clusters.size - 1)) : people / spare;
  const reach = studentReach(level, isClustered ? clusters.size - 1 : spare);
  return (group) => {
    if (group >= dummies.size || spare < 1) return null;
    const loads = regression.loadsOf(group);
    if (Math.abs(sum(times(loads, isMember)) - 1) > 1e-6) return null;
    const pulls = sumBy(clusters, loads, residuals);
    const [value, margin] = [-dot(loads, outcome), reach * Math.sqrt(correction * dot(pulls, pulls))];
    return Number.isFinite(margin) ? { value, interval: [value - margin, value + margin] } : null;
  };
}
