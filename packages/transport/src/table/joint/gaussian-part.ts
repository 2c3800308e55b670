// The Gaussian optimal map on a table. A column of counts, levels or spikes is far from Gaussian, so there the map
// only orders people, and each gets the target's own value at their rank.
import { type Column, deriveSeed, FairError, keyedUniform } from "@fair/core";
import { countBelow, quote } from "@fair/core/internal";
import { Matrix, solve } from "ml-matrix";
import { type Gaussian, momentsOf } from "../../closed-form/gaussian.js";
import {
  type AffineParameters,
  applyAffine,
  buresWasserstein,
  firstDependent,
  gaussianMap,
} from "../../closed-form/gaussian-maps.js";
import { mergeDuplicates, pointAt, type Sample } from "../../discrete/distinct-points.js";
import { sharesOf } from "../../points.js";
import type { SolverSummary } from "../fitted.js";
import { findSpikes, needsDraw } from "./valid-values.js";

/** A distribution function: the distinct values in order, and the share of the weight up to and with each. */
export interface Staircase {
  readonly values: Float64Array;
  readonly cumulative: Float64Array;
}

export interface GaussianPart extends AffineParameters {
  readonly sourceCovariance: Gaussian["covariance"];
  /** For each column that is matched by rank, its distribution in the mapped source and in the target. */
  readonly margins: readonly (readonly [Staircase, Staircase] | null)[];
}

function staircaseOf(column: Column, weights: Float64Array): Staircase {
  const distinct = mergeDuplicates({ columns: [column], weights });
  const cumulative = sharesOf(distinct.weights);
  for (let i = 1; i < cumulative.length; i++) cumulative[i] += cumulative[i - 1];
  return { values: distinct.columns[0].values, cumulative };
}

function refuseUnfit({ columns }: Sample, source: Gaussian): void {
  const nominal = columns.find(({ kind }) => kind === "nominal");
  if (nominal) {
    const message = `The Gaussian map needs ordered values, and ${quote(nominal.name)} is nominal. Declare its levels in order, leave it out, or use the sequential or exact method.`;
    throw new FairError("unsupported-kind", message, { column: nominal.name });
  }
  const column = columns[firstDependent(source)]?.name;
  if (column === undefined) return;
  const message = `The source group's covariance is singular: there, ${quote(column)} is constant or a linear function of other columns. Leave it out, or use the sequential or exact method.`;
  throw new FairError("singular-covariance", message, { column });
}

export function fitGaussianPart(source: Sample, target: Sample): { gaussian: GaussianPart; solver: SolverSummary } {
  const [from, to] = [source, target].map(({ columns, weights }) =>
    momentsOf(
      columns.map(({ values }) => values),
      weights,
    ),
  );
  refuseUnfit(source, from);
  const { map: _, ...affine } = gaussianMap(from, to);
  const mapped = Array.from(source.weights, (_, row) => applyAffine(affine, pointAt(source.columns, row)));
  const margins = target.columns.map((column, k): GaussianPart["margins"][number] => {
    if (!needsDraw(column, findSpikes(column))) return null;
    const values = Float64Array.from(mapped, (point) => point[k]);
    return [staircaseOf({ ...column, values }, source.weights), staircaseOf(column, target.weights)];
  });
  return {
    gaussian: { ...affine, sourceCovariance: from.covariance, margins },
    solver: { cost: buresWasserstein(from, to) ** 2, converged: true, iterations: 0, regularization: 0 },
  };
}

/** The point with each missing coordinate at its mean given the others. */
function completed({ sourceMean, sourceCovariance }: GaussianPart, point: number[]): number[] {
  const known = [...point.keys()].filter((k) => !Number.isNaN(point[k]));
  if (known.length === point.length) return point;
  if (known.length === 0) return [...sourceMean];
  const block = new Matrix(known.map((a) => known.map((b) => sourceCovariance[a][b])));
  const pull = solve(block, Matrix.columnVector(known.map((k) => point[k] - sourceMean[k]))).getColumn(0);
  return point.map((value, k) =>
    Number.isNaN(value) ? known.reduce((sum, b, i) => sum + sourceCovariance[k][b] * pull[i], sourceMean[k]) : value,
  );
}

function matchRank([own, target]: readonly [Staircase, Staircase], value: number, draw: number): number {
  const place = countBelow(own.values, value);
  const below = own.cumulative[place - 1] ?? 0;
  const rank = own.values[place] === value ? below + draw * (own.cumulative[place] - below) : below;
  return target.values[Math.min(countBelow(target.cumulative, rank), target.values.length - 1)];
}

/** How far a value lies below (negative) or above everything seen. */
function excess({ values }: Staircase, value: number): number {
  return Math.min(0, value - values[0]) + Math.max(0, value - values[values.length - 1]);
}

export function moveByGaussian(
  part: GaussianPart,
  columns: readonly Column[],
  keys: Float64Array,
  seed: number,
): Float64Array[] {
  const twins = columns.map(() => new Float64Array(keys.length));
  const streams = columns.map(({ name }) => deriveSeed(seed, "draw", name));
  for (const [row, key] of keys.entries()) {
    const mapped = applyAffine(part, completed(part, pointAt(columns, row)));
    for (const [k, margin] of part.margins.entries()) {
      twins[k][row] = margin ? matchRank(margin, mapped[k], keyedUniform(streams[k], key)) : mapped[k];
      if (margin && !columns[k].levels) twins[k][row] += excess(margin[0], mapped[k]);
    }
  }
  return twins;
}
