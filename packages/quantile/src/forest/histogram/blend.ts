import type { Sample } from "../sample.js";
import { clamp } from "../search.js";
import type { HistogramReader } from "./reader.js";

/** Blends are judged on at most this many rows, and on fewer when their histograms are long. */
export function rowsToJudge(classCount: number): number {
  return clamp(Math.floor(1e6 / classCount), 200, 5000);
}

/** The sums of a regression through the origin, with the variance of its score. */
interface Slope {
  cross: number;
  square: number;
  noise: number;
}

/** What the trees offer beyond the shared model, against what one row wants. */
function compare(trees: Float64Array, shared: Float64Array, seen: number, weight: number): Omit<Slope, "noise"> {
  let cross = 0;
  let square = 0;
  for (let c = 0; c < trees.length; c++) {
    const offered = trees[c] - shared[c];
    const wanted = Number(c === seen) - shared[c];
    cross += offered * wanted;
    square += offered * offered;
  }
  return { cross: weight * cross, square: weight * square };
}

/**
 * Each stratum's weight for the trees' histograms against the shared model's. It minimizes Brier's score of
 * out-of-sample answers, less a margin for doubt: the shared model's
 * errors cancel between groups, and the trees' do not.
 */
export function blendWeights(
  { count, strata, strataCount, weights, y }: Sample,
  classCount: number,
  readTrees: HistogramReader,
  readShared: HistogramReader,
): Float64Array {
  const trees = new Float64Array(classCount);
  const shared = new Float64Array(classCount);
  const all: Slope = { cross: 0, square: 1e-300, noise: 1e-300 };
  const own = Array.from({ length: strataCount }, () => ({ ...all }));
  for (let i = 0; i < count; i++) {
    readTrees(i, trees);
    readShared(i, shared);
    const { cross, square } = compare(trees, shared, y[i], weights[i]);
    for (const slope of [all, own[strata[i]]]) {
      slope.cross += cross;
      slope.square += square;
      slope.noise += cross * cross;
    }
  }
  const overall =
    all.cross > 0 ? (all.cross / all.square) * Math.max(0, 1 - (4 * all.noise) / (all.cross * all.cross)) : 0;
  return Float64Array.from(own, ({ cross, square, noise }) => {
    // A stratum departs from the overall weight only as far as its own rows insist.
    const excess = cross - Math.min(overall, 1) * square;
    const departure = excess === 0 ? 0 : (excess / square) * Math.max(0, 1 - (4 * noise) / (excess * excess));
    return clamp(Math.min(overall, 1) + departure, 0, 0.98);
  });
}

/** `weights` holds each stratum's weight for the trees. */
export function readBlend(
  readTrees: HistogramReader,
  readShared: HistogramReader,
  weights: Float64Array,
  strata: Int32Array,
  size: number,
): HistogramReader {
  const trees = new Float64Array(size);
  return (row, histogram) => {
    readShared(row, histogram);
    const weight = weights[strata[row]];
    if (weight === 0) return;
    readTrees(row, trees);
    for (let c = 0; c < histogram.length; c++) histogram[c] += weight * (trees[c] - histogram[c]);
  };
}
