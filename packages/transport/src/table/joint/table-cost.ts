import { type Column, FairError, type Warning } from "@fair/core";
import { quote } from "@fair/core/internal";
import { momentsOf } from "../../closed-form/gaussian.js";
import { type CostFunction, type Metric, pooledGower } from "../../discrete/costs.js";
import { mergeDuplicates, type Sample } from "../../discrete/distinct-points.js";
import { sharesOf } from "../../points.js";
import type { RowCost, TransportOptions } from "../options.js";

/** Past this ratio of spreads, the smaller column makes less than a ten-thousandth of the cost. */
const UNEVEN_SCALES = 100;

export interface TableCost {
  readonly cost: Metric | CostFunction;
  /** How a new row's nearest source row is found. It is plain data, so a model with any cost can be saved. */
  readonly metric: Metric;
  readonly warnings: readonly Warning[];
}

export function varianceOf(values: Float64Array, weights: Float64Array): number {
  return momentsOf([values], weights).covariance[0][0];
}

/** Half the mean squared distance between two rows, which for numbers is their variance. */
function dispersionOf(column: Column, weights: Float64Array): number {
  if (column.kind !== "nominal") return varianceOf(column.values, weights);
  const shares = sharesOf(mergeDuplicates({ columns: [column], weights }).weights);
  return shares.reduce((sum, share) => sum + share * (1 - share), 0) / 2;
}

/** Absolute gaps add up to the same for any pairing in which everyone moves the same way. */
function tiedPlanWarnings(columns: readonly Column[]): Warning[] {
  if (columns.every(({ kind }) => kind === "nominal" || kind === "binary")) return [];
  const message =
    'Under the cost "gower", many pairings are equally cheap, so twins need not keep the order of the people they stand for. The default cost has no such ties.';
  return [{ code: "tied-plans", message }];
}

function onPoints(cost: RowCost, columns: readonly Column[]): CostFunction {
  const rows = new WeakMap<readonly number[], Record<string, number | string>>();
  const rowOf = (point: readonly number[]): Record<string, number | string> => {
    let row = rows.get(point);
    if (!row) {
      row = Object.fromEntries(columns.map(({ name, levels }, k) => [name, levels ? levels[point[k]] : point[k]]));
      rows.set(point, row);
    }
    return row;
  };
  return (source, target) => cost(rowOf(source), rowOf(target));
}

function unevenScaleWarnings(columns: readonly Column[], spreads: readonly number[]): Warning[] {
  const [least, most] = [Math.min(...spreads.filter(Boolean)), Math.max(...spreads)];
  if (!(most > UNEVEN_SCALES * least)) return [];
  const [narrow, wide] = [least, most].map((spread) => columns[spreads.indexOf(spread)].name);
  const message = `The spread of ${quote(wide)} is ${Math.round(most / least)} times that of ${quote(narrow)}, which therefore hardly counts in the cost. Set "standardize".`;
  return [{ code: "uneven-scales", message, column: narrow }];
}

export function chooseCost(source: Sample, target: Sample, options: TransportOptions): TableCost {
  const { columns } = source;
  const { cost = "squared-euclidean", standardize } = options;
  if (cost !== "squared-euclidean") {
    if (standardize !== undefined) {
      const message =
        'The option "standardize" applies to the squared Euclidean cost only, and another is in use. Leave it out.';
      throw new FairError("invalid-option", message);
    }
    const metric = pooledGower(columns, target.columns);
    if (cost !== "gower") return { cost: onPoints(cost, columns), metric, warnings: [] };
    return { cost: metric, metric, warnings: tiedPlanWarnings(columns) };
  }
  const spreads = columns.map((column, k) =>
    Math.sqrt((dispersionOf(column, source.weights) + dispersionOf(target.columns[k], target.weights)) / 2),
  );
  const hasCategories = columns.some(({ kind }) => kind === "nominal");
  const isStandardized = standardize ?? (hasCategories || options.method === "sinkhorn");
  const metric = { scales: spreads.map((spread) => (isStandardized && spread) || 1) };
  return { cost: metric, metric, warnings: isStandardized ? [] : unevenScaleWarnings(columns, spreads) };
}
