import { type Column, FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import { fitGower, type Gower, gowerDistance } from "@fair/quantile/internal";
import { pointAt } from "./distinct-points.js";

/** The cost of moving a unit of mass from one point to another. */
export type CostFunction = (source: readonly number[], target: readonly number[]) => number;

/**
 * A distance as plain data: Gower's, or squared Euclidean after dividing each coordinate by its scale. Unequal codes
 * of a nominal coordinate are 1 apart.
 */
export type Metric = { readonly gower: Gower } | { readonly scales: readonly number[] };

/** Writes the cost from point i of the left points to each of the right points. */
export type RowFiller = (i: number, row: Float64Array) => void;

/** Costs beyond this could overflow when summed. */
const LARGEST_COST = 1e300;

/** The Gower distance with ranges taken over both samples. */
export function pooledGower(source: readonly Column[], target: readonly Column[]): Metric {
  const pooled = source.map((column, k) => {
    const values = new Float64Array(column.values.length + target[k].values.length);
    values.set(column.values);
    values.set(target[k].values, column.values.length);
    return { ...column, values };
  });
  return { gower: fitGower(pooled) };
}

function addSquaredGaps(row: Float64Array, value: number, values: Float64Array, factor: number): void {
  // A coordinate that the point lacks says nothing of which point is near.
  if (Number.isNaN(value)) return;
  for (let j = 0; j < row.length; j++) {
    const gap = (value - values[j]) * factor;
    row[j] += gap * gap;
  }
}

function addMismatches(row: Float64Array, code: number, codes: Float64Array, factor: number): void {
  if (Number.isNaN(code)) return;
  for (let j = 0; j < row.length; j++) if (codes[j] !== code) row[j] += factor * factor;
}

export function rowFiller(cost: Metric | CostFunction, left: readonly Column[], right: readonly Column[]): RowFiller {
  if (typeof cost === "function") {
    const targets = Array.from(right[0].values, (_, j) => pointAt(right, j));
    return (i, row) => {
      const source = pointAt(left, i);
      for (let j = 0; j < row.length; j++) {
        const value = cost(source, targets[j]);
        row[j] = typeof value === "number" ? value : Number.NaN;
      }
    };
  }
  if ("gower" in cost) {
    return (i, row) => {
      for (let j = 0; j < row.length; j++) row[j] = gowerDistance(cost.gower, left, i, right, j);
    };
  }
  return (i, row) => {
    row.fill(0);
    for (const [k, { kind, values }] of left.entries()) {
      (kind === "nominal" ? addMismatches : addSquaredGaps)(row, values[i], right[k].values, 1 / cost.scales[k]);
    }
  };
}

/** Refuses a row with a cost that is not a usable number. `describe` names the pair at a place in the row. */
export function checkCosts(row: Float64Array, describe: (place: number) => string): void {
  for (let j = 0; j < row.length; j++) {
    if (Math.abs(row[j]) <= LARGEST_COST) continue;
    const message = `The cost ${describe(j)} is ${quote(row[j])}, and must be a number of size at most ${LARGEST_COST}. To discourage a pair, give it a large finite cost.`;
    throw new FairError("invalid-cost", message);
  }
}
