// The smooth model's chances of the target's cells, which the leaves correct.
import { takeValues } from "../../features.js";
import { normalCdf, normalDensity } from "../../numeric/normal.js";
import type { Sample } from "../sample.js";
import { FactorReader, type Factors } from "../trees/factors.js";
import type { Expected } from "../trees/ratios.js";
import type { LatentFit } from "./latent.js";
import { writeScores } from "./noise.js";
import { LEAST_CURVATURE, type Scores } from "./scores.js";
import type { Target } from "./target.js";

/** Beyond any normal score that matters. */
const END = 9;

/** With each cell's part of the row's mean normal score. */
export interface Cells extends Expected {
  readonly pulls: Float64Array;
}

export function expectCells(
  { locations, scales, shapes }: LatentFit,
  { borders, cells }: Target,
  { strata }: Sample,
): Cells {
  const { rulers, noises } = shapes.shape;
  const size = borders.length + 1;
  const chances = new Float64Array(strata.length * size);
  const pulls = new Float64Array(strata.length * size);
  const hidden = rulers.map(({ cuts }) => takeValues(cuts, borders));
  const scores = new Float64Array(size).fill(END);
  for (let row = 0; row < strata.length; row++) {
    writeScores(noises[strata[row]], hidden[strata[row]], locations[row], scales[row], scores);
    for (let cell = 0, below = 0, before = 0; cell < size; cell++) {
      const score = scores[cell];
      const upTo = normalCdf(score);
      const density = normalDensity(score);
      chances[row * size + cell] = upTo - below;
      pulls[row * size + cell] = before - density;
      below = upTo;
      before = density;
    }
  }
  return { cells, size, chances, pulls, isByRow: true };
}

/** Whether each row lies in a run of cells, less the chance of that. */
export function missesOf({ cells, size, chances }: Expected, first: number, last: number): Float64Array {
  const misses = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    let miss = Number(cells[row] >= first && cells[row] <= last);
    for (let cell = first; cell <= last; cell++) miss -= chances[row * size + cell];
    misses[row] = miss;
  }
  return misses;
}

/** Turns the smooth model's scores into those of the model that has the leaves' factors too. */
export function correctScores(
  scores: Scores,
  { size, chances, pulls }: Cells,
  factors: Factors,
  unseen: Int32Array,
  { strata }: Sample,
  tied: number,
): void {
  const used = (unseen.length / strata.length) | 0;
  const own = new Float64Array(size);
  const reader = new FactorReader(factors);
  for (let row = 0; row < strata.length; row++) {
    reader.write(unseen, row * used, (row + 1) * used, strata[row], own);
    let total = 0;
    let mean = 0;
    let square = 0;
    let between = 0;
    for (let cell = 0, at = row * size; cell < size; cell++, at++) {
      const explained = chances[at] > 1e-9 ? (pulls[at] * pulls[at]) / chances[at] : 0;
      total += own[cell] * chances[at];
      mean += own[cell] * pulls[at];
      square += own[cell] * explained;
      between += explained;
    }
    mean /= total;
    scores.pulls[row] -= mean;
    // Values that are not tied also tell where in their cell they lie.
    scores.curvatures[row] = Math.max(LEAST_CURVATURE, square / total - mean * mean + (1 - tied) * (1 - between));
  }
}
