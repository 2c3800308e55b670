// One table while it is backfitted: it takes its turn at what all other parts leave unexplained.
import { FOLDS, type Sample } from "../sample.js";
import type { PlacedAxis } from "./design.js";
import { CELL_SUMS, Smoother } from "./smoother.js";
import { type Contrast, factorIn, sizeOf, type Table } from "./table.js";

/** A weighted least-squares problem. Each part that is fitted takes what it explains out of `residuals`. */
export interface Working {
  readonly residuals: Float64Array;
  readonly weights: Float64Array;
}

export class TableFit {
  #placed!: PlacedAxis;
  #smoother!: Smoother;
  /** Absent while the evidence for the table is too weak. */
  #stiffness: number | undefined;
  /** What it adds to each row. */
  #fitted: Float64Array | undefined;
  readonly #sample: Sample;
  readonly contrast: Contrast | undefined;
  readonly #factors: Float64Array;
  readonly #cost: number;

  constructor(sample: Sample, placed: PlacedAxis, contrast: Contrast | undefined, cost: number) {
    this.#sample = sample;
    this.contrast = contrast;
    this.#factors = Float64Array.from({ length: sample.strataCount }, (_, stratum) => factorIn(contrast, stratum));
    this.#cost = cost;
    this.moveTo(placed);
  }

  moveTo(placed: PlacedAxis): void {
    this.#placed = placed;
    this.#smoother = new Smoother(placed.axis);
  }

  /** The sums of each cell: for all rows, or with a stride for each fold. */
  #sum({ residuals, weights }: Working, stride: number): Float64Array {
    const { axis, cells, fractions } = this.#placed;
    const { folds, strata } = this.#sample;
    const fitted = this.#fitted;
    const factors = this.#factors;
    const sums = new Float64Array(stride * FOLDS || CELL_SUMS * sizeOf(axis));
    for (let row = 0; row < cells.length; row++) {
      const factor = factors[strata[row]];
      const target = residuals[row] + (fitted ? fitted[row] : 0);
      const upper = factor * fractions[row];
      const lower = factor - upper;
      const weight = weights[row];
      const at = folds[row] * stride + CELL_SUMS * cells[row];
      sums[at] += weight * lower * lower;
      sums[at + 1] += weight * lower * upper;
      sums[at + 2] += weight * lower * target;
      sums[at + 3] += weight * upper * upper;
      sums[at + 5] += weight * upper * target;
    }
    return sums;
  }

  #apply(values: Float64Array, residuals: Float64Array): void {
    const { cells, fractions } = this.#placed;
    const { strata } = this.#sample;
    const factors = this.#factors;
    this.#fitted ??= new Float64Array(cells.length);
    const fitted = this.#fitted;
    for (let row = 0; row < cells.length; row++) {
      const low = values[cells[row]];
      const value = factors[strata[row]] * (low + fractions[row] * (values[cells[row] + 1] - low));
      residuals[row] -= value - fitted[row];
      fitted[row] = value;
    }
  }

  /** What a shared curve adds to each row. */
  get curve(): Float64Array | undefined {
    return this.#stiffness !== undefined && !this.contrast && "knots" in this.#placed.axis ? this.#fitted : undefined;
  }

  /** Adds `more` times the curve. */
  stretch(more: number, residuals: Float64Array): void {
    const fitted = this.#fitted as Float64Array;
    for (let row = 0; row < fitted.length; row++) {
      residuals[row] -= more * fitted[row];
      fitted[row] *= 1 + more;
    }
  }

  step(working: Working): void {
    const sums = this.#sum(working, 0);
    this.#stiffness = this.#smoother.tune(sums, this.#cost);
    if (this.#stiffness !== undefined) this.#apply(this.#smoother.fit(sums, this.#stiffness), working.residuals);
    else if (this.#fitted) this.#apply(new Float64Array(sums.length), working.residuals);
  }

  /** The table, if it has earned its place. */
  finish(working: Working): Table[] {
    if (this.#stiffness === undefined) return [];
    const { axis } = this.#placed;
    const [size, contrast] = [sizeOf(axis), this.contrast];
    const [all, byFold] = [this.#sum(working, 0), this.#sum(working, CELL_SUMS * size)];
    const values = new Float32Array((FOLDS + 1) * size);
    for (let fold = 0; fold <= FOLDS; fold++) {
      const others = all.map((total, at) => total - (byFold[fold * all.length + at] ?? 0));
      values.set(this.#smoother.fit(others, this.#stiffness), fold * size);
    }
    return [{ axis, values, ...(contrast && { contrast }) }];
  }
}
