// Grows trees on what lines and tables leave: steps and interactions. Each half of the folds judges the other's trees,
// and growing stops when they no longer help there.
import { createRandom, deriveSeed } from "@fair/core";
import { checkpoint, countBelow } from "@fair/core/internal";
import type { Settings } from "../options.js";
import type { Sample } from "../sample.js";
import { cutPoints } from "../search.js";
import { sequence, sum } from "../vectors.js";
import { BINS, type Binned, type Grown, Half } from "./boosting-half.js";
import type { Grove } from "./grove.js";
import { countLevels } from "./inputs.js";
import { FEWEST_ROWS } from "./support.js";
import { type Contrast, factorIn } from "./table.js";
import type { Working } from "./table-fit.js";

/** Shared trees may join this many parents. A difference between strata gets fewer, since it has fewer rows. */
const DEPTH = { shared: 4, contrast: 2 };
const MOST_TREES = 100;
/** A leaf is shrunk as if this many rows at 0 had joined it. */
const LEAF_ROWS = 40;
/** Growing stops after this many trees that do not help. */
const PATIENCE = 3;
/** The held-out gain in log likelihood that trees must bring. Chance seldom gives 2. */
const LEAST_GAIN = 4;

function commonestLevels(values: Float64Array, levels: number): Float64Array {
  const counts = countLevels(values, levels);
  const ranked = sequence(levels).sort((a, b) => counts[b] - counts[a] || a - b);
  return Float64Array.from(ranked.subarray(0, BINS - 1)).sort();
}

function binColumn(values: Float64Array, points: Float64Array, areLevels: boolean): Uint8Array {
  const bins = new Uint8Array(values.length);
  for (let row = 0; row < bins.length; row++) {
    const below = countBelow(points, values[row]);
    bins[row] = areLevels ? Number(points[below] === values[row]) * (below + 1) : below;
  }
  return bins;
}

export function binParents({ columns }: Sample): Binned[] {
  return columns.map(({ kind, levels, values }) => {
    const areLevels = kind === "nominal" && levels !== undefined;
    const points = areLevels ? commonestLevels(values, levels.length) : cutPoints(values, BINS);
    return { bins: binColumn(values, points, areLevels), points, areLevels };
  });
}

/** The same problem for a part that counts `factorIn` times in each row. */
function forContrast({ strata }: Sample, { residuals, weights }: Working, contrast: Contrast): Working {
  const factors = new Float64Array(strata).map((stratum) => factorIn(contrast, stratum));
  return {
    residuals: residuals.map((residual, row) => (factors[row] === 0 ? 0 : residual / factors[row])),
    weights: weights.map((weight, row) => weight * factors[row] * factors[row]),
  };
}

/** Trees for out-of-sample residuals, or undefined if they do not help. */
export async function growGrove(
  sample: Sample,
  parents: readonly Binned[],
  whole: Working,
  contrast: Contrast | undefined,
  settings: Settings,
): Promise<Grove | undefined> {
  const useful = sequence(parents.length).filter((parent) => parents[parent].points.length > 0);
  if (useful.length === 0) return undefined;
  const working = contrast ? forContrast(sample, whole, contrast) : whole;
  const depth = Math.min(settings.maxDepth ?? DEPTH.shared, contrast ? DEPTH.contrast : DEPTH.shared);
  const prior = ((settings.leafSize ?? LEAF_ROWS) * sum(working.weights)) / sample.count + Number.EPSILON;
  const halves = [0, 1].map((parity) => new Half(sample, parents, parity, working, prior));
  const random = createRandom(deriveSeed(settings.seed, "boosting"));
  const draw = (): Int32Array => {
    if (settings.featuresPerSplit === undefined) return useful;
    const keys = parents.map(() => random.uniform());
    return useful.toSorted((a, b) => keys[a] - keys[b]).subarray(0, settings.featuresPerSplit);
  };
  const grown: Grown = { columns: [], lows: [], highs: [], leaves: [] };
  let [gain, best, kept] = [0, 0, 0];
  for (let trees = 2; trees <= Math.min(settings.trees ?? MOST_TREES, kept + 2 * PATIENCE); trees += 2) {
    await checkpoint(settings.signal);
    for (const half of halves) gain += half.grow(draw, depth, contrast ? FEWEST_ROWS : 0, grown);
    if (gain > best) [best, kept] = [gain, trees];
  }
  if (!(best > LEAST_GAIN)) return undefined;
  return {
    ...(contrast && { contrast }),
    depth,
    columns: Int32Array.from(grown.columns.slice(0, kept * depth)),
    lows: Float64Array.from(grown.lows.slice(0, kept * depth)),
    highs: Float64Array.from(grown.highs.slice(0, kept * depth)),
    leaves: Float32Array.from(grown.leaves.slice(0, kept << depth)),
  };
}
