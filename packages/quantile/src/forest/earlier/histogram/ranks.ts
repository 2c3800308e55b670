// A histogram over bins of ranks is a map from those ranks to conditional ones, straight within each bin.
import { countBelow } from "@fair/core/internal";
import { clamp } from "../search.js";

/** The histogram's mass up to a rank. */
export function massUpTo(edges: Float64Array, histogram: Float64Array, rank: number): number {
  if (rank >= 1) return 1;
  const bin = clamp(countBelow(edges, rank) - 1, 0, histogram.length - 1);
  let mass = 0;
  for (let k = 0; k < bin; k++) mass += histogram[k];
  return Math.min(1, mass + (histogram[bin] * (rank - edges[bin])) / (edges[bin + 1] - edges[bin]));
}

/** The rank up to which the histogram has the given mass. */
export function rankAtMass(edges: Float64Array, histogram: Float64Array, mass: number): number {
  let bin = 0;
  let left = mass;
  while (bin < histogram.length - 1 && left > histogram[bin]) left -= histogram[bin++];
  const share = left < histogram[bin] ? left / histogram[bin] : 1;
  return Math.min(edges[bin + 1], edges[bin] + share * (edges[bin + 1] - edges[bin]));
}
