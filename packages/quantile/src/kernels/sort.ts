import { byKernels, runKernel } from "./kernels.js";

/** `toSorted` for numbers without NaN, several times as fast where WebAssembly is allowed. */
export function sortNumbers(values: Float64Array): Float64Array {
  const count = values.length;
  const sorted = byKernels(count, 0, () =>
    runKernel("sortNumbers", { values, count, spare: [Float64Array, count, "unset"], counts: [Int32Array, 8 * 256] }),
  );
  return sorted?.values.slice() ?? values.toSorted();
}
