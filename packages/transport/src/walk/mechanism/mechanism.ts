import type { Saved } from "@fair/core";
import type { QuantileLearner, QuantileModel } from "@fair/quantile";
import type { Share } from "./fit-jobs.js";
import type { Support } from "./support.js";
import type { Warp } from "./warp.js";

/** How unordered categories move. */
export type CategoryRule = "least-change" | "ordered" | "redraw";

/** One variable's turn in the walk. */
export interface Step {
  readonly variable: string;
  /** The conditioning set, without the protected columns. */
  readonly given: readonly string[];
  /** The members of `given`, and the protected columns, that keep their observed value when the twin is looked up. */
  readonly observed: readonly string[];
}

export interface FittedShare<Model = QuantileModel> extends Share {
  readonly model: Model;
}

/** Everything about a variable that is not a learner's own. Plain data, saved as it is. */
export interface MechanismData extends Step {
  readonly rule: "rank" | "least-change" | "redraw";
  /** For unordered levels that move by rank: the level code at each place in their order. */
  readonly order?: Int32Array;
  /** The form that the learner gave the variable, if it says. */
  readonly form?: string;
  readonly support: Support;
  /** Each group's standard deviation, which sets the slope of the map beyond the learner's reach. */
  readonly spreads: Float64Array;
  /** For each group, a correction for a learner that smears ties. */
  readonly warps?: readonly (Warp | null)[];
  /** The fold of each training cluster, while training rows are ranked by cross-fitting. */
  readonly foldOf?: Int8Array;
}

/** How one variable depends on its conditioning set, in every group. */
export interface Mechanism extends MechanismData {
  readonly learner: QuantileLearner;
  readonly shares: readonly FittedShare[];
}

export interface SavedMechanism extends MechanismData {
  readonly learner: { readonly name: string; readonly version: string };
  readonly shares: readonly FittedShare<Saved>[];
}
