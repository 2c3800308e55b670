// A least-squares problem, summed by each parent's codes.
import { runKernel } from "../../kernels/kernels.js";
import type { Parent } from "../parents.js";
import { tableOffsets } from "./additive.js";

/** For each code: the weight, and the weighted target. */
export interface Sums {
  readonly masses: Float64Array;
  readonly targets: Float64Array;
}

export function sumByCodes(parents: readonly Parent[], weights: Float64Array, residuals: Float64Array): Sums[] {
  const offsets = tableOffsets(parents.map(({ binning }) => binning));
  const { pairs } = runKernel("sumByCodes", {
    pairs: [Float64Array, offsets[parents.length]],
    oddPairs: [Float64Array, offsets[parents.length]],
    offsets,
    codes: parents.map(({ codes }) => codes),
    weights,
    residuals,
  });
  return parents.map(({ size }, j) => {
    const [masses, targets] = [new Float64Array(size), new Float64Array(size)];
    for (let code = 0, at = offsets[j]; code < size; code++, at += 2) {
      masses[code] = pairs[at];
      targets[code] = pairs[at + 1];
    }
    return { masses, targets };
  });
}
