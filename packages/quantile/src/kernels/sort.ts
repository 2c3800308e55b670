import { layOut, runKernel } from "./kernels.js";

/** `toSorted` for numbers without NaN, several times as fast. Like any kernel, it ends the arrays of an earlier `layOut`. */
export function sortNumbers(numbers: Float64Array): Float64Array {
  const { values, spare, counts } = layOut({
    values: [Float64Array, numbers.length],
    spare: [Float64Array, numbers.length],
    counts: [Int32Array, 8 * 256],
  });
  values.set(numbers);
  runKernel("sortNumbers", values, numbers.length, spare, counts);
  return values.slice();
}
