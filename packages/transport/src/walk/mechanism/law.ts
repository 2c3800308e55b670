// The one place where a learner's model is asked anything about a person or their twin.
import type { Features } from "@fair/quantile";
import { interpolate, takeFeatures } from "@fair/quantile/internal";
import type { CheckedModel } from "./checked-model.js";
import type { MechanismData } from "./mechanism.js";
import { cellsOf, hasTies, isAtom, toValid } from "./support.js";

/** A variable's distribution for each of some rows, given that row's group and conditioning set. */
export interface Law {
  /** The ranks just below and at each row's value. They are equal unless the value is tied. */
  ranks(values: Float64Array): [Float64Array, Float64Array];
  /** Each row's quantile, which need not be a valid value yet. */
  at(levels: Float64Array): Float64Array;
  /** The valid value nearest to each answer, for people who had `observed`. `slopes` is the map's slope in the tail. */
  settle(answers: Float64Array, observed: Float64Array, slopes: Float64Array): Float64Array;
  /** For unordered levels: row i's probability of level k, at `i * levels + k`. */
  probabilities(): Float64Array;
  /** The standard deviation of each row's whole group. */
  spreads(): Float64Array;
  take(rows: Int32Array): Law;
}

/** `x` carries each row's group as its stratum. */
export function lawOf(mechanism: MechanismData, model: CheckedModel, x: Features): Law {
  const { support, warps, spreads } = mechanism;
  const groups = x.strata as Int32Array;
  const warped = (values: Float64Array, from: "values" | "learned", to: "values" | "learned"): Float64Array => {
    if (!warps) return values;
    return values.map((value, row) => {
      const warp = warps[groups[row]];
      return warp ? interpolate(warp[from], warp[to], value) : value;
    });
  };
  return {
    ranks(values) {
      if (!hasTies(support)) {
        const ranks = model.cdf(x, values);
        return [ranks, ranks];
      }
      const [low, high] = cellsOf(support, values).map((edge) => warped(edge, "values", "learned"));
      const [below, upTo] = model.cdfPair(x, low, high);
      const [least, most] = [support.min, support.max].map((end) => (isAtom(support, end) ? end : Number.NaN));
      return [
        below.map((rank, row) => (values[row] === least ? 0 : rank)),
        upTo.map((rank, row) => (values[row] === most ? 1 : rank)),
      ];
    },
    at: (levels) => warped(model.quantile(x, levels), "learned", "values"),
    settle: (answers, observed, slopes) =>
      answers.map((answer, row) => toValid(support, answer, observed[row], slopes[row])),
    probabilities: () => model.probabilities(x),
    spreads: () => Float64Array.from(groups, (group) => spreads[group]),
    take: (rows) => lawOf(mechanism, model, takeFeatures(x, rows)),
  };
}

/** Rows about to move: their values, the law that those came from, and the law that their twins' come from. */
export interface Journey {
  readonly own: Law;
  readonly target: Law;
  readonly values: Float64Array;
  readonly keys: Float64Array;
  /** The seed of this variable's draws. */
  readonly stream: number;
}
