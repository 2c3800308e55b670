import type { Sample } from "../sample.js";
import { clamp } from "../search.js";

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

/**
 * Each stratum's weight for the trees' histograms against the shared model's. It minimizes the ranked probability
 * score of out-of-sample answers (Brier's, for unordered classes), less a margin for doubt: the shared model's
 * errors cancel between groups, and the trees' do not.
 */
export function blendWeights(
  { count, strata, strataCount, weights }: Sample,
  classes: Uint16Array,
  ordered: boolean,
  trees: Float64Array,
  shared: Float64Array,
): Float64Array {
  const size = trees.length / count;
  const all: Slope = { cross: 0, square: 1e-300, noise: 1e-300 };
  const own = Array.from({ length: strataCount }, () => ({ ...all }));
  const carry = Number(ordered);
  for (let i = 0; i < count; i++) {
    let [offered, wanted, cross, square] = [0, 0, 0, 0];
    for (let c = 0, at = i * size; c < size; c++, at++) {
      offered = carry * offered + trees[at] - shared[at];
      wanted = carry * wanted + Number(c === classes[i]) - shared[at];
      cross += weights[i] * offered * wanted;
      square += weights[i] * offered * offered;
    }
    for (const slope of [all, own[strata[i]]]) {
      slope.cross += cross;
      slope.square += square;
      slope.noise += cross * cross;
    }
  }
  const overall = all.cross > 0 ? (all.cross / all.square) * Math.max(0, 1 - (4 * all.noise) / (all.cross * all.cross)) : 0;
  return Float64Array.from(own, ({ cross, square, noise }) => {
    // A stratum departs from the overall weight only as far as its own rows insist.
    const excess = cross - Math.min(overall, 1) * square;
    const departure = excess === 0 ? 0 : (excess / square) * Math.max(0, 1 - (4 * noise) / (excess * excess));
    return clamp(Math.min(overall, 1) + departure, 0, 0.98);
  });
}

/** Overwrites the trees' histograms with the blend. */
export function blend(trees: Float64Array, shared: Float64Array, weights: Float64Array, strata: Int32Array): Float64Array {
  const size = (trees.length / strata.length) | 0;
  for (let i = 0; i < strata.length; i++) {
    const weight = weights[strata[i]];
    for (let at = i * size; at < (i + 1) * size; at++) trees[at] = weight * trees[at] + (1 - weight) * shared[at];
  }
  return trees;
}
