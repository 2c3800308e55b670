import { log } from "../../portable-math.js";
import type { Sample } from "../sample.js";
import { clamp } from "../search.js";
import type { HistogramReader } from "./reader.js";

/** The weights that are tried are whole multiples of 1 over this. The last step is left out, so no class is ruled out. */
const STEPS = 25;
/** A weight falls for as long as that loses less log likelihood than this. */
const DOUBT = 3;
/** A row's class counts as at least this share of its probability under the other model, so that no row decides alone. */
const LEAST_RATIO = 0.01;
/** Rows whose ratios of the two probabilities nearly agree are taken as one, which spares most logarithms. */
const RATIO_CELLS = 512;

/** What a weight adds to the log likelihood. Each cell has its rows' weight, and the weighted sum of their ratios. */
function meritOf(weight: number, masses: Float64Array, ratios: Float64Array): number {
  let merit = 0;
  for (let cell = 0; cell < masses.length; cell++) {
    if (masses[cell] > 0) merit += masses[cell] * log(1 + weight * (ratios[cell] / masses[cell] - 1));
  }
  return merit;
}

/** Blends are judged on at most this many rows, and on fewer when their histograms are long. */
export function rowsToJudge(classCount: number): number {
  return clamp(Math.floor(1e6 / classCount), 200, 5000);
}

/**
 * The weight for the trees' histograms against a smoother model's: the least that the classes in the sample's target
 * allow, out of sample. The smoother model's errors cancel between strata, and those of trees by stratum do not.
 */
export function blendWeight(
  sample: Sample,
  classCount: number,
  readTrees: HistogramReader,
  readSmooth: HistogramReader,
): number {
  const { count, weights, y } = sample;
  const [trees, smooth] = [new Float64Array(classCount), new Float64Array(classCount)];
  const [masses, ratios] = [new Float64Array(RATIO_CELLS), new Float64Array(RATIO_CELLS)];
  for (let row = 0; row < count; row++) {
    readTrees(row, trees);
    readSmooth(row, smooth);
    const ratio = clamp(trees[y[row]] / smooth[y[row]] || 1, LEAST_RATIO, 1 / LEAST_RATIO);
    const cell = Math.floor((RATIO_CELLS * ratio) / (1 + ratio));
    masses[cell] += weights[row];
    ratios[cell] += weights[row] * ratio;
  }
  const merits = Array.from({ length: STEPS }, (_, step) => meritOf(step / STEPS, masses, ratios));
  const best = Math.max(...merits);
  return merits.findIndex((merit) => merit >= best - DOUBT) / STEPS;
}

/**
 * Likelihood counts the noise of trees against them as much as the bias of a smooth model. But noise only sends a twin
 * to another value that people have, while bias makes twins recognizable. So trees by stratum get this many times their
 * due. Categories lean less: their shared model is a forest too, and noise changes a category that could have stayed.
 */
const LEAN = { ordered: 4, nominal: 1.5 };

export function leanToTrees(weight: number, kind: keyof typeof LEAN): number {
  return Math.min(LEAN[kind] * weight, 1 - 1 / STEPS);
}

function moveTowards(shares: Float64Array, others: Float64Array, weight: number): void {
  for (let c = 0; c < shares.length; c++) shares[c] += weight * (others[c] - shares[c]);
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
    moveTowards(histogram, trees, weight);
  };
}
