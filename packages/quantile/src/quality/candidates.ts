import { FairError } from "@fair/core";
import { checkOptions, is } from "@fair/core/internal";
import type { AnyQuantileLearner, QuantileLearner } from "../learner.js";
import { isLearner } from "../learner-input.js";

const MOST_COMBINATIONS = 1000;

/** A learner to try with every combination of some options. */
export interface LearnerGrid<Learner extends AnyQuantileLearner = QuantileLearner> {
  /** A function that makes the learner from its options, such as `forest`. */
  readonly learner: (options: never) => Learner;
  /** The values to try for each option. Default: only the learner's defaults. */
  readonly grid?: Readonly<Record<string, readonly unknown[]>>;
}

/** Something to try: a ready learner, or a grid of them. */
export type Candidate<Learner extends AnyQuantileLearner = QuantileLearner> = Learner | LearnerGrid<Learner>;

export interface Combination {
  readonly learner: AnyQuantileLearner;
  readonly options: Readonly<Record<string, unknown>>;
}

function refuse(problem: string): never {
  throw new FairError(
    "invalid-option",
    `${problem} A candidate is a learner, such as forest(), or { learner: forest, grid }.`,
  );
}

function checkCount(count: number): void {
  if (count <= MOST_COMBINATIONS) return;
  const message = `The candidates make ${count} combinations, and ${MOST_COMBINATIONS} are the most. Try fewer values.`;
  throw new FairError("too-many-candidates", message);
}

function expand(candidate: Candidate<AnyQuantileLearner>): Combination[] {
  if (isLearner(candidate)) {
    // A learner that names its module states the options that it was made with.
    const stated = candidate.module?.options;
    return [{ learner: candidate, options: is.object.accepts(stated) ? { ...(stated as object) } : {} }];
  }
  if (typeof candidate?.learner !== "function") refuse("A candidate is neither a learner nor a grid.");
  checkOptions("A candidate", candidate, { learner: is.function, grid: is.object });
  const axes = Object.entries(candidate.grid ?? {});
  if (axes.some(([, values]) => !Array.isArray(values) || values.length === 0))
    refuse("Each option of a grid needs a list of values.");
  checkCount(axes.reduce((count, [, values]) => count * values.length, 1));
  let combinations: Record<string, unknown>[] = [{}];
  for (const [name, values] of axes) {
    combinations = combinations.flatMap((options) => values.map((value) => ({ ...options, [name]: value })));
  }
  return combinations.map((options) => {
    const learner = candidate.learner(options as never);
    return isLearner(learner) ? { learner, options } : refuse("A grid's function did not return a learner.");
  });
}

/** Every learner is made before any is fitted, so a misspelt option fails at once. */
export function expandCandidates(candidates: readonly Candidate<AnyQuantileLearner>[]): Combination[] {
  if (!Array.isArray(candidates) || candidates.length === 0) refuse("The candidates must be a list of one or more.");
  const combinations = candidates.flatMap(expand);
  checkCount(combinations.length);
  return combinations;
}
