// A model file is untrusted. A state that passes these checks cannot hang, read out of bounds or answer NaN.
import type { Saved } from "@fair/core";
import { isListOf } from "@fair/core/internal";
import { areCoefficients, isIncreasing, isTyped, isWholeBetween, readState } from "../saved-state.js";
import { isSignature } from "../signature.js";
import { tableOffsets } from "./additive/additive.js";
import { type Binning, sizeOf } from "./binning.js";
import { NOISE_POINTS } from "./ordered/noise.js";
import { FOLDS } from "./sample.js";
import type { ForestState, Nominal, Ordered } from "./state.js";
import { type Counts, MOST_CELLS } from "./trees/factors.js";
import { positionOffsets, THRESHOLD_BITS } from "./trees/trees.js";

/** Far beyond any fitted logarithm, and small enough that its exponential is a number. */
const LARGEST_LOG = 200;

const isWithin = (value: unknown, least: number, most: number): boolean =>
  typeof value === "number" && value >= least && value <= most;

function areWithin(
  values: unknown,
  length: number | undefined,
  least: number,
  most: number,
  type: "Float64Array" | "Int32Array" = "Float64Array",
): boolean {
  return isTyped(values, type, length) && (values as Float64Array).every((value) => value >= least && value <= most);
}

const neverFall = (values: Float64Array | Int32Array): boolean =>
  values.every((value, i) => i === 0 || value >= values[i - 1]);

function isBinning(binning: Binning | undefined, levels: readonly unknown[] | undefined): boolean {
  if (typeof binning !== "object" || binning === null) return false;
  if (!("knots" in binning))
    return levels !== undefined && areWithin(binning.codes, levels.length + 1, 0, levels.length + 1, "Int32Array");
  const { knots } = binning;
  return (
    isTyped(knots, "Float64Array", 0) ||
    (isIncreasing(knots) && Number.isFinite(4 * (knots[knots.length - 1] - knots[0])))
  );
}

/** The number of leaves, or NaN. Children come after their parent, so no path loops. */
function countLeaves({ trees, binnings }: ForestState): number {
  if (!isTyped(trees?.nodes, "Int32Array") || !trees) return Number.NaN;
  const { roots, nodes, positions } = trees;
  const isNode = (at: number): boolean => at >= 0 && at % 2 === 0 && at + 1 < nodes.length;
  if (!isTyped(roots, "Int32Array") || roots.length === 0 || roots.length % 2 || !roots.every(isNode))
    return Number.NaN;
  if (!isTyped(positions, "Uint8Array", roots.length * positionOffsets(binnings)[binnings.length])) return Number.NaN;
  let leaves = 0;
  for (let at = 0; at < nodes.length; at += 2) {
    if (nodes[at] < 0) leaves = Math.max(leaves, -nodes[at]);
    else if (nodes[at] >> THRESHOLD_BITS >= binnings.length || nodes[at + 1] <= at || !isNode(nodes[at + 1] + 2))
      return Number.NaN;
  }
  return leaves;
}

function areCounts(counts: Counts | undefined, leaves: number, cells: number): boolean {
  if (!counts || !isTyped(counts.entries, "Int32Array")) return false;
  const { starts, entries } = counts;
  return (
    areWithin(starts, leaves + 1, 0, entries.length, "Int32Array") &&
    neverFall(starts) &&
    entries.every((entry) => entry >= 0 && (entry & MOST_CELLS) < cells)
  );
}

function hasLeaves(state: ForestState): boolean {
  const { target, trees, factors } = state;
  const shifts = "tilts" in target ? undefined : target.shifts;
  if (trees === undefined) return factors === undefined && shifts === undefined;
  const leaves = countLeaves(state);
  if (Number.isNaN(leaves) || (shifts !== undefined && !areCoefficients(shifts, leaves))) return false;
  const cells = "tilts" in target ? target.shares.length : target.borders.length + 1;
  return (
    factors === undefined ||
    (isWithin(factors?.floor, 1e-9, 1) &&
      areWithin(factors.units, cells, 0, 1e30) &&
      areCounts(factors.shared, leaves, cells) &&
      (factors.own === undefined ||
        (areCounts(factors.own, leaves, cells) &&
          isTyped(factors.own.strata, "Int32Array", factors.own.entries.length))))
  );
}

function isNominal({ shares, tilts }: Nominal, { strataCount }: ForestState): boolean {
  return (
    areWithin(shares, undefined, 0, 1.001) &&
    shares.some((share) => share > 1e-30) &&
    areWithin(tilts, strataCount * shares.length, -LARGEST_LOG, LARGEST_LOG)
  );
}

function hasShape({ knots, cuts, reaches, noises, borders, isWhole }: Ordered, { strataCount }: ForestState): boolean {
  const byStratum = <Item>(list: readonly Item[], holds: (item: Item) => boolean): boolean =>
    isListOf(list, holds) && [1, strataCount].includes(list.length);
  return (
    isIncreasing(knots) &&
    typeof isWhole === "boolean" &&
    byStratum(cuts, (own) => areCoefficients(own, 2 * knots.length) && neverFall(own)) &&
    areWithin(reaches, 2 * cuts.length, Number.MIN_VALUE, Number.MAX_VALUE) &&
    byStratum(noises, (own) => areCoefficients(own, NOISE_POINTS) && isIncreasing(own)) &&
    areWithin(borders, undefined, 0, 2 * knots.length - 1, "Int32Array") &&
    neverFall(borders)
  );
}

function hasRegression(target: Ordered, { binnings, strataCount }: ForestState): boolean {
  const { location, products, levels, own, logScale, bounds, spreads } = target;
  const length = tableOffsets(binnings)[binnings.length] + 1;
  const isTable = (parent: number, table: unknown): boolean =>
    isWholeBetween(parent, 0, binnings.length - 1) && areCoefficients(table, 2 * sizeOf(binnings[parent]));
  return (
    isListOf(products, (product) =>
      [0, 1].every((side) => isTable(product?.parents?.[side], product?.lines?.[side])),
    ) &&
    areCoefficients(location, length + products.length) &&
    areCoefficients(levels, strataCount) &&
    isListOf(own, (one) => isWholeBetween(one?.stratum, 0, strataCount - 1) && isTable(one.parent, one.table)) &&
    new Set(own.map(({ stratum, parent }) => `${stratum} ${parent}`)).size === own.length &&
    areCoefficients(logScale, length) &&
    isListOf(bounds, (bound) => isWithin(bound, -LARGEST_LOG, LARGEST_LOG), 2) &&
    areWithin(spreads, strataCount, -LARGEST_LOG, LARGEST_LOG)
  );
}

function hasTraining({ training, target }: ForestState): boolean {
  if (training === undefined) return true;
  const [width, differences] = "tilts" in target ? [0, target.tilts] : [target.location.length, target.levels];
  return (
    isWholeBetween(training?.seed, 0, 2 ** 32) &&
    isListOf(training.folds, (change) => areCoefficients(change, width), width && FOLDS) &&
    isWithin(training.square, 0, Number.MAX_VALUE) &&
    [training.fineWeight, training.weight].every((weight) => isWithin(weight, 0, 1)) &&
    areCoefficients(training.differences, differences.length) &&
    areCoefficients(training.explained, "tilts" in target ? 0 : target.logScale.length)
  );
}

export function readForestState(saved: Saved, version: string | undefined): ForestState {
  const checks: Record<string, (state: ForestState) => boolean> = {
    dimensions: ({ columns, strataCount }) => isSignature(columns) && isWholeBetween(strataCount, 1, 2 ** 32),
    bins: ({ binnings, columns }) =>
      Array.isArray(binnings) &&
      binnings.length === columns.length &&
      columns.every(({ levels }, j) => isBinning(binnings[j], levels)),
    coefficients: (state) => {
      const { target } = state;
      if (typeof target !== "object" || target === null) return false;
      return "tilts" in target ? isNominal(target, state) : hasShape(target, state) && hasRegression(target, state);
    },
    trees: hasLeaves,
    folds: hasTraining,
  };
  return readState("forest", saved, version, checks, "3");
}
