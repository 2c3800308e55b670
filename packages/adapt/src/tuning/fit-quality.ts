import type { Data } from "@fair/core";
import { checkOptions } from "@fair/core/internal";
import { crossValidate, type LearnerQuality } from "@fair/quantile";
import { type OrTiers, withGraph } from "../tiers.js";
import { eachVariable, type FitQualityOptions, fitQualityRules } from "./each-variable.js";

/** How well one adapted variable is predicted from its parents and group. */
export interface VariableQuality extends LearnerQuality {
  /** The variable's name. */
  readonly variable: string;
}

/** The k-fold loss, coverage and rank uniformity of the learner that `adapt` would use for each adapted variable. */
export async function fitQuality(data: Data, given: OrTiers<FitQualityOptions>): Promise<VariableQuality[]> {
  const options = withGraph(given);
  checkOptions("fitQuality", options, fitQualityRules);
  return eachVariable(data, options, async ({ variable, learner }, rows, settings) => ({
    variable,
    ...(await crossValidate(learner, rows, settings)),
  }));
}
