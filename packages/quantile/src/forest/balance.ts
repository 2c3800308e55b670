// The forest's overlap, for learners that do not compare like with like themselves.
import type { TrainingData } from "../learner.js";
import { Overlap } from "./overlap.js";
import { readParent } from "./parents.js";
import { toSample } from "./sample.js";

/** For each row, a factor on its weight under which all strata have like columns. Nothing, if they have already. */
export function balancingFactors(data: TrainingData, seed: number): Float64Array | undefined {
  const sample = toSample(data, seed);
  const { weights } = new Overlap(
    sample.columns.map((column) => readParent(column, sample)),
    sample,
  );
  const factors = new Float64Array(sample.count);
  for (let place = 0; place < factors.length; place++) {
    factors[sample.order[place]] = weights[place] / sample.weights[place];
  }
  return factors.some((factor) => Math.abs(factor - 1) > 1e-6) ? factors : undefined;
}
