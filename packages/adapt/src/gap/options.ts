import type { Label } from "@fair/core";
import { is, type OptionRules } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import { type AdaptOptions, adaptRules } from "../options.js";

type Shared = "protectedAttribute" | "bands" | "kinds" | "weights" | "signal" | "onProgress";

/** Who is compared with whom, in what, and what is held equal. */
export interface GapOptions extends Pick<AdaptOptions, Shared> {
  /** The group that the others are compared with: one value for each protected column. */
  readonly baseline: Label | readonly Label[];
  /** The column that is compared: a number, or yes and no. A row without a value is left out, and counted. */
  readonly outcome: string;
  /** The level of the outcome whose share is compared. Default: 1, true or yes. */
  readonly positive?: Label;
  /** The columns to hold equal, in the order in which `steps` adds them. */
  readonly controls?: readonly string[];
  /** Instead of `controls`: a graph. Its causes of the outcome that the attribute does not affect are held equal. */
  readonly graph?: Graph;
  /** With `graph`: variables on which the attribute's effect is accepted, and which are held equal too. */
  readonly resolving?: readonly string[];
  /** A column that identifies people. Rows that share a value are one cluster in every interval. */
  readonly id?: string;
  /** A column of how many people each row stands for. The result is that of a table with a row for each of them. */
  readonly counts?: string;
  /** For a blank control: "drop" leaves the row out, and "error" refuses it. Default: it is a value of its own. */
  readonly missing?: AdaptOptions["missing"];
  /** The level of the intervals, and of each person's range. Default: 0.95. */
  readonly level?: number;
  /** For an outcome that is a number: also gives each person's expected value, range, shortfall and raise. */
  readonly people?: boolean;
  /** The seed of the model behind `people`. No gap depends on it. Default: 1. */
  readonly seed?: number;
}

const { protectedAttribute, bands, kinds, weights, signal, onProgress, positive, resolving } = adaptRules;
const { id, counts, missing, seed } = adaptRules;

export const gapRules: OptionRules<GapOptions> = {
  ...{ protectedAttribute, bands, kinds, weights, signal, onProgress, positive, resolving, id, counts, missing, seed },
  baseline: is.required({ ...adaptRules.baseline, expected: "the group that the others are compared with" }),
  outcome: is.required(is.text),
  controls: is.texts,
  graph: { ...adaptRules.graph, required: false },
  level: is.fraction,
  people: is.boolean,
};
