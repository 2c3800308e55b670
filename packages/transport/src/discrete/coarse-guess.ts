// The prices that solve a sample of the problem are close to those of the whole, so they show which arcs to try first.
// A poor guess costs time, never accuracy.
import type { CostedWeights } from "./problem.js";

const STRIDE = 3;
const FEWEST_POINTS = 100;
/** How many arcs each source and each target nominates. */
const NOMINEES = 8;

const strideOf = (weights: Float64Array): number => (weights.length < FEWEST_POINTS ? 1 : STRIDE);

/** Every third point of each side that has many, or nothing if neither has. */
export function coarsen({ supply, demand, costs }: CostedWeights): CostedWeights | undefined {
  const [rowStride, columnStride] = [strideOf(supply), strideOf(demand)];
  if (rowStride === 1 && columnStride === 1) return undefined;
  const rows = supply.filter((_, i) => i % rowStride === 0);
  const columns = demand.filter((_, j) => j % columnStride === 0);
  const sampled = new Float64Array(rows.length * columns.length);
  for (let i = 0, place = 0; i < supply.length; i += rowStride) {
    for (let j = 0; j < demand.length; j += columnStride) sampled[place++] = costs[i * demand.length + j];
  }
  return { supply: rows, demand: columns, costs: sampled };
}

/** For each of some nodes, its few arcs of least value. */
class Nominations {
  /** Places in the cost matrix: `NOMINEES` per node, the best first. */
  readonly places: Int32Array;
  readonly values: Float64Array;
  /** The value that an arc must beat to be nominated by each node. */
  readonly bars: Float64Array;

  constructor(nodes: number) {
    this.places = new Int32Array(nodes * NOMINEES);
    this.values = new Float64Array(nodes * NOMINEES).fill(Number.POSITIVE_INFINITY);
    this.bars = this.values.slice(0, nodes);
  }

  add(node: number, place: number, value: number): void {
    const { places, values } = this;
    const first = node * NOMINEES;
    let slot = first + NOMINEES - 1;
    for (; slot > first && values[slot - 1] > value; slot--) {
      values[slot] = values[slot - 1];
      places[slot] = places[slot - 1];
    }
    values[slot] = value;
    places[slot] = place;
    this.bars[node] = values[first + NOMINEES - 1];
  }
}

function lowerPrices(prices: Float64Array, row: Float64Array, potential: number): void {
  for (let j = 0; j < prices.length; j++) if (row[j] + potential < prices[j]) prices[j] = row[j] + potential;
}

function nominateRow(nominations: Nominations, costs: Float64Array, source: number, prices: Float64Array): void {
  const { bars } = nominations;
  const start = source * prices.length;
  const sources = bars.length - prices.length;
  for (let j = 0; j < prices.length; j++) {
    const value = costs[start + j] - prices[j];
    if (value < bars[source]) nominations.add(source, start + j, value);
  }
  const least = nominations.values[source * NOMINEES];
  for (let k = 0; k < NOMINEES; k++) nominations.values[source * NOMINEES + k] -= least;
  for (let j = 0; j < prices.length; j++) {
    const value = costs[start + j] - prices[j] - least;
    if (value < bars[sources + j]) nominations.add(sources + j, start + j, value);
  }
}

/** Places in the cost matrix of the arcs that look best, the best first, given the potentials that solve the coarse problem. */
export function guessArcs({ supply, demand, costs }: CostedWeights, coarsePotential: Float64Array): Int32Array {
  const nodes = supply.length + demand.length;
  const prices = new Float64Array(demand.length).fill(Number.POSITIVE_INFINITY);
  for (let i = 0; i < supply.length; i += strideOf(supply)) {
    lowerPrices(prices, costs.subarray(i * demand.length), coarsePotential[i / strideOf(supply)]);
  }
  const nominations = new Nominations(nodes);
  for (let i = 0; i < supply.length; i++) nominateRow(nominations, costs, i, prices);
  const { places, values } = nominations;
  const slots = places.map((_, slot) => slot).filter((slot) => values[slot] < Number.POSITIVE_INFINITY);
  return slots.sort((a, b) => values[a] - values[b]).map((slot) => places[slot]);
}
