// Weighted ridge regression with a free level for each cell. The cells are taken out exactly, as fixed effects are,
// so thousands of them cost no more than a few.
import { cholesky, solveLower, solveUpper } from "@fair/quantile/internal";
import { type Partition, rowsBy, sumBy } from "./partition.js";
import { dot, times } from "./vectors.js";

/** Columns of which each row has one: its class's. It holds the row's value, or else 1. */
export interface Term extends Partition {
  readonly values?: Float64Array;
  /** The ridge penalty: how many rows' worth of belief there is that a coefficient is 0. */
  readonly prior: number;
}

export interface Design {
  readonly cells: Partition;
  readonly terms: readonly Term[];
}

/** A column that keeps less of its square than this, once the cells and earlier columns are taken out, adds nothing. */
const REDUNDANT = 1e-9;

/** A cell's weighted sums of the columns that its rows have. */
interface CellSums {
  readonly columns: Int32Array;
  readonly sums: Float64Array;
}

export class Regression {
  /** The number of coefficients, each counted as far as its prior leaves it free. */
  readonly freedom: number;
  private readonly offsets: readonly number[];
  private readonly priors: Float64Array;
  private readonly cellWeights: Float64Array;
  private readonly cellSums: readonly CellSums[];
  private readonly factor: Float64Array;

  constructor(
    private readonly design: Design,
    private readonly weights: Float64Array,
  ) {
    const { cells, terms } = design;
    const priors: number[] = [];
    this.offsets = terms.map(({ size, prior }) => priors.push(...new Array(size).fill(prior)) - size);
    this.priors = Float64Array.from(priors);
    const width = priors.length;
    this.cellWeights = sumBy(cells, weights);
    this.factor = new Float64Array(width * width);
    const scratch = new Float64Array(width);
    this.cellSums = rowsBy(cells, weights).map((rows) => this.addCell(rows, scratch));
    const squares = priors.map((_, j) => this.factor[j * width + j]);
    for (const [cell, sums] of this.cellSums.entries()) this.takeOut(sums, this.cellWeights[cell]);
    for (const [j, prior] of priors.entries()) {
      const left = this.factor[j * width + j];
      this.factor[j * width + j] = prior + (left > REDUNDANT * squares[j] ? left : 0);
    }
    this.freedom = cholesky(this.factor, width, REDUNDANT).reduce(
      (total, isKept, j) => total + (isKept ? 1 - priors[j] / this.factor[j * width + j] ** 2 : 0),
      this.cellWeights.filter((weight) => weight > 0).length,
    );
  }

  /** Adds the cross-products of one cell's rows. `totals` is all zeros, before and after. */
  private addCell(rows: readonly number[], totals: Float64Array): CellSums {
    const { factor, offsets, weights } = this;
    const { terms } = this.design;
    const [codes, values] = [terms.map((term) => term.codes), terms.map((term) => term.values)];
    const at = new Int32Array(terms.length);
    const held = new Float64Array(terms.length);
    for (const row of rows) {
      let count = 0;
      for (let t = 0; t < at.length; t++) {
        const own = values[t];
        const value = own === undefined ? 1 : own[row];
        if (value === 0) continue;
        const column = offsets[t] + codes[t][row];
        const line = column * totals.length;
        const weighted = weights[row] * value;
        at[count] = column;
        held[count++] = value;
        totals[column] += weighted;
        for (let k = 0; k < count; k++) factor[line + at[k]] += weighted * held[k];
      }
    }
    const columns: number[] = [];
    for (let column = 0; column < totals.length; column++) if (totals[column] !== 0) columns.push(column);
    const sums = Float64Array.from(columns, (column) => totals[column]);
    totals.fill(0);
    return { columns: Int32Array.from(columns), sums };
  }

  private takeOut({ columns, sums }: CellSums, weight: number): void {
    const { factor, priors } = this;
    for (let a = 0; a < columns.length; a++) {
      const [line, mean] = [columns[a] * priors.length, sums[a] / weight];
      for (let b = 0; b <= a; b++) factor[line + columns[b]] -= mean * sums[b];
    }
  }

  /** Subtracts a multiple of a cell's mean of each column. */
  private center(totals: Float64Array, cell: number, load: number): void {
    const { columns, sums } = this.cellSums[cell];
    for (let k = 0; k < columns.length; k++) totals[columns[k]] -= (load * sums[k]) / this.cellWeights[cell];
  }

  /**
   * The function whose weighted sums over each cell and column are these, as far as the priors allow. `penalty` is
   * the sum over the columns of the square of what it misses by, over their prior.
   */
  private solve(cellTotals: Float64Array, totals: Float64Array): { fitted: Float64Array; penalty: number } {
    const { cells, terms } = this.design;
    for (const [cell, load] of cellTotals.entries()) this.center(totals, cell, load);
    const slopes = solveUpper(this.factor, solveLower(this.factor, totals));
    const fitted = new Float64Array(cells.codes.length);
    for (const [t, { codes, values }] of terms.entries()) {
      const own = slopes.subarray(this.offsets[t]);
      for (let row = 0; row < fitted.length; row++) fitted[row] += own[codes[row]] * (values ? values[row] : 1);
    }
    const levels = sumBy(cells, fitted, this.weights).map(
      (explained, cell) => this.cellWeights[cell] && (cellTotals[cell] - explained) / this.cellWeights[cell],
    );
    for (let row = 0; row < fitted.length; row++) fitted[row] += levels[cells.codes[row]];
    return { fitted, penalty: dot(times(slopes, slopes), this.priors) };
  }

  /** The function that, times the weights, has the same sums as the loads. Any row may have a load. */
  match(loads: Float64Array): { fitted: Float64Array; penalty: number } {
    const totals = new Float64Array(this.priors.length);
    for (const [t, term] of this.design.terms.entries()) totals.set(sumBy(term, loads, term.values), this.offsets[t]);
    return this.solve(sumBy(this.design.cells, loads), totals);
  }

  residuals(target: Float64Array): Float64Array {
    const { fitted } = this.match(times(target, this.weights));
    return fitted.map((value, row) => target[row] - value);
  }

  /** The loads whose product with any target is its coefficient for one class of the last term. */
  loadsOf(code: number): Float64Array {
    const totals = new Float64Array(this.priors.length);
    totals[this.offsets[this.offsets.length - 1] + code] = 1;
    return times(this.solve(new Float64Array(this.cellWeights.length), totals).fitted, this.weights);
  }

  /** The share of the noise in a sum of some rows, each times its load, that the fit absorbs and residuals lack. */
  leverage(rows: readonly number[], loads: Float64Array): number {
    const { cells, terms } = this.design;
    const totals = new Float64Array(this.priors.length);
    const inCells = new Map<number, number>();
    let [whole, absorbed] = [0, 0];
    for (const row of rows) {
      for (const [t, { codes, values }] of terms.entries()) {
        totals[this.offsets[t] + codes[row]] += loads[row] * (values?.[row] ?? 1);
      }
      inCells.set(cells.codes[row], (inCells.get(cells.codes[row]) ?? 0) + loads[row]);
      whole += loads[row] ** 2 / this.weights[row];
    }
    for (const [cell, load] of inCells) {
      this.center(totals, cell, load);
      absorbed += load ** 2 / this.cellWeights[cell];
    }
    solveLower(this.factor, totals);
    return (absorbed + dot(totals, totals)) / whole;
  }
}
