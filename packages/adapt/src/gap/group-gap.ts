// One group against the baseline: with nothing held equal, and then with each control added.
import { takeValues } from "@fair/quantile/internal";
import type { Pairing } from "../checks/cohort.js";
import { Comparison } from "./estimator/comparison.js";
import { differenceOf, type Estimate, percentOf } from "./estimator/interval.js";
import { type Pair, readPair } from "./estimator/pair.js";
import { dot } from "./estimator/vectors.js";
import { measureHiddenCause } from "./hidden-cause.js";
import type { GapEstimate, GapStep, GroupGap } from "./results.js";
import { budgetOf, type Review } from "./review.js";
import type { Study } from "./study.js";
import { findingOf, type Subject, statementOf } from "./wording.js";

/** A mean of fewer people would tell what they earn, and its interval could not be trusted. */
export const FEWEST_COMPARED = 5;

export interface Context {
  readonly study: Study;
  readonly subject: Subject;
  /** For each number of controls, each group's gap by a plain regression. */
  readonly regressions: readonly (readonly (Estimate | null)[])[];
  readonly review?: Review;
  /** Awaited before each fit. */
  readonly pause: () => Promise<void>;
}

function estimateOf(comparison: Comparison, outcome: Float64Array, level: number): GapEstimate | null {
  const { isMember, clusters } = comparison.pair;
  const sides = [(row: number) => comparison.members[row] > 0, (row: number) => isMember[row] === 0];
  const isEnough = sides.every((isOn) => new Set(clusters.codes.filter((_, row) => isOn(row))).size >= FEWEST_COMPARED);
  const means = isEnough && comparison.meansOf(outcome);
  if (!means) return null;
  return {
    ...differenceOf(means, level),
    percent: outcome.every((value) => value >= 0) ? percentOf(means, level) : null,
    baselineMean: means.baseline.value,
    groupMean: means.group.value,
  };
}

export async function measureGroup(pairing: Pairing, context: Context): Promise<GroupGap> {
  const { study, subject, regressions, review, pause } = context;
  const whole = readPair(study.people, pairing, study.controls);
  const outcome = takeValues(study.outcome, pairing.rows);
  const people = dot(whole.isMember, whole.counts);
  const stages: GapStep[] = [];
  let comparison: Comparison | undefined;
  for (let held = 0; held <= whole.controls.length; held++) {
    await pause();
    const pair: Pair = { ...whole, controls: whole.controls.slice(0, held) };
    comparison = Comparison.of(pair);
    stages.push({
      adjusted: comparison ? estimateOf(comparison, outcome, study.level) : null,
      withoutCounterpart: people - (comparison ? dot(comparison.members.map(Math.sign), pair.counts) : 0),
      regression: stages[0]?.adjusted === null ? null : regressions[held][pairing.group],
    });
  }
  const group = study.groups[pairing.group];
  const steps = subject.controls.map((control, k) => ({ control, ...stages[k + 1] }));
  const [{ adjusted: raw }, last] = [stages[0], stages[stages.length - 1]];
  const measured = { group, people, raw, ...last, regression: raw && last.regression, steps };
  const gap = { ...measured, finding: findingOf(subject, measured) };
  const { adjusted } = last;
  if (!comparison || !adjusted) return { ...gap, hiddenCause: null, budget: null };
  const hidden = await measureHiddenCause(comparison, outcome, adjusted, subject.controls, pause);
  const raises = review?.close(comparison, adjusted.value);
  return {
    ...gap,
    hiddenCause: hidden && { ...hidden, statement: statementOf(subject, adjusted, hidden) },
    budget: study.positive === undefined ? budgetOf(comparison, adjusted, raises) : null,
  };
}
