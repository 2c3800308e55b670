import { FairError, type Warning } from "@fair/core";
import { quote, quoteList, suggest } from "@fair/core/internal";
import { type AnyQuantileLearner, forest, multinomial } from "@fair/quantile";
import { checkLearner, requireSavable } from "@fair/quantile/internal";
import type { MechanismData } from "./mechanism/mechanism.js";

/** Which learner fits which variable. */
export interface LearnerOptions {
  /** The learner of every variable that `learners` does not name. Default: `forest()`. */
  readonly learner?: AnyQuantileLearner;
  /** A learner per variable. */
  readonly learners?: Readonly<Record<string, AnyQuantileLearner>>;
  /**
   * Whether the model will be saved. With true, a learner that cannot be is refused before any fitting. With false,
   * there is no warning of a model that holds training rows.
   */
  readonly savable?: boolean;
}

/** `holders` are the learners or methods in use whose saved state holds training rows. */
export function heldRowsWarnings(holders: readonly string[], { savable }: LearnerOptions): Warning[] {
  const message = `A saved model of ${quoteList([...new Set(holders)])} holds the training rows' own values. Guard its file as you guard the data.`;
  return holders.length > 0 && savable !== false ? [{ code: "holds-rows", message }] : [];
}

export function checkLearnerNames(learners: LearnerOptions["learners"], variables: readonly string[]): void {
  const stray = Object.keys(learners ?? {}).find((name) => !variables.includes(name));
  if (stray === undefined) return;
  const hint = suggest(stray, variables) || ` Its variables are ${quoteList(variables)}.`;
  throw new FairError(
    "unknown-column",
    `"learners" names ${quote(stray)}, which is not a variable of the model.${hint}`,
    { column: stray },
  );
}

export function chooseLearner(
  name: string,
  rule: MechanismData["rule"],
  isState: boolean,
  options: LearnerOptions & { readonly weights?: string },
): AnyQuantileLearner {
  const own = new Map(Object.entries(options.learners ?? {})).get(name);
  let learner = checkLearner(own ?? options.learner ?? forest());
  if (rule === "redraw" && !own?.supports?.classes) learner = multinomial();
  if ((rule === "least-change" || isState) && !learner.supports?.classes) learner = forest();
  if (options.weights !== undefined && !learner.supports?.weights) {
    const message = `The learner ${quote(learner.name)} does not support weights, and the variable ${quote(name)} needs them. Choose another learner, or leave the weights out.`;
    throw new FairError("weights-unsupported", message, { column: name });
  }
  if (options.savable) requireSavable(learner);
  return learner;
}
