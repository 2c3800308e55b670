// Gradient-boosted trees for two classes (Friedman 2001), on histograms. The detector has its own, so that it shares
// no blind spot with the learner that made the twins. No tree is kept: held-out rows go down each one as it grows.
import { checkpoint } from "@fair/core/internal";
import type { Feature } from "./features.js";

/** With the rate below, held-out scores have stopped improving by then on the census. */
const TREES = 40;
const LEARNING_RATE = 0.2;
/** Deep enough for a broken relation among three or four columns. */
const DEPTH = 4;
/** Added to each sum of curvatures, where one row gives at most 1/4. It keeps small leaves and rare levels near 0. */
const RIDGE = 5;
/** A few rows' worth, so that no split serves single people. */
const LEAST_CURVATURE = 2;

/** Rows to learn from, and rows to score. */
export interface Halves {
  readonly learning: Int32Array;
  readonly heldOut: Int32Array;
}

export interface Task extends Halves {
  readonly features: readonly Feature[];
  /** 1 or 0, for every row. */
  readonly labels: Float64Array;
  readonly weights: Float64Array;
  /** Each row's log odds to start from. */
  readonly start: Float64Array;
  /** For each feature, the account that gets the credit for its splits and for those below them, or -1 for none. */
  readonly accounts: readonly number[];
}

export interface Boosted {
  /** The log odds of the rows of both halves. */
  readonly logOdds: Float64Array;
  /** For each account, what it added to the log odds of each held-out row. */
  readonly credits: Float64Array[];
}

interface Slopes {
  readonly gradient: Float64Array;
  readonly curvature: Float64Array;
}

interface Split {
  readonly gain: number;
  readonly feature: number;
  readonly leftBins: readonly number[];
}

function bestSplit({ features }: Task, { gradient, curvature }: Slopes, rows: Int32Array): Split | undefined {
  const worth = (pull: number, weight: number): number => (pull * pull) / (weight + RIDGE);
  const [pulls, weights] = [new Float64Array(256), new Float64Array(256)];
  let best: Split | undefined;
  for (const [feature, { bins, binCount, isOrdered }] of features.entries()) {
    pulls.fill(0, 0, binCount);
    weights.fill(0, 0, binCount);
    let [allPull, allWeight] = [0, 0];
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      pulls[bins[row]] += gradient[row];
      weights[bins[row]] += curvature[row];
    }
    const order: number[] = [];
    for (let bin = 0; bin < binCount; bin++) {
      if (weights[bin] > 0) order.push(bin);
      allPull += pulls[bin];
      allWeight += weights[bin];
    }
    if (!isOrdered) order.sort((a, b) => pulls[a] / (weights[a] + RIDGE) - pulls[b] / (weights[b] + RIDGE));
    let [pull, weight, most, cut] = [0, 0, best?.gain ?? 0, -1];
    for (let k = 0; k < order.length; k++) {
      pull += pulls[order[k]];
      weight += weights[order[k]];
      if (Math.min(weight, allWeight - weight) < LEAST_CURVATURE) continue;
      const gain = worth(pull, weight) + worth(allPull - pull, allWeight - weight) - worth(allPull, allWeight);
      if (gain > most) [most, cut] = [gain, k];
    }
    if (cut < 0) continue;
    const leftBins = isOrdered ? Array.from({ length: order[cut] + 1 }, (_, bin) => bin) : order.slice(0, cut + 1);
    best = { gain: most, feature, leftBins };
  }
  return best;
}

/** Reorders the rows so that those that go left come first, and gives both parts. */
function part(rows: Int32Array, bins: Uint8Array, goesLeft: Uint8Array): Int32Array[] {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (!goesLeft[bins[row]]) continue;
    rows[i] = rows[count];
    rows[count++] = row;
  }
  return [rows.subarray(0, count), rows.subarray(count)];
}

function addTo(values: Float64Array, rows: Int32Array, amount: number): void {
  for (let i = 0; i < rows.length; i++) values[rows[i]] += amount;
}

function addTree(task: Task, slopes: Slopes, root: Halves, { logOdds, credits }: Boosted): void {
  const grow = (node: Halves, depth: number, above: number, account: number): void => {
    let [pull, weight] = [0, 0];
    for (let i = 0; i < node.learning.length; i++) {
      pull += slopes.gradient[node.learning[i]];
      weight += slopes.curvature[node.learning[i]];
    }
    const value = (LEARNING_RATE * pull) / (weight + RIDGE);
    if (account >= 0) addTo(credits[account], node.heldOut, value - above);
    const split = depth < DEPTH ? bestSplit(task, slopes, node.learning) : undefined;
    if (!split) {
      for (const rows of [node.learning, node.heldOut]) addTo(logOdds, rows, value);
      return;
    }
    const goesLeft = new Uint8Array(256);
    for (const bin of split.leftBins) goesLeft[bin] = 1;
    const { bins } = task.features[split.feature];
    const [learning, heldOut] = [node.learning, node.heldOut].map((rows) => part(rows, bins, goesLeft));
    const next = task.accounts[split.feature] < 0 ? account : task.accounts[split.feature];
    for (const side of [0, 1]) grow({ learning: learning[side], heldOut: heldOut[side] }, depth + 1, value, next);
  };
  grow(root, 0, 0, -1);
}

export async function boost(task: Task, signal: AbortSignal | undefined): Promise<Boosted> {
  const { labels, weights, start, accounts } = task;
  const zeros = (): Float64Array => new Float64Array(labels.length);
  const result = { logOdds: start.slice(), credits: Array.from({ length: 1 + Math.max(-1, ...accounts) }, zeros) };
  const slopes = { gradient: zeros(), curvature: zeros() };
  const root = { learning: task.learning.slice(), heldOut: task.heldOut.slice() };
  for (let tree = 0; tree < TREES; tree++) {
    await checkpoint(signal);
    for (const row of root.learning) {
      const chance = 1 / (1 + Math.exp(-result.logOdds[row]));
      slopes.gradient[row] = weights[row] * (labels[row] - chance);
      slopes.curvature[row] = weights[row] * chance * (1 - chance);
    }
    addTree(task, slopes, root, result);
  }
  return result;
}
