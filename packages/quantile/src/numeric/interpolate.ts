import { countBelow } from "@fair/core/internal";

/** The broken line through the points (from, to), which has a slope of 1 beyond both ends. `from` must increase. */
export function interpolate(from: Float64Array, to: Float64Array, value: number): number {
  const next = countBelow(from, value);
  if (next === 0) return to[0] + (value - from[0]);
  if (next === from.length) return to[next - 1] + (value - from[next - 1]);
  return to[next] - ((from[next] - value) / (from[next] - from[next - 1])) * (to[next] - to[next - 1]);
}

/** The same line, but continued beyond both ends as its end pieces run. It needs two points or more. */
export function extrapolate(from: Float64Array, to: Float64Array, value: number): number {
  const right = Math.max(1, Math.min(countBelow(from, value), from.length - 1));
  const part = (value - from[right - 1]) / (from[right] - from[right - 1]);
  return to[right - 1] + part * (to[right] - to[right - 1]);
}
