import { countBelow } from "@fair/core/internal";
import { sortNumbers } from "../../kernels/sort.js";
import type { Sample } from "../sample.js";
import { fewDistinct } from "../search.js";

/** Longer lists of values are thinned to about this many, and their spikes. */
const MOST_VALUES = 1024;

/** A gap is wider than this many values span on its two sides together, which chance gives once in a billion. */
const VALUES_BESIDE_GAP = 15;
/** It also takes up this share of the range, so there are few. */
const LEAST_GAP = 0.01;

/** The distinct values of a target, in ascending order. */
export interface Tally {
  readonly values: Float64Array;
  /** Each value's share of the weight. */
  readonly shares: Float64Array;
  /** 1 where a value occurs in more than one cluster. */
  readonly tied: Uint8Array;
  /** For each row, the index of its value. */
  readonly indices: Int32Array;
}

/** The distribution of a target over all rows: a value holds the ranks from `below` to `upTo`, with lines between. */
export interface Marginal {
  readonly values: Float64Array;
  readonly below: Float64Array;
  readonly upTo: Float64Array;
}

/** Fills in a tally whose values are known, with weights for shares, and returns the whole weight. */
function countRows({ y, weights, clusters }: Sample, { values, shares, tied, indices }: Tally): number {
  const lastCluster = new Int32Array(values.length).fill(-1);
  let total = 0;
  for (let i = 0; i < y.length; i++) {
    const index = countBelow(values, y[i]);
    indices[i] = index;
    shares[index] += weights[i];
    total += weights[i];
    if (lastCluster[index] >= 0 && lastCluster[index] !== clusters[i]) tied[index] = 1;
    lastCluster[index] = clusters[i];
  }
  return total;
}

export function tally(sample: Sample): Tally {
  const { y } = sample;
  const values = fewDistinct(y, 256) ?? sortNumbers(y).filter((value, i, sorted) => value !== sorted[i + 1]);
  const shares = new Float64Array(values.length);
  const counted = { values, shares, tied: new Uint8Array(values.length), indices: new Int32Array(y.length) };
  const total = countRows(sample, counted);
  for (let i = 0; i < shares.length; i++) shares[i] /= total;
  return counted;
}

/** Whether a stretch that nobody has lies just below this value, as between two modes. No rank may lead into it. */
function followsGap(values: Float64Array, at: number): boolean {
  const [first, last] = [at - 1 - VALUES_BESIDE_GAP, at + VALUES_BESIDE_GAP];
  if (first < 0 || last >= values.length) return false;
  const gap = values[at] - values[at - 1];
  return 2 * gap > values[last] - values[first] && gap > LEAST_GAP * (values[values.length - 1] - values[0]);
}

/** In a discrete column every value holds its share; elsewhere only the tied ones do. */
export function toMarginal({ values, shares, tied }: Tally, discrete: boolean): Marginal {
  const kept: number[] = [];
  const below: number[] = [];
  const upTo: number[] = [];
  const last = values.length - 1;
  let rank = 0;
  let skipped = 0;
  for (let i = 0; i <= last; i++) {
    const next = i === last ? 1 : Math.min(1, rank + shares[i]);
    skipped += shares[i];
    // Values in the tails lie far apart, so more of them are kept.
    const spacing = Math.min(1, 50 * rank, 50 * (1 - next)) / MOST_VALUES;
    const isBesideGap = followsGap(values, i) || followsGap(values, i + 1);
    if (values.length <= MOST_VALUES || skipped >= spacing || isBesideGap) {
      const holds = discrete || tied[i] || isBesideGap;
      kept.push(values[i]);
      below.push(holds || i === 0 ? rank : (rank + next) / 2);
      upTo.push(holds || i === last ? next : (rank + next) / 2);
      skipped = 0;
    }
    rank = next;
  }
  return { values: new Float64Array(kept), below: new Float64Array(below), upTo: new Float64Array(upTo) };
}

export function marginalRank({ values, below, upTo }: Marginal, value: number): number {
  const at = countBelow(values, value);
  if (at === values.length) return 1;
  if (values[at] === value) return upTo[at];
  if (at === 0) return 0;
  return upTo[at - 1] + ((below[at] - upTo[at - 1]) * (value - values[at - 1])) / (values[at] - values[at - 1]);
}

export function marginalQuantile({ values, below, upTo }: Marginal, rank: number): number {
  const at = Math.min(countBelow(upTo, rank), values.length - 1);
  if (at === 0 || rank >= below[at]) return values[at];
  return values[at - 1] + ((values[at] - values[at - 1]) * (rank - upTo[at - 1])) / (below[at] - upTo[at - 1]);
}

export function takeClasses(classes: Uint16Array, indices: Int32Array): Uint16Array {
  const taken = new Uint16Array(indices.length);
  for (let i = 0; i < taken.length; i++) taken[i] = classes[indices[i]];
  return taken;
}

/** Groups the values into about `wanted` bins, narrower in the tails, with a spike alone in its bin and none across a gap. */
export function binValues(
  { values, shares, indices }: Tally,
  wanted: number,
): { edges: Float64Array; classes: Uint16Array } {
  const edges = [0];
  const bins = new Uint16Array(shares.length);
  let rank = 0;
  for (let i = 0; i < shares.length; i++) {
    const width = shares.length <= wanted ? 0 : (Math.PI * Math.sqrt(rank * (1 - rank) + 1e-3)) / wanted;
    const filled = rank - edges[edges.length - 1];
    if (filled > 0 && rank < 1 - 1e-12 && (filled + shares[i] > width || followsGap(values, i))) edges.push(rank);
    bins[i] = edges.length - 1;
    rank = Math.min(1, rank + shares[i]);
  }
  return { edges: new Float64Array([...edges, 1]), classes: takeClasses(bins, indices) };
}
