// A discrete plan as a map on a table. A continuous column takes the mean of a row's partners. Counts, levels and
// spikes cannot be averaged, so they all come from one partner, drawn from the plan: a combination that really occurs.
import { type Column, deriveSeed, keyedUniform } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import { findNearest, meanOver } from "../../discrete/barycenters.js";
import type { Metric } from "../../discrete/costs.js";
import type { Coupling } from "../../discrete/coupling.js";
import type { PlanRow } from "../../discrete/problem.js";
import { sharesOf, sumOf } from "../../points.js";
import { needsDraw } from "./valid-values.js";

/** A row of a dense plan keeps this many partners, and its share of `SHARED_PARTNERS` more. */
const FEWEST_PARTNERS = 64;
const SHARED_PARTNERS = 65_536;

export interface PairedColumn {
  /** Its value at each distinct source point. The points are in sorted order. */
  readonly source: Float64Array;
  /** If it is continuous, each source point's mean over the partners that are not at a spike. */
  readonly means?: Float64Array;
  /** If it needs draws, its value at each distinct target point. */
  readonly target?: Float64Array;
  readonly spikes: readonly number[];
}

/** Source point i's partners are `targets` from `starts[i]` up to `starts[i + 1]`. */
export interface Partners {
  readonly starts: Int32Array;
  readonly targets: Int32Array;
  /** Within each source point, the chance of a partner or any before it. */
  readonly cumulative: Float64Array;
}

export interface PairedPart {
  readonly metric: Metric;
  readonly columns: readonly PairedColumn[];
  readonly partners?: Partners;
}

/** A long row's chances are rounded to multiples of 1/most, without bias, so that a model need not hold a dense plan. */
function* chancesOf({ targets, masses }: PlanRow, most: number, phase: number): Generator<[number, number]> {
  const total = sumOf(masses);
  let sum = 0;
  let reached = 0;
  for (let k = 0; k < targets.length; k++) {
    sum += masses[k];
    const cumulative = targets.length > most ? Math.floor((sum / total) * most + phase) / most : sum / total;
    if (cumulative > reached) yield [targets[k], cumulative];
    reached = cumulative;
  }
}

function listPartners({ source, solution }: Coupling, seed: number): Partners {
  const stream = deriveSeed(seed, "partners");
  const [starts, targets, cumulative]: number[][] = [[0], [], []];
  for (const [i, share] of sharesOf(source.weights).entries()) {
    const most = FEWEST_PARTNERS + Math.ceil(share * SHARED_PARTNERS);
    for (const [target, chance] of chancesOf(solution.row(i), most, keyedUniform(stream, i))) {
      targets.push(target);
      cumulative.push(chance);
    }
    starts.push(targets.length);
  }
  return {
    starts: Int32Array.from(starts),
    targets: Int32Array.from(targets),
    cumulative: Float64Array.from(cumulative),
  };
}

export function pairedPart(coupling: Coupling, metric: Metric, spikes: readonly number[][], seed: number): PairedPart {
  const { source, target, solution } = coupling;
  const columns = target.columns.map((column, k): PairedColumn => {
    // A point with all its partners at spikes never uses its mean.
    const meanOf = (_: number, i: number): number => meanOver(solution.row(i), column.values, spikes[k]) || 0;
    return {
      source: source.columns[k].values,
      means: column.kind === "continuous" ? source.weights.map(meanOf) : undefined,
      target: needsDraw(column, spikes[k]) ? column.values : undefined,
      spikes: spikes[k],
    };
  });
  return { metric, columns, partners: columns.some(({ target }) => target) ? listPartners(coupling, seed) : undefined };
}

function drawPartner({ starts, targets, cumulative }: Partners, source: number, draw: number): number {
  const chances = cumulative.subarray(starts[source], starts[source + 1] - 1);
  return targets[starts[source] + countBelow(chances, draw)];
}

/** A row is moved as its nearest source point is, and a number keeps its offset from that point. */
export function moveByPairs(
  part: PairedPart,
  columns: readonly Column[],
  keys: Float64Array,
  seed: number,
): Float64Array[] {
  const { partners } = part;
  const sources = columns.map((column, k) => ({ ...column, values: part.columns[k].source }));
  const nearest = findNearest(sources, part.metric, columns);
  const stream = deriveSeed(seed, "draw", "partner");
  const drawn =
    partners && nearest.map((source, row) => drawPartner(partners, source, keyedUniform(stream, keys[row])));
  return part.columns.map(({ source, means, target, spikes }, k) =>
    columns[k].values.map((value, row) => {
      const partnerValue = target && drawn ? target[drawn[row]] : Number.NaN;
      if (columns[k].levels || spikes.includes(partnerValue)) return partnerValue;
      return (means ? means[nearest[row]] : partnerValue) + (value - source[nearest[row]]);
    }),
  );
}
