// Each row's chance of each stratum, by iterative proportional fitting: a multinomial logit with a factor for each bin
// of a parent. It is fitted to balance the rows at hand and not to predict others, and is never saved.
import { binColumn } from "./binning.js";
import { asSquare, belief, evidenceOf } from "./evidence.js";
import type { Parent } from "./parents.js";
import type { Sample } from "./sample.js";
import { sum, sumByCode } from "./vectors.js";

/** Rows in bins, within each of which the strata are to be balanced. */
interface Partition {
  readonly bins: Int32Array;
  readonly size: number;
  /** The share that its prior has of the strength that would predict best. An imbalance that stays is a bias. */
  readonly restraint: number;
}

/** A number is cut into this many bins. Curves follow it within them, so it need not be balanced exactly. */
const NUMBERS = { bins: 10, restraint: 0.25 };
/** The shared model knows little of a level that few have, so levels are balanced all but exactly, as by fixed effects. */
const LEVELS = { restraint: 0.01 };
/** The rows that a prior is worth at least, before restraint. */
const LEAST_PRIOR = 1;
/** The cells of every two of this many most imbalanced parents are balanced too, as of department and grade. */
const CROSSED = 3;
const SWEEPS = 3;

function partitionOf(
  parent: Parent,
  { values, levels = [] }: Sample["columns"][number],
  { weights }: Sample,
): Partition {
  if (!("knots" in parent.binning)) {
    const codes = Int32Array.from({ length: levels.length + 1 }, (_, level) => level);
    return { bins: binColumn({ codes }, values).codes, size: codes.length, restraint: LEVELS.restraint };
  }
  const masses = sumByCode(parent.codes, parent.size, weights);
  const total = sum(masses);
  const merged = new Int32Array(parent.size).fill(NUMBERS.bins);
  for (let code = 0, below = 0; code < parent.size - 1; below += masses[code++]) {
    merged[code] = Math.min(NUMBERS.bins - 1, Math.floor((NUMBERS.bins * (below + masses[code] / 2)) / total));
  }
  return { bins: parent.codes.map((code) => merged[code]), size: NUMBERS.bins + 1, restraint: NUMBERS.restraint };
}

function cross(first: Partition, second: Partition): Partition {
  const cells = new Map<number, number>();
  const bins = new Int32Array(first.bins.length);
  for (let row = 0; row < bins.length; row++) {
    const cell = first.bins[row] * second.size + second.bins[row];
    if (!cells.has(cell)) cells.set(cell, cells.size);
    bins[row] = cells.get(cell) as number;
  }
  return { bins, size: cells.size, restraint: Math.max(first.restraint, second.restraint) };
}

/** For each bin and stratum, the weight that it has, and the weight that the chances give it. */
function count(
  { bins, size }: Partition,
  chances: Float64Array,
  { strata, strataCount, weights }: Sample,
): Float64Array[] {
  const seen = new Float64Array(size * strataCount);
  const due = new Float64Array(size * strataCount);
  for (let row = 0; row < bins.length; row++) {
    const at = bins[row] * strataCount;
    seen[at + strata[row]] += weights[row];
    for (let g = 0; g < strataCount; g++) due[at + g] += weights[row] * chances[row * strataCount + g];
  }
  return [seen, due];
}

function rescale({ bins }: Partition, chances: Float64Array, factors: Float64Array, strataCount: number): void {
  for (let row = 0; row < bins.length; row++) {
    const own = row * strataCount;
    const at = bins[row] * strataCount;
    let total = 0;
    for (let g = 0; g < strataCount; g++) total += chances[own + g] * factors[at + g];
    for (let g = 0; g < strataCount; g++) chances[own + g] *= factors[at + g] / total;
  }
}

/** The variance of the bins' true factors, by the method of moments, as far as it is believed. */
function imbalanceOf(seen: Float64Array, due: Float64Array, strataCount: number, fitted: number): number {
  let pearson = 0;
  let freedom = 0;
  let mass = 0;
  for (let from = 0; from < seen.length; from += strataCount) {
    let total = 0;
    for (let at = from; at < from + strataCount; at++) total += due[at];
    for (let at = from; at < from + strataCount && total > 0; at++) {
      // One more row in each cell keeps the nearly empty ones from deciding.
      const reach = (due[at] * (1 - due[at] / total)) / (due[at] + 1);
      pearson += ((seen[at] - due[at]) * (seen[at] - due[at])) / (due[at] + 1);
      freedom += reach;
      mass += reach * due[at];
    }
  }
  freedom = Math.max(freedom - fitted * (strataCount - 1), freedom / 2);
  return (belief(evidenceOf(asSquare(pearson, freedom))) * Math.max(0, pearson - freedom)) / mass || 0;
}

/** Row i's chance of stratum g, at `i * strataCount + g`. */
export function fitChances(parents: readonly Parent[], sample: Sample, shares: Float64Array): Float64Array {
  const { strataCount } = sample;
  const chances = new Float64Array(sample.count * strataCount);
  for (let at = 0; at < chances.length; at++) chances[at] = shares[at % strataCount];
  const kept: { partition: Partition; imbalance: number; prior: number; factors: Float64Array }[] = [];
  const step = ({ partition, prior, factors }: (typeof kept)[number], [seen, due]: Float64Array[]): void => {
    const steps = factors.map((factor, at) => (seen[at] + prior) / (due[at] + prior * factor));
    for (let at = 0; at < steps.length; at++) factors[at] *= steps[at];
    rescale(partition, chances, steps, strataCount);
  };
  const offer = (partition: Partition, fitted: number): void => {
    const counts = count(partition, chances, sample);
    const imbalance = imbalanceOf(counts[0], counts[1], strataCount, fitted);
    if (imbalance === 0) return;
    const prior = partition.restraint * (LEAST_PRIOR + 1 / imbalance);
    kept.push({ partition, imbalance, prior, factors: counts[0].map(() => 1) });
    step(kept[kept.length - 1], counts);
  };
  const sweep = (): void => {
    for (const one of kept) step(one, count(one.partition, chances, sample));
  };
  for (const [j, parent] of parents.entries()) offer(partitionOf(parent, sample.columns[j], sample), 1);
  sweep();
  const most = kept.toSorted((a, b) => b.imbalance - a.imbalance).slice(0, CROSSED);
  for (const [k, { partition }] of most.entries()) {
    for (const { partition: other } of most.slice(0, k))
      offer(cross(partition, other), (partition.size + other.size) / 2);
  }
  for (let turn = 2; turn < SWEEPS; turn++) sweep();
  return chances;
}
