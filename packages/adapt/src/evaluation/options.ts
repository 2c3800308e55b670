import type { Data, SameShape } from "@fair/core";
import { is, type OptionRules } from "@fair/core/internal";
import { strengthRule } from "@fair/transport/internal";
import { type BootstrapOptions, bootstrapRules } from "../bootstrap/bootstrap.js";

/** The options of `adapt`, the model to judge, and the rows to judge it on. */
export interface EvaluateOptions<Input extends Data = Data, Test extends Data = Data, Model = unknown>
  extends Omit<BootstrapOptions, "test" | "replicates" | "firstReplicate" | "keepModels" | "onReplicate"> {
  /** Held-out rows. Accuracy is measured against their observed outcome, if they have one. */
  readonly test: Test;
  /** Trains the model on rows, which all have an outcome, in the shape of the training data. */
  readonly train: (rows: SameShape<Input>) => Model | Promise<Model>;
  /** Gives one score for each row. The rows have no outcome column. */
  readonly predict: (model: Model, rows: SameShape<Test>) => ArrayLike<number> | Promise<ArrayLike<number>>;
  /**
   * The model that is judged after adaptation. "adapted" (the default) is trained on twins, and "original" on the rows
   * as they are; both score twins. "adapted-outcome" learns the twins' outcomes from the recorded columns, and scores
   * those: its rows have no protected column, and it needs no twin when deciding.
   */
  readonly trainOn?: "adapted" | "original" | "adapted-outcome";
  /** What that model's decisions rest on: one "drawn-twin" (the default), or the "fair-score", learned on the training rows. */
  readonly decideOn?: "drawn-twin" | "fair-score";
  /** Also compares twins with simpler remedies at one selection rate, in `comparison`. The test rows need their outcome. */
  readonly alternatives?: boolean;
  /** Strengths from 0 to 1 at which to judge the model too, in `frontier`. The adaptation is fitted once for all. */
  readonly strengths?: readonly number[];
  /** A score of at least this is a positive decision. Default: 0.5 if all scores are from 0 to 1. */
  readonly threshold?: number;
  /** For an outcome that is a number: the least value that merits a positive decision. `train` still gets the numbers. */
  readonly positiveFrom?: number;
  /** How many times to repeat it all, for intervals and stability: 0 (the default), or at least 2. */
  readonly replicates?: number;
}

/** Every hundredth. Each costs a training of the caller's model. */
const MOST_STRENGTHS = 101;

const { firstReplicate: _first, keepModels: _keep, onReplicate: _on, ...sharedRules } = bootstrapRules;
export const evaluateRules: OptionRules<EvaluateOptions> = {
  ...sharedRules,
  test: is.required(is.object),
  train: is.required(is.function),
  predict: is.required(is.function),
  trainOn: is.oneOf("adapted", "original", "adapted-outcome"),
  decideOn: is.oneOf("drawn-twin", "fair-score"),
  alternatives: is.boolean,
  strengths: {
    expected: `a list of 1 to ${MOST_STRENGTHS} numbers from 0 to 1`,
    accepts: (value) =>
      Array.isArray(value) && value.length > 0 && value.length <= MOST_STRENGTHS && value.every(strengthRule.accepts),
  },
  threshold: is.number,
  positiveFrom: is.number,
  replicates: is.either({ expected: "0", accepts: (value) => value === 0 }, is.whole(2, 10_000)),
};
