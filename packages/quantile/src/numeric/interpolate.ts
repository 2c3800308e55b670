import { countBelow } from "@fair/core/internal";

/** The broken line through the points (from, to), which has a slope of 1 beyond both ends. `from` must increase. */
export function interpolate(from: Float64Array, to: Float64Array, value: number): number {
  const next = countBelow(from, value);
  if (next === 0) return to[0] + (value - from[0]);
  if (next === from.length) return to[next - 1] + (value - from[next - 1]);
  return to[next] - ((from[next] - value) / (from[next] - from[next - 1])) * (to[next] - to[next - 1]);
}
