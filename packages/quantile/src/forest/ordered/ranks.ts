// Fits the noise: ranks are counted, and the noise is bent until they are uniform (Czado, Gneiting and Held 2009).
import { countBelow } from "@fair/core/internal";
import { runKernel } from "../../kernels/kernels.js";
import { normalCdf, normalPairs, normalQuantile } from "../../numeric/normal.js";
import { exp, log } from "../../portable-math.js";
import type { Sample } from "../sample.js";
import { clamp } from "../vectors.js";
import { fromScore, NOISE_POINTS, scoreAt } from "./noise.js";
import type { Spans } from "./spans.js";

/** Ranks are counted at these normal scores. */
const GRID = { points: 129, step: 1 / 8 };
const gridScore = (point: number): number => (point - (GRID.points - 1) / 2) * GRID.step;
const gridAbove = (score: number): number =>
  clamp(Math.ceil(score / GRID.step + (GRID.points - 1) / 2), 0, GRID.points);
const GRID_LEVELS = /* @__PURE__ */ Float64Array.from({ length: GRID.points }, (_, point) =>
  normalCdf(gridScore(point)),
);

/** For each stratum, the weight at or below each score of the grid. A tied row is spread evenly over its ranks. */
export function countRanks(
  { lows, highs }: Spans,
  { strata, strataCount }: Sample,
  weights: Float64Array,
): Float64Array[] {
  const width = GRID.points + 1;
  const { offsets, slopes } = runKernel("countRanks", {
    lows,
    highs,
    strata,
    normal: normalPairs(),
    offsets: [Float64Array, strataCount * width],
    slopes: [Float64Array, strataCount * width],
    weights,
    ...GRID,
  });
  return Array.from({ length: strataCount }, (_, stratum) => {
    const counts = new Float64Array(width);
    for (let point = 0, slope = 0, offset = 0; point < width; point++) {
      slope += slopes[stratum * width + point];
      offset += offsets[stratum * width + point];
      counts[point] = Math.max(counts[point - 1] ?? 0, offset + slope * (GRID_LEVELS[point] ?? 0));
    }
    return counts;
  });
}

/** The noise stays as it was with the weight of this many rows. */
const PRIOR_ROWS = 5;
/** Beyond the data each step of the noise is this many times the last, since real tails are seldom as thin as a normal's. */
const TAIL_GROWTH = 1.1;
const LEAST_WIDTH = 1e-6;

/** The noise under which ranks with these counts would be uniform. `rows` is their effective number. */
export function recalibrate(noise: Float64Array, counts: Float64Array, rows: number): Float64Array {
  const total = counts[GRID.points];
  const found = GRID_LEVELS.map((level, point) =>
    normalQuantile(((rows * counts[point]) / total + PRIOR_ROWS * level) / (rows + PRIOR_ROWS)),
  );
  const raw = noise.map((_, point) => {
    const next = clamp(countBelow(found, scoreAt(point)), 1, GRID.points - 1);
    const part = clamp((scoreAt(point) - found[next - 1]) / (found[next] - found[next - 1]) || 0, 0, 1);
    return fromScore(noise, gridScore(next - 1 + part));
  });
  const middle = (NOISE_POINTS - 1) / 2;
  const quantiles = raw.slice();
  for (const side of [-1, 1]) {
    let width = (raw[middle + 2] - raw[middle - 2]) / 4;
    for (let point = middle + side; point >= 0 && point < NOISE_POINTS; point += side) {
      // Where few lie beyond, the tail continues as it began, and tells nothing of those few.
      const trust = clamp((rows * normalCdf(-Math.abs(scoreAt(point))) - 3) / 10, 0, 1);
      const seen = Math.max(LEAST_WIDTH, side * (raw[point] - raw[point - side]));
      width = exp(trust * log(seen) + (1 - trust) * log(Math.max(LEAST_WIDTH, TAIL_GROWTH * width)));
      quantiles[point] = quantiles[point - side] + side * width;
    }
  }
  return quantiles;
}

/** The scores between eight bands of ranks, narrower in the tails. */
const BANDS = [-1.75, -1.125, -0.5, 0, 0.5, 1.125, 1.75];

/** The share of some counts at or below each border between bands, and the share that is due there. */
export function inBands(counts: Float64Array): { seen: number[]; due: number[] } {
  return { seen: BANDS.map((score) => counts[gridAbove(score)] / counts[GRID.points]), due: BANDS.map(normalCdf) };
}
