import { type Column, type ColumnKind, FairError } from "@fair/core";
import { checkOptions, plural } from "@fair/core/internal";
import { checkNumbers, checkRows, type Points, readPointWeights } from "../points.js";
import { findNearest, meanOver, modeOver } from "./barycenters.js";
import { type Metric, pooledGower } from "./costs.js";
import { type Coupling, couple } from "./coupling.js";
import type { Sample } from "./distinct-points.js";
import { networkSimplex } from "./network-simplex.js";
import {
  type CostOptions,
  costRules,
  type ExactOptions,
  exactRules,
  type SinkhornOptions,
  sinkhornRules,
} from "./options.js";
import { type PlanResult, planResult } from "./plan.js";
import type { Solver } from "./problem.js";
import { sinkhorn } from "./sinkhorn.js";

/** A solved transport problem between two samples. */
export interface DiscreteTransport extends PlanResult {
  /**
   * The barycentric map. A source point goes to the mean of the targets that receive its mass (for a nominal
   * coordinate, to the code that receives most). Any other point moves by the same step as its nearest source point.
   */
  map(point: ArrayLike<number>): number[];
}

function toColumns(points: Points, kinds: readonly ColumnKind[]): Column[] {
  return kinds.map((kind, k) => ({ name: String(k), kind, values: Float64Array.from(points, (point) => point[k]) }));
}

function barycentricMap({ source, target, solution }: Coupling, metric: Metric): DiscreteTransport["map"] {
  const kinds = source.columns.map(({ kind }) => kind);
  return (point) => {
    checkNumbers(point, "The point", kinds.length);
    const [nearest] = findNearest(source.columns, metric, toColumns([point], kinds));
    const row = solution.row(nearest);
    return target.columns.map(({ kind, values }, k) =>
      kind === "nominal"
        ? modeOver(row, values)
        : meanOver(row, values) + (point[k] - source.columns[k].values[nearest]),
    );
  };
}

async function transportPoints(
  source: Points,
  target: Points,
  options: ExactOptions & CostOptions,
  solver: Solver,
): Promise<DiscreteTransport> {
  const dimension = checkRows(source, "source point");
  checkRows(target, "target point", dimension);
  const kinds = options.kinds ?? new Array<ColumnKind>(dimension).fill("continuous");
  if (kinds.length !== dimension) {
    const message = `The option "kinds" lists ${plural(kinds.length, "kind")}, but the points have ${plural(dimension, "coordinate")}.`;
    throw new FairError("size-mismatch", message);
  }
  const { cost = "squared-euclidean" } = options;
  const sample = (points: Points, option: "sourceWeights" | "targetWeights"): Sample => ({
    columns: toColumns(points, kinds),
    weights: readPointWeights(options[option], points.length, option),
  });
  const samples = { source: sample(source, "sourceWeights"), target: sample(target, "targetWeights") };
  const metric =
    cost === "squared-euclidean"
      ? { scales: kinds.map(() => 1) }
      : pooledGower(samples.source.columns, samples.target.columns);
  const coupling = await couple(samples, typeof cost === "function" ? cost : metric, solver, options.signal);
  const sourceSide = { ...coupling.source, given: samples.source.weights };
  const targetSide = { ...coupling.target, given: samples.target.weights };
  return {
    ...planResult(coupling.solution, coupling.cost, sourceSide, targetSide),
    map: barycentricMap(coupling, metric),
  };
}

/** The cheapest way to move one sample onto another, for up to 1e8 pairs of distinct points. */
export async function exactTransport(
  source: Points,
  target: Points,
  options: ExactOptions & CostOptions = {},
): Promise<DiscreteTransport> {
  checkOptions("exactTransport", options, { ...exactRules, ...costRules });
  return transportPoints(source, target, options, networkSimplex(options));
}

/** Entropic transport of one sample onto another, for up to 5e7 pairs of distinct points. */
export async function sinkhornTransport(
  source: Points,
  target: Points,
  options: SinkhornOptions & CostOptions = {},
): Promise<DiscreteTransport> {
  checkOptions("sinkhornTransport", options, { ...sinkhornRules, ...costRules });
  return transportPoints(source, target, options, sinkhorn(options));
}
