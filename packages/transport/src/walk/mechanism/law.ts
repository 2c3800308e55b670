// The one place where a learner's model is asked anything about a person or their twin.
import type { Features } from "@fair/quantile";
import { interpolate, logistic, logit, takeFeatures, takeValues } from "@fair/quantile/internal";
import { cellOf, hasTies, isAmong, type Support, toValid } from "../values/support.js";
import { type CheckedModel, learnerError } from "./checked-model.js";
import { type Mechanism, supportIn } from "./mechanism.js";

/** A variable's distribution for each of some rows, given that row's group and conditioning set. */
export interface Law {
  /** The ranks just below and at each row's value. They are equal unless the value is tied. */
  ranks(values: Float64Array): [Float64Array, Float64Array];
  /** Each row's quantile, which need not be a valid value yet. */
  at(levels: Float64Array): Float64Array;
  /** The valid value nearest to each answer, for people who had `observed`. `slopes` is the map's slope in the tail. */
  settle(answers: Float64Array, observed: Float64Array, slopes: Float64Array): Float64Array;
  /** For unordered levels: row i's probability of level k, at `i * classes + k`. Only an impossible level has none. */
  probabilities(classes: number): Float64Array;
  /** The standard deviation of each row's whole group. */
  spreads(): Float64Array;
  /** The values that a row's group takes. */
  support(row: number): Support;
  take(rows: Int32Array): Law;
}

/** Keeps the ratio of two probabilities defined where a learner gives a level none. */
const FLOOR = 1e-9;

function cellEdges(values: Float64Array, supportAt: Law["support"]): Float64Array[] {
  const [low, high] = [values.slice(), values.slice()];
  for (let row = 0; row < values.length; row++) [low[row], high[row]] = cellOf(supportAt(row), values[row]);
  return [low, high];
}

/** A learner's probabilities, kept to the levels that each row's group has. */
function overHeldLevels(
  mechanism: Mechanism,
  table: Float64Array,
  classes: number,
  supportAt: Law["support"],
): Float64Array {
  const held = new Float64Array(table.length);
  for (let start = 0; start < table.length; start += classes) {
    const { atoms } = supportAt(start / classes);
    let total = 0;
    for (let k = 0; k < atoms.length; k++) total += Math.max(table[start + atoms[k]], FLOOR);
    if (total < 2 * FLOOR * atoms.length && !table.subarray(start, start + classes).some((chance) => chance > FLOOR)) {
      const culprit = { learner: mechanism.learner.name, variable: mechanism.variable };
      throw learnerError(culprit, "returned probabilities that are zero for every level.");
    }
    const scale = 1 / total;
    for (let k = 0; k < atoms.length; k++) held[start + atoms[k]] = Math.max(table[start + atoms[k]], FLOOR) * scale;
  }
  return held;
}

/** `x` carries each row's group as its stratum. */
export function lawOf(mechanism: Mechanism, model: CheckedModel, x: Features): Law {
  const { warps, spreads, rankSpreads } = mechanism;
  const groups = x.strata as Int32Array;
  const support = (row: number): Support => supportIn(mechanism, groups[row]);
  const warped = (values: Float64Array, from: "values" | "learned", to: "values" | "learned"): Float64Array => {
    if (!warps) return values;
    return values.map((value, row) => {
      const warp = warps[groups[row]];
      return warp ? interpolate(warp[from], warp[to], value) : value;
    });
  };
  const stretched = (levels: Float64Array, factor: (spread: number) => number): Float64Array => {
    if (!rankSpreads) return levels;
    return levels.map((level, row) => {
      const spread = rankSpreads[2 * groups[row] + Number(level > 0.5)];
      return spread === 1 || !(level > 0 && level < 1) ? level : insideUnit(logistic(factor(spread) * logit(level)));
    });
  };
  const drawnIn = (ranks: Float64Array): Float64Array => stretched(ranks, (spread) => 1 / spread);
  return {
    support,
    ranks(values) {
      if (!hasTies(mechanism.support)) {
        const ranks = drawnIn(model.cdf(x, values));
        return [ranks, ranks];
      }
      const [low, high] = cellEdges(values, support).map((edge) => warped(edge, "values", "learned"));
      const [below, upTo] = model.cdfPair(x, low, high).map(drawnIn);
      const isTiedEnd = (row: number, end: "min" | "max"): boolean =>
        values[row] === support(row)[end] && isAmong(support(row).atoms, values[row]);
      return [
        below.map((rank, row) => (isTiedEnd(row, "min") ? 0 : rank)),
        upTo.map((rank, row) => (isTiedEnd(row, "max") ? 1 : rank)),
      ];
    },
    at: (levels) =>
      warped(
        model.quantile(
          x,
          stretched(levels, (spread) => spread),
        ),
        "learned",
        "values",
      ),
    settle: (answers, observed, slopes) =>
      answers.map((answer, row) => toValid(support(row), answer, observed[row], slopes[row])),
    probabilities: (classes) => overHeldLevels(mechanism, model.probabilities(x), classes, support),
    spreads: () => takeValues(spreads, groups),
    take: (rows) => lawOf(mechanism, model, takeFeatures(x, rows)),
  };
}

/** Rows about to move: their values, and the law that those came from. */
export interface Journey {
  readonly own: Law;
  readonly values: Float64Array;
  readonly keys: Float64Array;
  /** The seed of this variable's draws. */
  readonly stream: number;
}

/** Learners take only levels strictly between 0 and 1. */
const NEAREST_TO_END = 1e-9;

export const insideUnit = (level: number): number => Math.min(Math.max(level, NEAREST_TO_END), 1 - NEAREST_TO_END);
