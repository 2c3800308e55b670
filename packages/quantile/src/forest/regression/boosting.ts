// Grows trees on what lines and tables leave: steps and interactions. Each half of the folds judges the other's trees,
// and growing stops when they no longer help there.
import { createRandom, deriveSeed } from "@fair/core";
import { checkpoint, countBelow } from "@fair/core/internal";
import type { Settings } from "../options.js";
import { type Sample, sequence, sum } from "../sample.js";
import { cutPoints } from "../search.js";
import type { Contrast } from "./design.js";
import type { Grove } from "./grove.js";
import { factorIn } from "./table.js";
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
  const counts = new Int32Array(levels);
  for (const code of values) if (code >= 0) counts[code]++;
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

/** The trees of one half, with what they leave of every row. */
class Half {
  readonly #rows: Int32Array;
  readonly #others: Int32Array;
  readonly #residuals: Float64Array;
  readonly #weights: Float64Array;
  readonly #places: Int32Array;
  readonly #prior: number;
  readonly #sums: Float64Array;

  constructor({ folds }: Sample, parity: number, { residuals, weights }: Working, prior: number, depth: number) {
    this.#rows = sequence(folds.length).filter((row) => folds[row] % 2 === parity);
    this.#others = sequence(folds.length).filter((row) => folds[row] % 2 !== parity);
    this.#residuals = residuals.slice();
    this.#weights = weights;
    this.#places = new Int32Array(folds.length);
    this.#prior = prior;
    this.#sums = new Float64Array(BINS << depth);
  }

  /** The best question about one parent for all `nodes` at once, and the sum of squares that it explains. */
  #scan({ bins, points, areLevels }: Binned, nodes: number): [question: number, explained: number] {
    const rows = this.#rows;
    const places = this.#places;
    const weights = this.#weights;
    const residuals = this.#residuals;
    const prior = this.#prior;
    const size = points.length + 1;
    const sums = this.#sums.fill(0, 0, 2 * nodes * size);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const at = 2 * (places[row] * size + bins[row]);
      sums[at] += weights[row];
      sums[at + 1] += weights[row] * residuals[row];
    }
    const explained = new Float64Array(size);
    for (let first = 0; first < 2 * nodes * size; first += 2 * size) {
      let [weight, total, yesWeight, yesTotal] = [0, 0, 0, 0];
      for (let at = first; at < first + 2 * size; at += 2) {
        weight += sums[at];
        total += sums[at + 1];
      }
      for (let bin = size - 1; bin > 0; bin--) {
        yesWeight = (areLevels ? 0 : yesWeight) + sums[first + 2 * bin];
        yesTotal = (areLevels ? 0 : yesTotal) + sums[first + 2 * bin + 1];
        const noTotal = total - yesTotal;
        explained[bin - 1] +=
          (yesTotal * yesTotal) / (yesWeight + prior) + (noTotal * noTotal) / (weight - yesWeight + prior);
      }
    }
    const best = explained.reduce((leader, value, k) => (value > explained[leader] ? k : leader), 0);
    return [best, explained[best]];
  }

  #split({ bins, areLevels }: Binned, question: number): void {
    const places = this.#places;
    const last = areLevels ? question + 1 : BINS;
    for (let row = 0; row < places.length; row++) {
      places[row] = 2 * places[row] + (Number(bins[row] > question) & Number(bins[row] <= last));
    }
  }

  /** Adds a tree to `grown`, and returns what it gains on the other half's rows. */
  grow(parents: readonly Binned[], draw: () => Iterable<number>, depth: number, grown: Grown): number {
    const [places, weights, residuals] = [this.#places.fill(0), this.#weights, this.#residuals];
    for (let level = 0; level < depth; level++) {
      const [[column, question]] = Array.from(draw(), (parent) => [
        parent,
        ...this.#scan(parents[parent], 1 << level),
      ]).sort((a, b) => b[2] - a[2]);
      const { points, areLevels } = parents[column];
      grown.columns.push(column);
      grown.lows.push(points[question] - (areLevels ? 0.5 : 0));
      grown.highs.push(areLevels ? points[question] : Number.MAX_VALUE);
      this.#split(parents[column], question);
    }
    const [masses, totals] = [new Float64Array(1 << depth).fill(this.#prior), new Float64Array(1 << depth)];
    for (const row of this.#rows) {
      masses[places[row]] += weights[row];
      totals[places[row]] += weights[row] * residuals[row];
    }
    const leaves = totals.map((total, leaf) => (RATE * total) / masses[leaf]);
    grown.leaves.push(...leaves);
    let gain = 0;
    for (const row of this.#others)
      gain += weights[row] * leaves[places[row]] * (residuals[row] - leaves[places[row]] / 2);
    for (let row = 0; row < places.length; row++) residuals[row] -= leaves[places[row]];
    return gain;
  }
}

type Grown = Record<"columns" | "lows" | "highs" | "leaves", number[]>;

/** The same problem for a part that counts `factorIn` times in each row. */
function forContrast({ strata }: Sample, { residuals, weights }: Working, contrast: Contrast): Working {
  const factors = Float64Array.from(strata, (stratum) => factorIn(contrast, stratum));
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
  const halves = [0, 1].map((parity) => new Half(sample, parity, working, prior, depth));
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
    for (const half of halves) gain += half.grow(parents, draw, depth, grown);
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
