import type { Data, RunOptions, SameShape } from "@fair/core";
import { is, type OptionRules, runOptionRules } from "@fair/core/internal";
import type { DetailedTransformOptions, LoadOptions, TransportModel } from "@fair/transport";
import { detailedRules } from "@fair/transport/internal";
import { drawsRule } from "../audit/ask-scorer.js";
import type { AdaptModel } from "../model.js";
import { modelRule } from "../stream/any-model.js";

/** Options of `fairScore`. A model that has learned its score keeps the `draws`, `drawSeed` and `strength` of then. */
export interface FairScoreOptions<Input extends Data = Data>
  extends Pick<DetailedTransformOptions, "missing" | "unseen" | "badRows" | "strength" | "drawSeed">,
    LoadOptions,
    RunOptions {
  /**
   * A model from `adapt` or `transport`, which learns its final map from the rows; or one from `fairScore`, which only
   * scores. Either may be the bytes that it saved.
   */
  readonly model: AdaptModel | TransportModel | Uint8Array | ArrayBuffer;
  /** Gives one number for each row, from that row alone. It gets twins in large batches, in the shape of the data. */
  readonly scorer: (rows: SameShape<Input>) => ArrayLike<unknown> | Promise<ArrayLike<unknown>>;
  /** How many possible twins each score is the mean of, up to 1,000. Default: 128. */
  readonly draws?: number;
  /** Splits each fair score among the person's recorded variables. Default: false. */
  readonly reasons?: boolean;
  /** The column that identifies people. No score depends on it. Default: the model's, if the rows have it. */
  readonly id?: string;
}

const { missing, unseen, badRows, strength, drawSeed, id } = detailedRules;

export const fairScoreRules: OptionRules<FairScoreOptions> = {
  ...{ missing, unseen, badRows, strength, drawSeed, id },
  ...runOptionRules,
  learners: is.list,
  model: is.required(modelRule),
  scorer: is.required(is.function),
  draws: drawsRule,
  reasons: is.boolean,
};
