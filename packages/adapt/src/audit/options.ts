import { type Data, FairError, type RunOptions, type SameShape } from "@fair/core";
import { checkOptions, is, type OptionRule, type OptionRules, quote, runOptionRules } from "@fair/core/internal";
import type { GroupMetricsOptions } from "@fair/metrics";
import { groupMetricsRules } from "@fair/metrics/internal";
import type { LoadOptions, TransformOptions, TransportModel } from "@fair/transport";
import { detailedRules } from "@fair/transport/internal";
import type { AdaptModel } from "../model.js";
import { modelRule } from "../stream/any-model.js";
import { drawsRule } from "./ask-scorer.js";

/** The options of `groupMetrics`, with columns given by name, and where the scores come from: `scores` or `scorer`. */
export interface AuditOptions<Input extends Data = Data>
  extends Omit<GroupMetricsOptions, "scores" | "groups" | "within" | "outcome" | "weights" | "ids">,
    Pick<TransformOptions, "unseen" | "drawSeed">,
    LoadOptions,
    RunOptions {
  /** The column that holds each person's group, or several. Default: the model's, and then its baseline too. */
  readonly protectedAttribute?: string | readonly string[];
  /** The column of scores or decisions. */
  readonly scores?: string;
  /** With `scores`: the column of the same model's scores for the twins. */
  readonly twinScores?: string;
  /** Gives one score or decision for each row. It gets people and twins in large batches, in the shape of the data. */
  readonly scorer?: (rows: SameShape<Input>) => ArrayLike<unknown> | Promise<ArrayLike<unknown>>;
  /** With `scorer`: what makes the twins. It comes from `adapt` or `transport`, or is the bytes that either saved. */
  readonly model?: AdaptModel | TransportModel | Uint8Array | ArrayBuffer;
  /** The column of true outcomes. */
  readonly outcome?: string;
  /** The column that identifies people, whom intervals resample and on whom draws depend. Default: the model's. */
  readonly id?: string;
  /** The column of weights. */
  readonly weights?: string;
  /** Control columns. Metrics are also given, and limits apply, among the people who agree in all of them. */
  readonly within?: string | readonly string[];
  /** Splits the change from each score to the twin's among the variables. Default: false. */
  readonly reasons?: boolean;
  /** How many times each twin is drawn, up to 1,000. Default: 1, the twin that the model serves. */
  readonly draws?: number;
  /** How many refits on groups that are dealt again measure the noise of the twins, up to 100. Default: 5. */
  readonly placebos?: number;
  /** The most that each named metric may be. */
  readonly max?: Readonly<Record<string, number>>;
  /** The least that each named metric may be. */
  readonly min?: Readonly<Record<string, number>>;
}

/** Each is a refit, and 99 already make a test at the 1% level. */
const MOST_PLACEBOS = 100;

const columns = is.either(is.text, is.texts);
const limits: OptionRule = {
  expected: "a number for each metric",
  accepts: (value) => is.object.accepts(value) && Object.values(value as object).every(is.number.accepts),
};
const { groups: _, ids: __, ...sharedRules } = groupMetricsRules;

const rules: OptionRules<AuditOptions> = {
  ...sharedRules,
  ...runOptionRules,
  protectedAttribute: columns,
  scores: is.text,
  twinScores: is.text,
  scorer: is.function,
  model: modelRule,
  learners: is.list,
  id: detailedRules.id,
  unseen: detailedRules.unseen,
  drawSeed: detailedRules.drawSeed,
  outcome: is.text,
  weights: is.text,
  within: columns,
  reasons: is.boolean,
  draws: drawsRule,
  placebos: is.whole(0, MOST_PLACEBOS),
  max: limits,
  min: limits,
};

const NEEDS = [
  ["twinScores", "scores"],
  ["model", "scorer"],
  ["reasons", "model"],
  ["draws", "model"],
  ["placebos", "model"],
] as const;

export function checkAuditOptions(options: AuditOptions): void {
  checkOptions("audit", options, rules);
  if ((options.scores === undefined) === (options.scorer === undefined)) {
    const message = 'An audit needs either "scores", a column, or "scorer", a function.';
    throw options.scorer ? new FairError("invalid-option", message) : new FairError("missing-option", message);
  }
  for (const [key, needed] of NEEDS) {
    if (!options[key] || options[needed] !== undefined) continue;
    throw new FairError("missing-option", `The option ${quote(key)} needs ${quote(needed)}.`);
  }
}
