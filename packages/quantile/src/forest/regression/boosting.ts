// Grows trees on what lines and tables leave: steps and interactions. Each half of the folds judges the other's trees,
// and growing stops when they no longer help there.
import { createRandom, deriveSeed } from "@fair/core";
import { checkpoint, countBelow } from "@fair/core/internal";
import { layOut, runKernel } from "../../kernels/kernels.js";
import type { Settings } from "../options.js";
import { type Sample, sequence, sortByKey, sum } from "../sample.js";
import { cutPoints } from "../search.js";
import type { Grove } from "./grove.js";
import { countLevels } from "./inputs.js";
import { FEWEST_ROWS } from "./support.js";
import { type Contrast, factorIn } from "./table.js";
import type { Working } from "./table-fit.js";

/** A question chooses among this many thresholds, or among the commonest levels. */
const BINS = 64;
/** Shared trees may join this many parents. A difference between strata gets fewer, since it has fewer rows. */
const DEPTH = { shared: 4, contrast: 2 };
/** The share of its leaves' means that a tree adds. Little is left by now, so few trees with long steps do. */
const RATE = 0.35;
const MOST_TREES = 100;
/** A leaf is shrunk as if this many rows at 0 had joined it. */
const LEAF_ROWS = 40;
/** Growing stops after this many trees that do not help. */
const PATIENCE = 3;
/** The held-out gain in log likelihood that trees must bring. Chance seldom gives 2. */
const LEAST_GAIN = 4;

/** One parent in bins. Bin 0 has the rows that answer no to every question, such as missing ones. */
interface Binned {
  readonly bins: Uint8Array;
  /** Question k is answered with yes by bin k + 1 and, unless these are levels, by all later bins. */
  readonly points: Float64Array;
  readonly areLevels: boolean;
}

function commonestLevels(values: Float64Array, levels: number): Float64Array {
  const counts = countLevels(values, levels);
  const ranked = sequence(levels).sort((a, b) => counts[b] - counts[a] || a - b);
  return Float64Array.from(ranked.subarray(0, BINS - 1)).sort();
}

export function binParents({ columns }: Sample): Binned[] {
  return columns.map(({ kind, levels, values }) => {
    const areLevels = kind === "nominal" && levels !== undefined;
    const points = areLevels ? commonestLevels(values, levels.length) : cutPoints(values, BINS);
    const bins = new Uint8Array(values.length);
    for (let row = 0; row < bins.length; row++) {
      const below = countBelow(points, values[row]);
      bins[row] = areLevels ? Number(points[below] === values[row]) * (below + 1) : below;
    }
    return { bins, points, areLevels };
  });
}

/** The kernel's room for one histogram, and the parents that it sums at a time. */
const HISTOGRAM = { numbers: 2 * 68, parents: 4 };

/** Some rows' bins, row after row. */
function takeBins(parents: readonly Binned[], rows: Int32Array): Uint8Array {
  const width = parents.length;
  const taken = new Uint8Array(rows.length * width);
  for (let parent = 0; parent < width; parent++) {
    const { bins } = parents[parent];
    for (let i = 0; i < rows.length; i++) taken[i * width + parent] = bins[rows[i]];
  }
  return taken;
}

/** The trees of one half, with what they leave of every row. */
class Half {
  readonly #parents: readonly Binned[];
  readonly #rows: Int32Array;
  readonly #bins: Uint8Array;
  readonly #others: Int32Array;
  readonly #residuals: Float64Array;
  readonly #weights: Float64Array;
  readonly #places: Int32Array;
  readonly #prior: number;

  constructor({ folds }: Sample, parents: readonly Binned[], parity: number, working: Working, prior: number) {
    const { order, starts } = sortByKey(
      folds.map((fold) => (fold + parity) % 2),
      2,
    );
    this.#parents = parents;
    this.#rows = order.subarray(0, starts[1]);
    this.#bins = takeBins(parents, this.#rows);
    this.#others = order.subarray(starts[1]);
    this.#residuals = working.residuals.slice();
    this.#weights = working.weights;
    this.#places = new Int32Array(folds.length);
    this.#prior = prior;
  }

  /** The best parent and question for each level in turn, from that level's choice of parents. */
  #ask(choices: readonly Int32Array[]): Int32Array {
    const [rows, weights, residuals] = [this.#rows, this.#weights, this.#residuals];
    const [depth, width, each] = [choices.length, this.#parents.length, choices[0].length];
    const { asked, pairs, bins, places, kinds, drawn, work } = layOut({
      asked: [Int32Array, 2 * depth],
      pairs: [Float64Array, 2 * rows.length],
      bins: [Uint8Array, width * rows.length],
      places: [Uint8Array, rows.length],
      kinds: [Int32Array, 2 * width],
      drawn: [Int32Array, depth * each],
      work: [Float64Array, HISTOGRAM.numbers * (1 + (HISTOGRAM.parents << (depth - 1)))],
    });
    for (let i = 0; i < rows.length; i++) {
      pairs[2 * i] = weights[rows[i]];
      pairs[2 * i + 1] = weights[rows[i]] * residuals[rows[i]];
    }
    bins.set(this.#bins);
    kinds.set(this.#parents.flatMap(({ points, areLevels }) => [points.length + 1, Number(areLevels)]));
    for (const [level, parents] of choices.entries()) drawn.set(parents, level * each);
    runKernel(
      "askQuestions",
      asked,
      depth,
      rows.length,
      pairs,
      bins,
      places,
      width,
      kinds,
      drawn,
      each,
      this.#prior,
      work,
    );
    return asked;
  }

  #split({ bins, areLevels }: Binned, question: number): void {
    const places = this.#places;
    const last = areLevels ? question + 1 : BINS;
    for (let row = 0; row < places.length; row++) {
      places[row] = 2 * places[row] + (Number(bins[row] > question) & Number(bins[row] <= last));
    }
  }

  /** Adds a tree to `grown`, and returns what it gains on the other half's rows. A leaf under `fewestRows` adds nothing. */
  grow(draw: () => Int32Array, depth: number, fewestRows: number, grown: Grown): number {
    const [places, weights, residuals] = [this.#places.fill(0), this.#weights, this.#residuals];
    const [parents, rows, others] = [this.#parents, this.#rows, this.#others];
    const asked = this.#ask(Array.from({ length: depth }, draw));
    for (let level = 0; level < depth; level++) {
      const [column, question] = asked.subarray(2 * level);
      const { points, areLevels } = parents[column];
      grown.columns.push(column);
      grown.lows.push(points[question] - (areLevels ? 0.5 : 0));
      grown.highs.push(areLevels ? points[question] : Number.MAX_VALUE);
      this.#split(parents[column], question);
    }
    const [masses, totals] = [new Float64Array(1 << depth).fill(this.#prior), new Float64Array(1 << depth)];
    const counts = new Int32Array(1 << depth);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      counts[places[row]]++;
      masses[places[row]] += weights[row];
      totals[places[row]] += weights[row] * residuals[row];
    }
    const leaves = totals.map((total, leaf) => (counts[leaf] < fewestRows ? 0 : (RATE * total) / masses[leaf]));
    grown.leaves.push(...leaves);
    let gain = 0;
    for (let i = 0; i < others.length; i++) {
      const row = others[i];
      gain += weights[row] * leaves[places[row]] * (residuals[row] - leaves[places[row]] / 2);
    }
    for (let row = 0; row < places.length; row++) residuals[row] -= leaves[places[row]];
    return gain;
  }
}

type Grown = Record<"columns" | "lows" | "highs" | "leaves", number[]>;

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
