// A tied model answers by converting between overall ranks and each row's own levels.
import { interpolate } from "../../../numeric/interpolate.js";
import { normalCdf, normalQuantile } from "../../../numeric/normal.js";
import { type Batch, inBatches, type RowWriter } from "../batches.js";
import { marginalQuantile, marginalRank } from "../histogram/marginal.js";
import type { Rows } from "../sample.js";
import { place } from "./latent.js";
import { type NoiseTable, noiseCdf, noiseQuantile } from "./noise.js";
import type { TiedModel } from "./tied.js";

type Tied = Omit<TiedModel, "kind">;

/** The thresholds of one stratum. */
export class Ladder {
  readonly #scores: Float64Array;
  readonly #thresholds: Float64Array;
  readonly #noise: NoiseTable | undefined;

  constructor({ scores, thresholds, noise }: Tied, stratum: number) {
    this.#scores = scores;
    this.#thresholds = thresholds.subarray(stratum * scores.length, (stratum + 1) * scores.length);
    this.#noise = noise;
  }

  hiddenAt(rank: number): number {
    return interpolate(this.#scores, this.#thresholds, normalQuantile(rank));
  }

  levelAt(location: number, scale: number, rank: number): number {
    return rank <= 0 || rank >= 1 ? rank : noiseCdf(this.#noise, (this.hiddenAt(rank) - location) / scale);
  }

  rankAt(location: number, scale: number, level: number): number {
    return normalCdf(interpolate(this.#thresholds, this.#scores, location + scale * noiseQuantile(this.#noise, level)));
  }
}

const ladders = /* @__PURE__ */ new WeakMap<Tied, Ladder[]>();

/** One for each stratum. */
export function laddersOf(model: Tied): readonly Ladder[] {
  const length = model.thresholds.length / model.scores.length;
  const found = ladders.get(model) ?? Array.from({ length }, (_, stratum) => new Ladder(model, stratum));
  ladders.set(model, found);
  return found;
}

function writePlacements({ latent }: Tied, rows: Rows): RowWriter {
  const { locations, scales } = place(latent, rows);
  return (row, numbers) => {
    numbers[0] = locations[row];
    numbers[1] = scales[row];
  };
}

function writeLevels(model: Tied, strata: Int32Array, batch: Batch, y: Float64Array, levels: Float64Array): void {
  const { from, places, numbers } = batch;
  const byStratum = laddersOf(model);
  for (let i = 0, row = from; i < places.length; i++, row++) {
    const rank = marginalRank(model.marginal, y[row]);
    levels[row] = byStratum[strata[row]].levelAt(numbers[places[i]], numbers[places[i] + 1], rank);
  }
}

function writeValues(model: Tied, strata: Int32Array, batch: Batch, u: Float64Array, values: Float64Array): void {
  const { from, places, numbers } = batch;
  const byStratum = laddersOf(model);
  for (let i = 0, row = from; i < places.length; i++, row++) {
    const rank = byStratum[strata[row]].rankAt(numbers[places[i]], numbers[places[i] + 1], u[row]);
    values[row] = marginalQuantile(model.marginal, rank);
  }
}

/** The distribution function at each list of values. */
export function tiedCdf(model: TiedModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const answers = lists.map(() => new Float64Array(rows.count));
  for (const batch of inBatches(model, 2, writePlacements, rows)) {
    for (let k = 0; k < lists.length; k++) writeLevels(model, rows.strata, batch, lists[k], answers[k]);
  }
  return answers;
}

export function tiedQuantile(model: TiedModel, rows: Rows, u: Float64Array): Float64Array {
  const values = new Float64Array(rows.count);
  for (const batch of inBatches(model, 2, writePlacements, rows)) writeValues(model, rows.strata, batch, u, values);
  return values;
}
