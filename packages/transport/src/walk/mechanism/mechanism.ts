import type { Saved } from "@fair/core";
import type { AnyQuantileLearner, AnyQuantileModel } from "@fair/quantile";
import type { Anchor } from "../values/anchor.js";
import type { Bound } from "../values/bounds.js";
import type { Dependence } from "../values/dependence.js";
import type { Habit } from "../values/habit.js";
import type { Support } from "../values/support.js";
import type { Portion } from "./fit-jobs.js";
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

export interface FittedPortion<Model = AnyQuantileModel> extends Portion {
  readonly model: Model;
  /** Set on a model of who sits at the anchor. The others then model everyone else's values. */
  readonly isAnchor?: true;
}

/** Which values a moved variable may take, whatever the method that moves it. */
export interface Validity extends Pick<Step, "variable" | "observed"> {
  /** With an anchor, that of the people who are not at it. */
  readonly support: Support;
  /** Each group's standard deviation, which sets the slope of the map beyond the learner's reach. */
  readonly spreads: Float64Array;
  /** For each group, its own support where that differs. */
  readonly groupSupports?: readonly (Support | null)[];
  readonly habit?: Habit;
  readonly bounds?: readonly Bound[];
  readonly anchor?: Anchor;
  readonly dependence?: Dependence;
}

export function supportIn({ support, groupSupports }: Validity, group: number): Support {
  return groupSupports?.[group] ?? support;
}

/** The groups' mean standard deviation. */
export function typicalSpread({ spreads }: Validity): number {
  return spreads.reduce((sum, spread) => sum + spread / spreads.length, 0);
}

/** Everything about a variable that is not a learner's own. Plain data, saved as it is. */
export interface MechanismData extends Step, Validity {
  readonly rule: "rank" | "least-change" | "redraw";
  /** For unordered levels: the level code at each place in their order. Models and supports go by places. */
  readonly order?: Int32Array;
  /** Set when a group has too few values to learn from: the stratum that the learner knows each group as. */
  readonly strata?: Int32Array;
  /** The form that the learner gave the variable, if it says. */
  readonly form?: string;
  /** For each group, a correction for a learner that smears ties. */
  readonly warps?: readonly (Warp | null)[];
  /** For each group, the two factors by which the log odds of its lower and upper ranks are divided. */
  readonly rankSpreads?: Float64Array;
  /** The fold of each training cluster, while training rows are ranked by cross-fitting. */
  readonly foldOf?: ReadonlyMap<number, number>;
}

/** How one variable depends on its conditioning set, in every group. */
export interface Mechanism extends MechanismData {
  readonly learner: AnyQuantileLearner;
  /** Its models, under the name that model files have for portions. */
  readonly shares: readonly FittedPortion[];
}

export interface SavedMechanism extends MechanismData {
  readonly learner: { readonly name: string; readonly version: string };
  readonly shares: readonly FittedPortion<Saved>[];
}
