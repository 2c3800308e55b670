// Everything that was fitted, as plain data. It is also the saved form, which docs/forest.md describes.
import type { Signature } from "../signature.js";
import type { Product } from "./additive/additive.js";
import type { Binning } from "./binning.js";
import type { Factors } from "./trees/factors.js";
import type { Trees } from "./trees/trees.js";

export interface Ordered {
  readonly knots: Float64Array;
  /** Whether values are whole numbers. */
  readonly isWhole: boolean;
  /** The cuts of all strata or of each, with two reaches for each list, and the noise of all or of each. */
  readonly cuts: readonly Float64Array[];
  readonly reaches: Float64Array;
  readonly noises: readonly Float64Array[];
  /** The cuts between the cells that the leaves count. */
  readonly borders: Int32Array;
  /** The location that all strata share, as a flat function. */
  readonly location: Float64Array;
  readonly products: readonly Product[];
  /** What each stratum adds to it: a level, and tables for some parents. */
  readonly levels: Float64Array;
  readonly own: readonly { readonly stratum: number; readonly parent: number; readonly table: Float64Array }[];
  /** What each leaf adds to it. */
  readonly shifts?: Float64Array;
  /** The log scale is a flat function within `bounds`, plus the stratum's spread. */
  readonly logScale: Float64Array;
  readonly bounds: readonly [number, number];
  readonly spreads: Float64Array;
}

export interface Nominal {
  readonly shares: Float64Array;
  /** For each stratum and class, the logarithm of a factor. */
  readonly tilts: Float64Array;
}

/** What only the fit's own rows and its weighing need. A model file has none of it. */
export interface Training {
  /** Deals people into folds. */
  readonly seed: number;
  /** What is added to the location when each fold leaves. */
  readonly folds: readonly Float64Array[];
  /** The evidence that the strata's levels or tilts differ, as a squared normal score. */
  readonly square: number;
  /** How far the strata differ in finer ways. */
  readonly fineWeight: number;
  /** The levels or tilts in full, and the weight that they have now. */
  readonly differences: Float64Array;
  readonly weight: number;
  /** What the shared location takes over from the levels as their weight falls. */
  readonly explained: Float64Array;
}

export interface Fitted<Target> {
  readonly target: Target;
  readonly trees?: Trees;
  readonly factors?: Factors;
  readonly training: Omit<Training, "seed" | "weight">;
}

export interface ForestState extends Omit<Fitted<Ordered | Nominal>, "training"> {
  readonly columns: Signature;
  readonly binnings: readonly Binning[];
  readonly strataCount: number;
  readonly training?: Training;
}
