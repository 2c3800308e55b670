// The smooth model's chances of the target's cells, which the leaves correct.

import { runKernel, strideOf } from "../../kernels/kernels.js";
import { normalPairs } from "../../numeric/normal.js";
import { takeValues } from "../../take.js";
import type { Sample } from "../sample.js";
import type { Factors } from "../trees/factors.js";
import type { Grown } from "../trees/grow.js";
import type { Expected } from "../trees/ratios.js";
import type { LatentFit } from "./latent.js";
import { LEAST_CURVATURE, type Scores } from "./scores.js";
import type { Target } from "./target.js";

/** With each cell's part of the row's mean normal score. */
export interface Cells extends Expected {
  readonly pulls: Float32Array;
}

/** It writes over `earlier` ones, if given. */
export function expectCells(
  { locations, scales, shapes }: LatentFit,
  { borders, cells }: Target,
  { strata }: Sample,
  earlier?: Cells,
): Cells {
  const { rulers, noises } = shapes.shape;
  const size = borders.length + 1;
  const stride = strideOf(size);
  const { chances, pulls } = runKernel("expectCells", {
    chances: [Float32Array, strata.length * stride],
    pulls: [Float32Array, strata.length * stride],
    strata,
    locations,
    scales,
    borders: rulers.map(({ cuts }) => takeValues(cuts, borders)),
    noises,
    normal: normalPairs(),
    size,
    stride,
  });
  earlier?.chances.set(chances);
  earlier?.pulls.set(pulls);
  return earlier ?? { cells, size, chances: chances.slice(), pulls: pulls.slice(), isByRow: true };
}

/** Whether each row lies in a run of cells, less the chance of that. */
export function missesOf(
  { cells, size, chances }: Expected,
  first: number,
  last: number,
  misses: Float64Array,
): Float64Array {
  for (let row = 0, stride = strideOf(size); row < cells.length; row++) {
    let miss = Number(cells[row] >= first) * Number(cells[row] <= last);
    for (let cell = first; cell <= last; cell++) miss -= chances[row * stride + cell];
    misses[row] = miss;
  }
  return misses;
}

/** The scores of the model that has the leaves' factors too, from those of the smooth one. */
export function correctScores(
  scores: Scores,
  { size, chances, pulls }: Cells,
  { floor, units, shared, own }: Factors,
  { rows, ranges }: Grown,
  { strata, strataCount }: Sample,
  tied: number,
): Scores {
  const stride = strideOf(size);
  const { firsts, seconds } = runKernel("correctScores", {
    firsts: scores.pulls,
    seconds: scores.curvatures,
    sums: [Float32Array, chances.length],
    byCell: [Float32Array, (1 + strataCount) * stride],
    sharedStarts: shared.starts,
    sharedEntries: shared.entries,
    ownStarts: own?.starts ?? [Int32Array, shared.starts.length],
    ownEntries: own?.entries ?? [],
    ownStrata: own?.strata ?? [],
    units: units.map((unit) => unit / (rows.length / 2)),
    rows,
    ranges,
    strata,
    chances,
    pulls,
    stride,
    floor,
    untied: 1 - tied,
    LEAST_CURVATURE,
  });
  return { pulls: firsts.slice(), curvatures: seconds.slice() };
}
