// Exact optimal transport by the primal network simplex method.
import type { Warning } from "@fair/core";
import { plural } from "@fair/core/internal";
import { sharesOf, sumOf } from "../points.js";
import { coarsen, guessArcs } from "./coarse-guess.js";
import { pacer } from "./pacer.js";
import {
  type CostedWeights,
  largestCost,
  type PlanRow,
  type Problem,
  type Solution,
  type Solver,
  type Watchers,
} from "./problem.js";
import { Shortlist } from "./shortlist.js";
import { SpanningTree } from "./spanning-tree.js";

const MOST_UNITS = 2 ** 52;
/** Gains below this share of the largest potential are rounding, and pivots on them might never end. */
const TOLERANCE = 1e-13;

/** Whole numbers in the weights' proportions that sum to `MOST_UNITS`, none of them 0. */
function roundToUnits(weights: Float64Array): Float64Array {
  const units = sharesOf(weights).map((share) => Math.max(1, Math.round(share * MOST_UNITS)));
  const largest = units.reduce((best, value, i) => (value > units[best] ? i : best), 0);
  units[largest] += MOST_UNITS - sumOf(units);
  return units;
}

/** Both sides as whole numbers with one total, so that flows are exact and no mass is lost to rounding. */
function wholeMasses({ supply, demand }: CostedWeights): [Float64Array, Float64Array] {
  const asCounts = (weights: Float64Array): Float64Array =>
    weights.every((weight) => weight === weights[0]) ? weights.map(() => 1) : weights;
  const [sent, received] = [asCounts(supply), asCounts(demand)];
  const [sentTotal, receivedTotal] = [sumOf(sent), sumOf(received)];
  if (sent.every(Number.isInteger) && received.every(Number.isInteger) && sentTotal * receivedTotal <= MOST_UNITS) {
    return [sent.map((count) => count * receivedTotal), received.map((count) => count * sentTotal)];
  }
  return [roundToUnits(supply), roundToUnits(demand)];
}

/** The flows out of each source. Mass that still goes through the root, after an early stop, is paired off in order. */
function readPlan({ sources, root, parent, flow }: SpanningTree, total: number): PlanRow[] {
  const rows = Array.from({ length: sources }, () => new Map<number, number>());
  const send = (source: number, target: number, amount: number): void => {
    if (amount > 0) rows[source].set(target - sources, (rows[source].get(target - sources) ?? 0) + amount);
  };
  const unplaced = flow.map((amount, node) => (parent[node] === root ? amount : 0));
  for (let node = 0; node < root; node++) {
    if (parent[node] !== root) send(Math.min(node, parent[node]), Math.max(node, parent[node]), flow[node]);
  }
  for (let source = 0, target = sources; source < sources && target < root; ) {
    const amount = Math.min(unplaced[source], unplaced[target]);
    send(source, target, amount);
    unplaced[source] -= amount;
    unplaced[target] -= amount;
    if (unplaced[source] === 0) source++;
    else target++;
  }
  return rows.map((row) => {
    const targets = Int32Array.from(row.keys()).sort();
    return { targets, masses: Float64Array.from(targets, (target) => (row.get(target) ?? 0) / total) };
  });
}

function stoppedEarly(pivots: number): Warning {
  const message = `Exact transport stopped at its limit of ${plural(pivots, "iteration")}. The plan moves all the mass, but not at the least cost. Raise "maxIterations".`;
  return { code: "not-converged", message };
}

/** The method's settings. */
export interface SimplexOptions extends Watchers {
  readonly maxIterations?: number;
}

interface Search {
  readonly tree: SpanningTree;
  readonly total: number;
  readonly converged: boolean;
  readonly iterations: number;
}

/** Prices the list until it is spent and then half the matrix, twice. Gives the number of sources with no gain. */
async function sweep(shortlist: Shortlist, tree: SpanningTree, pause: () => Promise<void>): Promise<number> {
  const halfway = Math.ceil(tree.sources / 2);
  let settled = 0;
  for (let start = 0; start < tree.sources; start += halfway) {
    const bar = -TOLERANCE * tree.refreshPotentials();
    while (shortlist.priceList(bar)) await pause();
    for (let source = start; source < Math.min(start + halfway, tree.sources); source++) {
      if (shortlist.priceRow(source, bar)) await pause();
      else settled++;
    }
  }
  return settled;
}

async function search(problem: CostedWeights, { maxIterations, onProgress, signal }: SimplexOptions): Promise<Search> {
  const pause = pacer(signal);
  const coarse = coarsen(problem);
  const guide = coarse && (await search(coarse, { signal }));
  const guesses = guide ? guessArcs(problem, guide.tree.potential) : new Int32Array();
  const [supply, demand] = wholeMasses(problem);
  const tree = new SpanningTree(supply, demand, 2 * largestCost(problem) || 1);
  const limit = maxIterations ?? 100_000 + 2000 * tree.root;
  const shortlist = new Shortlist(problem, tree, guesses, limit);
  shortlist.fillGreedily();
  for (let done = 0; ; ) {
    const before = shortlist.pivots;
    const settled = await sweep(shortlist, tree, pause);
    done = Math.max(done, settled);
    onProgress?.({ stage: "Solving the exact transport", done, total: tree.sources });
    // Only a sweep that left the tree alone has priced every arc at the same potentials.
    if (shortlist.pivots > before) continue;
    return { tree, total: sumOf(supply), converged: settled === tree.sources, iterations: before };
  }
}

export function networkSimplex(options: SimplexOptions): Solver {
  const solve = async (problem: Problem): Promise<Solution> => {
    const { tree, total, converged, iterations } = await search(problem, options);
    const rows = readPlan(tree, total);
    const warnings = converged ? [] : [stoppedEarly(iterations)];
    return { row: (source) => rows[source], converged, iterations, regularization: 0, warnings };
  };
  return { name: "Exact transport", mostPairs: 100_000_000, solve };
}
