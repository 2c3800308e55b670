import { runKernel } from "./kernels.js";

/** `toSorted` for numbers without NaN, several times as fast. */
export function sortNumbers(values: Float64Array): Float64Array {
  const count = values.length;
  const sorted = runKernel("sortNumbers", {
    values,
    count,
    spare: [Float64Array, count],
    counts: [Int32Array, 8 * 256],
  });
  return sorted.values.slice();
}
