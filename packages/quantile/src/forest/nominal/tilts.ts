// Each stratum's tilt of each class, from observed over expected counts under weights that make the strata comparable.
import { exp, log } from "../../portable-math.js";
import { asSquare } from "../evidence.js";
import { FEWEST_FOR_LEVEL } from "../knots.js";
import type { Overlap } from "../overlap.js";
import type { Sample } from "../sample.js";
import type { Grown } from "../trees/grow.js";
import type { Expected, Ratios, Trust } from "../trees/ratios.js";
import { dot, scaled, sum, sumByCode, times } from "../vectors.js";
import { chancesOf } from "./answers.js";

/** Tilts are shrunk this many times less than would predict best: what is shrunk away stays in the gap. */
const LENIENCE = 3;
/** In rows: enough to keep a class possible. */
const LEAST_PRIOR = 0.3;

export interface Leaves {
  readonly grown: Grown;
  readonly ratios: Ratios;
  readonly trust: Trust;
}

/** For each stratum and class, the sum over its rows of `weights` times their chance, over the chance before the trees. */
function sumFactors(
  { grown: { unseen }, ratios, trust }: Leaves,
  { count, strata, strataCount }: Sample,
  { size, chances }: Expected,
  weights: Float64Array,
): Float64Array {
  const { starts, cells, shared } = ratios;
  const used = (unseen.length / count) | 0;
  const [means, pulls] = [0, 1].map(() => new Float64Array((starts.length - 1) * strataCount));
  const [sums, floors] = [new Float64Array(strataCount * size), new Float64Array(strataCount)];
  for (let at = 0, leaf = 0; at < means.length; leaf++) {
    for (let g = 0; g < strataCount; g++, at++) {
      for (let entry = starts[leaf]; entry < starts[leaf + 1]; entry++)
        means[at] += shared[entry] * chances[g * size + cells[entry]];
    }
  }
  for (let row = 0; row < count; row++) {
    let total = 0;
    for (let k = row * used; k < (row + 1) * used; k++) total += means[unseen[k] * strataCount + strata[row]];
    const weight = weights[row] / (1 - trust.leaves + (trust.leaves * total) / used);
    floors[strata[row]] += weight * (1 - trust.leaves);
    for (let k = row * used; k < (row + 1) * used; k++)
      pulls[unseen[k] * strataCount + strata[row]] += (weight * trust.leaves) / used;
  }
  for (let at = 0, leaf = 0; at < pulls.length; leaf++) {
    for (let g = 0; g < strataCount; g++, at++) {
      for (let entry = starts[leaf]; entry < starts[leaf + 1]; entry++)
        sums[g * size + cells[entry]] += pulls[at] * shared[entry];
    }
  }
  return sums.map((total, at) => total + floors[Math.floor(at / size)]);
}

export class TiltFit {
  readonly shares: Float64Array;
  readonly tilts: Float64Array;
  /** The evidence that the tilts differ, as a squared normal score. */
  square = 0;
  readonly #sample: Sample;
  readonly #cells: Int32Array;
  readonly #overlap: Overlap;
  /** They make the strata comparable, and sum to each one's effective number of rows. */
  readonly #weights: Float64Array;
  readonly #seen: Float64Array;

  constructor(sample: Sample, size: number, overlap: Overlap) {
    const { strata, strataCount, weights } = sample;
    this.#sample = sample;
    this.#overlap = overlap;
    this.#cells = new Int32Array(sample.y);
    this.shares = scaled(sumByCode(this.#cells, size, weights), 1 / sum(weights));
    this.tilts = new Float64Array(strataCount * size);
    this.#weights = overlap.weights;
    this.#seen = sumByCode(
      this.#cells.map((cell, row) => strata[row] * size + cell),
      this.tilts.length,
      this.#weights,
    );
  }

  get expected(): Expected {
    return { cells: this.#cells, size: this.shares.length, chances: chancesOf(this), isByRow: false };
  }

  /** One step of iterative scaling. What all strata miss alike in a class is the trees' fault, and no tilt. */
  step(leaves?: Leaves): void {
    const { strata, strataCount } = this.#sample;
    const { shares, tilts, expected } = this;
    const [size, seen] = [shares.length, this.#seen];
    const rows = sumByCode(strata, strataCount, this.#weights);
    const due = times(
      expected.chances,
      leaves
        ? sumFactors(leaves, this.#sample, expected, this.#weights)
        : tilts.map((_, at) => rows[Math.floor(at / size)]),
    );
    let [pearson, freedom, mass] = [0, 0, 0];
    for (let cell = 0; cell < size; cell++) {
      let [all, allDue, allPlain] = [0, 0, 0];
      for (let at = cell; at < due.length; at += size) {
        all += seen[at];
        allDue += due[at];
        allPlain += due[at] * exp(-tilts[at]);
      }
      for (let at = cell; at < due.length && all > 0; at += size) {
        const part = (due[at] * exp(-tilts[at])) / allPlain;
        const plain = part * all;
        const reach = (plain * (1 - part) * (1 - shares[cell])) / (plain + 0.5);
        pearson += ((seen[at] - plain) * (seen[at] - plain)) / (plain + 0.5);
        freedom += reach;
        mass += reach * plain;
        due[at] *= all / allDue;
      }
    }
    this.square = asSquare(pearson, freedom);
    const prior = LEAST_PRIOR + mass / (LENIENCE * Math.max(0, pearson - freedom) + 1e-9);
    for (let at = 0; at < tilts.length; at++) tilts[at] += log((seen[at] + prior) / (due[at] + prior * exp(tilts[at])));
    for (let cell = 0; cell < size; cell++) {
      const mean = log(
        dot(
          this.#overlap.shares,
          rows.map((_, g) => exp(tilts[g * size + cell])),
        ),
      );
      for (let g = 0; g < strataCount; g++)
        tilts[g * size + cell] = this.#sample.people[g] < FEWEST_FOR_LEVEL ? 0 : tilts[g * size + cell] - mean;
    }
  }
}
