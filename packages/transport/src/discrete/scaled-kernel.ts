// Sinkhorn's matrix scaling, stabilised as in Schmitzer (2019): scalings are absorbed into potentials before they can
// overflow, and the kernel is rebuilt from those, so that nothing underflows however small the regularisation.
import { sharesOf } from "../points.js";
import { addScaled, type PlanRow, type Problem } from "./problem.js";

const LARGEST_SCALING = 1e30;
/** Kernel entries below e to this power count as 0, which keeps arithmetic clear of slow subnormal numbers. */
const LEAST_EXPONENT = -300;

function dot(left: Float64Array, right: Float64Array): number {
  // Two sums let the additions overlap.
  let even = 0;
  let odd = left.length % 2 === 1 ? left[left.length - 1] * right[left.length - 1] : 0;
  for (let j = 1; j < left.length; j += 2) {
    even += left[j - 1] * right[j - 1];
    odd += left[j] * right[j];
  }
  return even + odd;
}

/** How far the dual objective is from its best along one scaling, whose margin is off by this log ratio. */
const shortfall = (logRatio: number): number => Math.expm1(logRatio) - logRatio;

/**
 * The scaling that corrects a margin, carried further by `relaxation` where that still raises the dual objective
 * (Thibault, Chizat, Dossal and Papadakis 2021), so that convergence is kept.
 */
function rescale(scaling: number, marginRatio: number, relaxation: number): number {
  const logRatio = Math.log(marginRatio);
  const isSafe = marginRatio > 0 && shortfall((1 - relaxation) * logRatio) <= 0.99 * shortfall(logRatio);
  const next = scaling * Math.exp(-(isSafe ? relaxation : 1) * logRatio);
  return Math.min(Math.max(next, 1 / LARGEST_SCALING), LARGEST_SCALING);
}

/** The plan's entry (i, j) is the kernel's, times the share and the scaling of both row i and column j. */
export class ScaledKernel {
  private readonly costs: Float64Array;
  private readonly kernel: Float64Array;
  private readonly supply: Float64Array;
  private readonly demand: Float64Array;
  private readonly rowScaling: Float64Array;
  private readonly columnScaling: Float64Array;
  private readonly columnPotential: Float64Array;
  private regularization = 0;

  constructor({ supply, demand, costs }: Problem) {
    this.costs = costs;
    this.kernel = new Float64Array(costs.length);
    this.supply = sharesOf(supply);
    this.demand = sharesOf(demand);
    this.rowScaling = new Float64Array(supply.length);
    this.columnScaling = new Float64Array(demand.length).fill(1);
    this.columnPotential = new Float64Array(demand.length);
  }

  private rowOf(matrix: Float64Array, i: number): Float64Array {
    return matrix.subarray(i * this.demand.length, (i + 1) * this.demand.length);
  }

  /** Absorbs the scalings and builds the kernel for a regularisation, with 1 as the largest entry of each row. */
  rebuild(regularization: number): void {
    addScaled(this.columnPotential, this.columnScaling.map(Math.log), this.regularization);
    this.regularization = regularization;
    this.columnScaling.fill(1);
    this.rowScaling.fill(1);
    for (let i = 0; i < this.supply.length; i++) this.buildRow(this.rowOf(this.kernel, i), this.rowOf(this.costs, i));
  }

  private buildRow(row: Float64Array, costs: Float64Array): void {
    const { columnPotential, regularization } = this;
    let largest = Number.NEGATIVE_INFINITY;
    for (let j = 0; j < row.length; j++) {
      row[j] = columnPotential[j] - costs[j];
      if (row[j] > largest) largest = row[j];
    }
    for (let j = 0; j < row.length; j++) {
      const exponent = (row[j] - largest) / regularization;
      row[j] = exponent < LEAST_EXPONENT ? 0 : Math.exp(exponent);
    }
  }

  /** Scales the rows and then the columns. Gives the larger of the two sides' misplaced mass, before each was scaled. */
  iterate(relaxation: number): number {
    const { supply, demand, rowScaling, columnScaling } = this;
    const columnFactors = demand.map((share, j) => share * columnScaling[j]);
    const columnSums = new Float64Array(demand.length);
    let rowError = 0;
    for (let i = 0; i < supply.length; i++) {
      // Both uses of a row are made while it is in the cache.
      const row = this.rowOf(this.kernel, i);
      const ratio = rowScaling[i] * dot(row, columnFactors);
      rowError += supply[i] * Math.abs(ratio - 1);
      rowScaling[i] = rescale(rowScaling[i], ratio, relaxation);
      addScaled(columnSums, row, supply[i] * rowScaling[i]);
    }
    let columnError = 0;
    for (let j = 0; j < demand.length; j++) {
      const ratio = columnScaling[j] * columnSums[j];
      columnError += demand[j] * Math.abs(ratio - 1);
      columnScaling[j] = rescale(columnScaling[j], ratio, relaxation);
    }
    if (columnScaling.some((scaling) => scaling === LARGEST_SCALING || scaling === 1 / LARGEST_SCALING)) {
      this.rebuild(this.regularization);
    }
    return Math.max(rowError, columnError);
  }

  /**
   * Turns the kernel into a plan with exact margins (Altschuler, Weed and Rigollet 2017): rows and columns with too
   * much mass are scaled down, and what is then lacking is spread in proportion.
   */
  finish(): (source: number) => PlanRow {
    const { supply, demand, rowScaling, columnScaling } = this;
    const columnFactors = demand.map((share, j) => share * columnScaling[j]);
    const columnSums = new Float64Array(demand.length);
    const rowFactors = supply.map((share, i) => {
      const row = this.rowOf(this.kernel, i);
      const factor = share * Math.min(rowScaling[i], 1 / dot(row, columnFactors));
      addScaled(columnSums, row, factor);
      return factor;
    });
    const trimmed = demand.map((share, j) => share * Math.min(columnScaling[j], 1 / columnSums[j]));
    const columnLack = demand.map((share, j) => Math.max(0, share - trimmed[j] * columnSums[j]));
    const lacking = columnLack.reduce((sum, lack) => sum + lack, 0);
    for (let i = 0; i < supply.length; i++) {
      const row = this.rowOf(this.kernel, i);
      const rowLack = Math.max(0, supply[i] - rowFactors[i] * dot(row, trimmed));
      for (let j = 0; j < row.length; j++) row[j] *= rowFactors[i] * trimmed[j];
      if (lacking > 0) addScaled(row, columnLack, rowLack / lacking);
    }
    return denseRows(this.kernel, demand.length);
  }
}

/** Made outside the class, so that a result keeps the plan alive and not the costs. */
function denseRows(plan: Float64Array, width: number): (source: number) => PlanRow {
  const targets = Int32Array.from({ length: width }, (_, j) => j);
  return (source) => ({ targets, masses: plan.subarray(source * width, (source + 1) * width) });
}
