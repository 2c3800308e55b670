// How a group differs from the baseline among comparable people: its coefficient in a regression on the given variables.
import { innerProduct } from "./independence/adjustment.js";
import type { Sample, Variable } from "./independence/sample.js";

/** With less of the variation in group membership left than this, the groups have no comparable rows. */
const LEAST_OVERLAP = 1e-3;

/** A difference between two groups, and its standard error. */
export interface Difference {
  readonly value: number;
  readonly error: number;
}

/**
 * One weight per row of the sample, such that a weighted sum of any outcome is the group's coefficient in its
 * regression on the group and the given variables (Frisch and Waugh). Undefined when the groups do not overlap.
 */
export function contrastWeights(sample: Sample, membership: Variable): Float64Array | undefined {
  const { rows, weights } = sample;
  const member = weights.map((_, i) => membership.values[rows[i]]);
  const unexplained = sample.fitAll(member).residuals;
  const share = innerProduct(member, member, weights);
  const left = innerProduct(unexplained, unexplained, weights);
  if (!(left > LEAST_OVERLAP * share * (1 - share))) return undefined;
  return unexplained.map((value, i) => (weights[i] * value) / (left * rows.length));
}

export function contrastOf(contrast: Float64Array, outcome: Float64Array): number {
  return contrast.reduce((sum, weight, i) => sum + weight * outcome[i], 0);
}

/** The group's coefficient for an outcome with one value per row of the sample. The error allows for unequal variances. */
export function differenceIn(sample: Sample, contrast: Float64Array, outcome: Float64Array): Difference {
  const { residuals, rank } = sample.fitAll(outcome);
  const squares = contrast.reduce((sum, weight, i) => sum + (weight * residuals[i]) ** 2, 0);
  const error = Math.sqrt((squares * outcome.length) / Math.max(1, outcome.length - rank));
  return { value: contrastOf(contrast, outcome), error };
}

/** The largest difference between the groups in the share of any set of levels, or of values up to any cut. */
export function shareDistance(rows: Int32Array, contrast: Float64Array, { kind, values }: Variable): number {
  const differences = new Map<number, number>();
  for (let i = 0; i < rows.length; i++) {
    differences.set(values[rows[i]], (differences.get(values[rows[i]]) ?? 0) + contrast[i]);
  }
  let [running, largest] = [0, 0];
  for (const value of Float64Array.from(differences.keys()).sort()) {
    const difference = differences.get(value) as number;
    running += kind === "nominal" ? Math.max(difference, 0) : difference;
    largest = Math.max(largest, Math.abs(running));
  }
  return Math.min(1, largest);
}
