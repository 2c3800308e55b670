import { type Data, isFairError, type Warning } from "@fair/core";
import { checkOptions, is, quote } from "@fair/core/internal";
import {
  type AnyQuantileLearner,
  type Candidate,
  type CandidateScore,
  type CrossValidationOptions,
  forest,
  type GridSearch,
  gridSearch,
  linear,
  neighbors,
  type QuantileLearner,
  type TrainingData,
} from "@fair/quantile";
import { type OrTiers, withGraph } from "../tiers.js";
import { eachVariable, type FitQualityOptions, fitQualityRules, type Task } from "./each-variable.js";

/** The options of `adapt`, and what to try. `learner` is tried first; a variable in `learners` keeps its own. */
export interface TuneOptions<Learner extends AnyQuantileLearner = QuantileLearner> extends FitQualityOptions {
  /** A learner to try before the candidates. */
  readonly learner?: Learner;
  /** The variables that keep a learner of their own. */
  readonly learners?: Readonly<Record<string, Learner>>;
  /** Learners, and grids of their options. Default: the forest with leaves of 5 and 20 rows, linear and neighbors. */
  readonly candidates?: readonly Candidate<Learner>[];
}

/** One variable's search, as plain data. */
export interface VariableScores {
  /** The variable's name. */
  readonly variable: string;
  /** Each candidate's name, options and quality, best first. */
  readonly scores: readonly CandidateScore[];
}

/** The result of `tune`. */
export interface Tuning<Learner extends AnyQuantileLearner = QuantileLearner> {
  /** The best learner for each adapted variable, ready to be the `learners` option of `adapt`. */
  readonly learners: Readonly<Record<string, Learner>>;
  /** The adapted variables, in causal order. */
  readonly variables: readonly VariableScores[];
  /** Candidates that were skipped, and why. */
  readonly warnings: readonly Warning[];
}

function defaultCandidates(): Candidate[] {
  return [{ learner: forest, grid: { leafSize: [5, 20] } }, linear(), neighbors()];
}

/** As in `adapt`, categories that no candidate can model go to the learner that would otherwise take them. */
async function search(
  candidates: readonly Candidate<AnyQuantileLearner>[],
  { variable, learner }: Task,
  rows: TrainingData,
  settings: CrossValidationOptions,
): Promise<GridSearch<AnyQuantileLearner>> {
  try {
    return await gridSearch(candidates, rows, settings);
  } catch (error) {
    if (!isFairError(error) || error.code !== "unsupported-target") throw error;
    const message = `No candidate can model the categories of ${quote(variable)}, so it keeps the learner ${quote(learner.name)}.`;
    const warnings: Warning[] = [{ code: "skipped-candidate", message, column: variable }];
    return { ...(await gridSearch([learner], rows, settings)), warnings };
  }
}

/** Finds the learner and options with the least k-fold loss for each adapted variable. */
export function tune(data: Data, options: OrTiers<TuneOptions>): Promise<Tuning>;
/** The same, for learners whose models may answer with promises or grids. */
export function tune(
  data: Data,
  options: OrTiers<TuneOptions<AnyQuantileLearner>>,
): Promise<Tuning<AnyQuantileLearner>>;
export async function tune(
  data: Data,
  given: OrTiers<TuneOptions<AnyQuantileLearner>>,
): Promise<Tuning<AnyQuantileLearner>> {
  const options = withGraph(given);
  checkOptions("tune", options, { ...fitQualityRules, candidates: is.list });
  const candidates = [options.learner ?? [], options.candidates ?? defaultCandidates()].flat();
  const searches = await eachVariable(data, options, async (task, rows, settings) => {
    const isFixed = Object.hasOwn(options.learners ?? {}, task.variable);
    const found = await search(isFixed ? [task.learner] : candidates, task, rows, settings);
    return { variable: task.variable, ...found };
  });
  // The default candidates are not the caller's choice, so skipping one is nothing to warn of.
  const isChosen = options.candidates !== undefined || options.learner !== undefined;
  return {
    learners: Object.fromEntries(searches.map(({ variable, learner }) => [variable, learner])),
    variables: searches.map(({ variable, scores }) => ({ variable, scores })),
    warnings: isChosen ? searches.flatMap(({ warnings }) => warnings) : [],
  };
}
