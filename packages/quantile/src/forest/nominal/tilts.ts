// Each stratum's tilt of each class, from observed over expected counts under weights that make the strata comparable.
import { runKernel, strideOf } from "../../kernels/kernels.js";
import { exp, log } from "../../portable-math.js";
import { asSquare } from "../evidence.js";
import { FEWEST_FOR_LEVEL } from "../knots.js";
import type { Overlap } from "../overlap.js";
import { type Sample, sumByStratum } from "../sample.js";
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
  { grown: { rows, ranges }, ratios: { starts, cells, shared, used }, trust }: Leaves,
  { count, strata, strataCount }: Sample,
  { size, chances }: Expected,
  weights: Float64Array,
): Float64Array {
  return runKernel("sumFactors", {
    sums: [Float64Array, strataCount * size],
    totals: [Float64Array, count],
    stamps: [Int32Array, strataCount],
    present: [Int32Array, strataCount],
    parts: [Float64Array, strataCount],
    starts,
    cells,
    shared,
    rows,
    ranges,
    strata,
    weights,
    chances,
    stride: strideOf(size),
    floor: 1 - trust.leaves,
    perLeaf: trust.leaves / used,
  }).sums.slice();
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
    const { strataCount, weights } = sample;
    this.#sample = sample;
    this.#overlap = overlap;
    this.#cells = new Int32Array(sample.y);
    this.shares = scaled(sumByCode(this.#cells, size, weights), 1 / sum(weights));
    this.tilts = new Float64Array(strataCount * size);
    this.#weights = overlap.weights;
    this.#seen = sumByStratum(this.#cells, size, sample, this.#weights);
  }

  get expected(): Expected {
    const [size, byStratum] = [this.shares.length, chancesOf(this)];
    const chances = new Float32Array(this.#sample.strataCount * strideOf(size));
    for (let g = 0; g < this.#sample.strataCount; g++)
      chances.set(byStratum.subarray(g * size, (g + 1) * size), g * strideOf(size));
    return { cells: this.#cells, size, chances, isByRow: false };
  }

  /** One step of iterative scaling. What all strata miss alike in a class is the trees' fault, and no tilt. */
  step(leaves?: Leaves): void {
    const { strata, strataCount } = this.#sample;
    const { shares, tilts } = this;
    const [size, seen] = [shares.length, this.#seen];
    const rows = sumByCode(strata, strataCount, this.#weights);
    const due = times(
      chancesOf(this),
      leaves
        ? sumFactors(leaves, this.#sample, this.expected, this.#weights)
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
