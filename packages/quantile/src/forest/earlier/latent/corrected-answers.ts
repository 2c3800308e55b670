// A corrected model answers from each row's levels at the edges of the forest's bins, in the latent model and blended.
import { countBelow } from "@fair/core/internal";
import { type Batch, inBatches, type RowWriter } from "../batches.js";
import { type Histograms, readHistograms } from "../histogram/histogram.js";
import { marginalQuantile, marginalRank } from "../histogram/marginal.js";
import type { Rows } from "../sample.js";
import { clamp } from "../search.js";
import { place } from "./latent.js";
import { noiseCdf } from "./noise.js";
import type { TiedModel } from "./tied.js";
import { type Ladder, laddersOf } from "./tied-answers.js";

/** Keeps a rank inside its bin. */
const INSIDE = 1e-12;
/** A row's numbers are its location and scale, its latent levels from here on, and then its blended ones. */
export const PLAIN = 2;

export interface CorrectedModel extends Omit<TiedModel, "kind"> {
  readonly kind: "corrected";
  /** The overall ranks at which the forest's bins start, and 1. */
  readonly edges: Float64Array;
  readonly histograms: Histograms;
  /** The forest's part in the blend. */
  readonly weight: number;
}

/** A latent model, cut at the edges. */
export interface Steps {
  readonly model: Omit<TiedModel, "kind">;
  readonly edges: Float64Array;
  readonly ladders: readonly Ladder[];
  /** For each stratum, the hidden value at each edge. */
  readonly hidden: readonly Float64Array[];
  /** For each bin, the one value that it holds, or NaN. Most bins have one, and need no closer look. */
  readonly soleValues: Float64Array;
}

export function toSteps(model: Steps["model"], edges: Float64Array): Steps {
  const ladders = laddersOf(model);
  const soleValues = edges.slice(1).map((edge, bin) => {
    const least = marginalQuantile(model.marginal, edges[bin] + INSIDE);
    return least === marginalQuantile(model.marginal, edge - INSIDE) ? least : Number.NaN;
  });
  const hidden = ladders.map((ladder) => edges.map((edge) => ladder.hiddenAt(edge)));
  return { model, edges, ladders, hidden, soleValues };
}

const kept = /* @__PURE__ */ new WeakMap<CorrectedModel, Steps>();

function stepsOf(model: CorrectedModel): Steps {
  const steps = kept.get(model) ?? toSteps(model, model.edges);
  kept.set(model, steps);
  return steps;
}

/** Writes a row's location, scale and latent levels. */
export function writeLatent({ model, edges, hidden }: Steps, rows: Rows): RowWriter {
  const { locations, scales } = place(model.latent, rows);
  const { noise } = model;
  const last = edges.length - 1;
  return (row, numbers) => {
    const cuts = hidden[rows.strata[row]];
    numbers[0] = locations[row];
    numbers[1] = scales[row];
    numbers[PLAIN] = edges[0];
    for (let k = 1; k < last; k++) numbers[PLAIN + k] = noiseCdf(noise, (cuts[k] - locations[row]) / scales[row]);
    numbers[PLAIN + last] = edges[last];
  };
}

function blendLevels(numbers: Float64Array, histogram: Float64Array, weight: number): void {
  const last = histogram.length;
  const blended = PLAIN + last + 1;
  numbers[blended] = numbers[PLAIN];
  for (let k = 1, below = 0; k < last; k++) {
    below += histogram[k - 1];
    numbers[blended + k] = Math.min(1, numbers[PLAIN + k] + weight * (below - numbers[PLAIN + k]));
  }
  numbers[blended + last] = numbers[PLAIN + last];
}

function writeBlend(model: CorrectedModel, rows: Rows): RowWriter {
  const histogram = new Float64Array(model.histograms.size);
  const latent = writeLatent(stepsOf(model), rows);
  const read = readHistograms(model.histograms, rows);
  return (row, numbers) => {
    latent(row, numbers);
    read(row, histogram);
    blendLevels(numbers, histogram, model.weight);
  };
}

/** How far a level lies into the bin whose lower level is `numbers[at]`, from 0 to 1. */
function partOf(numbers: Float64Array, at: number, level: number): number {
  return level < numbers[at + 1] ? Math.max(0, (level - numbers[at]) / (numbers[at + 1] - numbers[at])) : 1;
}

const between = (numbers: Float64Array, at: number, part: number): number =>
  numbers[at] + part * (numbers[at + 1] - numbers[at]);

function writeLevels(steps: Steps, strata: Int32Array, batch: Batch, y: Float64Array, levels: Float64Array): void {
  const { model, edges, ladders } = steps;
  const { from, places, numbers } = batch;
  for (let i = 0, row = from; i < places.length; i++, row++) {
    const rank = marginalRank(model.marginal, y[row]);
    const at = places[i];
    const bin = clamp(countBelow(edges, rank) - 1, 0, edges.length - 2);
    const part =
      rank === edges[bin + 1]
        ? 1
        : partOf(numbers, at + PLAIN + bin, ladders[strata[row]].levelAt(numbers[at], numbers[at + 1], rank));
    levels[row] = rank > 0 ? between(numbers, at + PLAIN + edges.length + bin, part) : 0;
  }
}

function writeValues(steps: Steps, strata: Int32Array, batch: Batch, u: Float64Array, values: Float64Array): void {
  const { model, edges, ladders, soleValues } = steps;
  const { from, places, numbers } = batch;
  for (let i = 0, row = from; i < places.length; i++, row++) {
    const at = places[i];
    const blended = at + PLAIN + edges.length;
    let bin = 0;
    while (bin < edges.length - 2 && numbers[blended + bin + 1] < u[row]) bin++;
    values[row] = soleValues[bin];
    if (!Number.isNaN(soleValues[bin])) continue;
    const level = between(numbers, at + PLAIN + bin, partOf(numbers, blended + bin, u[row]));
    const rank = ladders[strata[row]].rankAt(numbers[at], numbers[at + 1], level);
    values[row] = marginalQuantile(model.marginal, clamp(rank, edges[bin] + INSIDE, edges[bin + 1] - INSIDE));
  }
}

const levelBatches = (model: CorrectedModel, rows: Rows): Iterable<Batch> =>
  inBatches(model, PLAIN + 2 * model.edges.length, writeBlend, rows);

/** The distribution function at each list of values. */
export function correctedCdf(model: CorrectedModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const answers = lists.map(() => new Float64Array(rows.count));
  const steps = stepsOf(model);
  for (const batch of levelBatches(model, rows)) {
    for (let k = 0; k < lists.length; k++) writeLevels(steps, rows.strata, batch, lists[k], answers[k]);
  }
  return answers;
}

export function correctedQuantile(model: CorrectedModel, rows: Rows, u: Float64Array): Float64Array {
  const values = new Float64Array(rows.count);
  const steps = stepsOf(model);
  for (const batch of levelBatches(model, rows)) writeValues(steps, rows.strata, batch, u, values);
  return values;
}
