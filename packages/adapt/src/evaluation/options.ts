import type { Data, SameShape } from "@fair/core";
import { is, type OptionRules } from "@fair/core/internal";
import { type BootstrapOptions, bootstrapRules } from "../bootstrap/bootstrap.js";

/** The options of `adapt`, the model to judge, and the rows to judge it on. */
export interface EvaluateOptions<Input extends Data = Data, Test extends Data = Data, Model = unknown>
  extends Omit<BootstrapOptions, "test" | "replicates" | "firstReplicate" | "keepModels" | "onReplicate"> {
  /** Held-out rows. Accuracy is measured against their observed outcome, if they have one. */
  readonly test: Test;
  /** Trains the model on rows, which have the outcome and the shape of the training data. */
  readonly train: (rows: SameShape<Input>) => Model | Promise<Model>;
  /** Gives one score for each row. The rows have no outcome column. */
  readonly predict: (model: Model, rows: SameShape<Test>) => ArrayLike<number> | Promise<ArrayLike<number>>;
  /** What the model that scores the twins is trained on. Default: "adapted". */
  readonly trainOn?: "adapted" | "original";
  /** A score of at least this is a positive decision. Default: 0.5 if all scores are from 0 to 1. */
  readonly threshold?: number;
  /** How many times to repeat it all, for intervals and stability: 0 (the default), or at least 2. */
  readonly replicates?: number;
}

const { firstReplicate: _first, keepModels: _keep, onReplicate: _on, ...sharedRules } = bootstrapRules;
export const evaluateRules: OptionRules<EvaluateOptions> = {
  ...sharedRules,
  test: is.required(is.object),
  train: is.required(is.function),
  predict: is.required(is.function),
  trainOn: is.oneOf("adapted", "original"),
  threshold: is.number,
  replicates: is.either({ expected: "0", accepts: (value) => value === 0 }, is.whole(2, 10_000)),
};
