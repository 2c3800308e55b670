// Each row's chance of each stratum, by iterative proportional fitting: a multinomial logit with a factor for each bin
// of a parent. It is fitted to balance the rows at hand and not to predict others, and is never saved.

import { runKernel } from "../kernels/kernels.js";
import { takeValues } from "../take.js";
import { asSquare, belief, evidenceOf } from "./evidence.js";
import type { Parent } from "./parents.js";
import type { Sample, SampleColumn } from "./sample.js";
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

function partitionOf(parent: Parent, { values, codes }: SampleColumn, { weights }: Sample): Partition {
  if (!("knots" in parent.binning)) {
    return { bins: codes, size: values.length, restraint: LEVELS.restraint };
  }
  const masses = sumByCode(parent.codes, parent.size, weights);
  const total = sum(masses);
  const merged = new Int32Array(parent.size).fill(NUMBERS.bins);
  for (let code = 0, below = 0; code < parent.size - 1; below += masses[code++]) {
    merged[code] = Math.min(NUMBERS.bins - 1, Math.floor((NUMBERS.bins * (below + masses[code] / 2)) / total));
  }
  return { bins: takeValues(merged, parent.codes), size: NUMBERS.bins + 1, restraint: NUMBERS.restraint };
}

function cross(first: Partition, second: Partition): Partition {
  const cells = new Map<number, number>();
  const bins = new Int32Array(first.bins.length);
  for (let row = 0; row < bins.length; row++) {
    const cell = first.bins[row] * second.size + second.bins[row];
    bins[row] = cells.get(cell) ?? cells.set(cell, cells.size).size - 1;
  }
  return { bins, size: cells.size, restraint: Math.max(first.restraint, second.restraint) };
}

/** Rows' chances, and a change to them that is made when they are next read, which saves a pass. */
class Raking {
  readonly #sample: Sample;
  readonly #chances: Float64Array;
  change: { readonly bins: Int32Array; readonly factors: Float64Array };

  constructor(sample: Sample, shares: Float64Array) {
    this.#sample = sample;
    this.#chances = new Float64Array(sample.count * sample.strataCount).fill(1);
    this.change = { bins: new Int32Array(sample.count), factors: shares };
  }

  /** For each bin and stratum, the weight that it has, and the weight that the chances give it. */
  count({ bins, size }: Pick<Partition, "bins" | "size">): Float64Array[] {
    const { strata, strataCount, weights } = this.#sample;
    const { chances, seen, due } = runKernel("rake", {
      chances: this.#chances,
      seen: [Float64Array, size * strataCount],
      due: [Float64Array, size * strataCount],
      lastBins: this.change.bins,
      factors: this.change.factors,
      bins,
      strata,
      weights,
      strataCount,
    });
    this.#chances.set(chances);
    this.change = { bins, factors: new Float64Array(seen.length).fill(1) };
    return [seen.slice(), due.slice()];
  }

  finish(): Float64Array {
    this.count({ bins: new Int32Array(this.#sample.count), size: 1 });
    return this.#chances;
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

/** Row i's chance of stratum g, at `i * strataCount + g`, and the few parents in which the strata differ most. */
export function fitChances(
  parents: readonly Parent[],
  sample: Sample,
  shares: Float64Array,
): { chances: Float64Array; uneven: number[] } {
  const { strataCount } = sample;
  const raking = new Raking(sample, shares);
  const kept: { partition: Partition; imbalance: number; prior: number; factors: Float64Array }[] = [];
  const step = ({ partition, prior, factors }: (typeof kept)[number], [seen, due]: Float64Array[]): void => {
    const steps = factors.map((factor, at) => (seen[at] + prior) / (due[at] + prior * factor));
    for (let at = 0; at < steps.length; at++) factors[at] *= steps[at];
    raking.change = { bins: partition.bins, factors: steps };
  };
  const offer = (partition: Partition, fitted: number): void => {
    const counts = raking.count(partition);
    const imbalance = imbalanceOf(counts[0], counts[1], strataCount, fitted);
    if (imbalance === 0) return;
    const prior = partition.restraint * (LEAST_PRIOR + 1 / imbalance);
    kept.push({ partition, imbalance, prior, factors: counts[0].map(() => 1) });
    step(kept[kept.length - 1], counts);
  };
  const sweep = (): void => {
    for (const one of kept) step(one, raking.count(one.partition));
  };
  const partitions = parents.map((parent, j) => partitionOf(parent, sample.columns[j], sample));
  for (const partition of partitions) offer(partition, 1);
  sweep();
  const most = kept.toSorted((a, b) => b.imbalance - a.imbalance).slice(0, CROSSED);
  for (const [k, { partition }] of most.entries()) {
    for (const { partition: other } of most.slice(0, k))
      offer(cross(partition, other), (partition.size + other.size) / 2);
  }
  for (let turn = 2; turn < SWEEPS; turn++) sweep();
  return { chances: raking.finish(), uneven: most.map(({ partition }) => partitions.indexOf(partition)) };
}
