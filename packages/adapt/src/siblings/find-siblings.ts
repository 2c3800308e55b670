// Looks for dependence that the graph leaves out, between each moved variable and those that move before it.
import { checkpoint } from "@fair/core/internal";
import { isSeparated, type WalkStep } from "@fair/graph";
import type { WalkProblem } from "@fair/transport/internal";
import { AllowedCauses } from "../checks/allowed-causes.js";
import { shuffledRows } from "../checks/cohort.js";
import type { AdaptOptions } from "../options.js";
import { hasManyLevels, linkInEither, Tests } from "./dependence.js";
import { exclusiveSets } from "./exclusive.js";
import { isTorn, joinStep, type Siblings } from "./join.js";

/** The chance, at most, that the tests add anything to a correct graph. */
const FALSE_ADDITION_RATE = 0.01;
/** From the baseline, and from the others. They show a correlation of 0.07, below which twins hardly gain. */
const MOST_ROWS = 2000;
/** Many variables get fewer rows, so that the search takes about as long, but never fewer than this. */
const FEWEST_ROWS = 400;
const ROWS_TIMES_STEPS = 50_000;
/** Of one variable's candidates, only the most promising are tested. The strongest few carry most of the rest. */
const MOST_TESTED = 8;
/** The nearest in the walk, so that the search does not grow with the square of a very large graph. */
const MOST_CANDIDATES = 128;
/** A guess within two standard errors of nothing is not worth a test. */
const LEAST_PROMISE = 4;

export interface FoundSiblings {
  readonly joinable: Siblings;
  /** Dependent too, but the walk cannot join them without changing what counts as fair. */
  readonly apart: Siblings;
}

/** The earlier steps that each is not ranked on. None may come to need the outcome, which new rows lack. */
function candidatesOf({ steps, layout: { outcome } }: WalkProblem): Map<WalkStep, WalkStep[]> {
  const readsOutcome = (step: WalkStep): boolean => [step.variable, ...step.given].some((name) => name === outcome);
  return new Map(
    steps.map((step, index) => {
      const given = new Set(step.given);
      const earlier = steps.slice(Math.max(0, index - MOST_CANDIDATES), index);
      return [step, earlier.filter((one) => !given.has(one.variable) && (readsOutcome(step) || !readsOutcome(one)))];
    }),
  );
}

/** Tests on rows of the baseline, and on rows of the other groups. */
function testsOnBothSides({ training, layout, steps }: WalkProblem): Tests[] {
  const names = [...new Set(steps.flatMap(({ variable, given }) => [variable, ...given]))].sort();
  const rows = shuffledRows(training, names.map(training.column));
  const count = Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, Math.floor(ROWS_TIMES_STEPS / steps.length)));
  return [true, false].map((isBaseline) => {
    const side = rows.filter((row) => (training.group[row] === layout.target) === isBaseline);
    return new Tests(training, side.slice(0, count));
  });
}

/** The candidates on which a step's variable depends, strongest first. */
function dependents(
  { training }: WalkProblem,
  sides: readonly Tests[],
  { variable, given }: WalkStep,
  candidates: readonly WalkStep[],
  alpha: number,
): WalkStep[] {
  const promiseOf = ({ variable: name }: WalkStep): number => {
    const guess = sides.reduce((sum, side) => sum + side.promise(variable, name, given), 0);
    return guess + ([variable, name].map(training.column).some(hasManyLevels) ? LEAST_PROMISE : 0);
  };
  return candidates
    .map((candidate) => ({ candidate, promise: promiseOf(candidate) }))
    .filter(({ promise }) => promise >= LEAST_PROMISE)
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MOST_TESTED)
    .flatMap(({ candidate }) => {
      const link = linkInEither(sides, variable, candidate.variable, given);
      return link && link.pValue < alpha ? [{ candidate, effect: link.effect }] : [];
    })
    .sort((a, b) => b.effect - a.effect)
    .map(({ candidate }) => candidate);
}

/**
 * Says whether a sibling would let in a difference that the graph removes. It may bring along a resolving variable or
 * a confounder, which is harmless if the variable is independent of that, as it is when they only share a hidden cause.
 */
function leakTest(
  { steps }: WalkProblem,
  sides: readonly Tests[],
  { graph, protectedAttribute }: AdaptOptions,
): (step: WalkStep, sibling: WalkStep) => boolean {
  const attributes = [protectedAttribute].flat();
  const allowed = new AllowedCauses(graph, attributes, steps);
  return (step, sibling) => {
    if (sibling.spurious || allowed.keepsOwnGroup(step)) return false;
    const own = [...step.given, ...allowed.of(step).map(({ name }) => name)];
    const brought = allowed
      .of(sibling)
      .filter(({ name }) => !own.includes(name) && !isSeparated(graph, [name], attributes, []));
    const pValueOf = (name: string): number => linkInEither(sides, step.variable, name, step.given)?.pValue ?? 1;
    return brought.some(({ name }) => pValueOf(name) < FALSE_ADDITION_RATE / brought.length);
  };
}

export async function findSiblings(problem: WalkProblem, options: AdaptOptions): Promise<FoundSiblings> {
  const [joinable, apart] = [new Map<string, string[]>(), new Map<string, string[]>()];
  const candidates = candidatesOf(problem);
  const pairs = [...candidates.values()].reduce((sum, earlier) => sum + earlier.length, 0);
  if (pairs === 0) return { joinable, apart };
  const moved = new Set(problem.steps.map(({ variable }) => variable));
  await checkpoint(options.signal);
  const sides = testsOnBothSides(problem);
  const leaks = leakTest(problem, sides, options);
  const dummies = exclusiveSets(problem.training, [...moved]);
  for (const [step, earlier] of candidates) {
    await checkpoint(options.signal);
    const family = dummies.find((set) => set.includes(step.variable)) ?? [];
    const isFamily = ({ variable }: WalkStep): boolean => family.includes(variable);
    const others = earlier.filter((one) => !isFamily(one));
    let grown = step;
    for (const sibling of [
      ...earlier.filter(isFamily),
      ...dependents(problem, sides, step, others, FALSE_ADDITION_RATE / pairs),
    ]) {
      const isJoined = !isTorn(grown, sibling, moved, [options.protectedAttribute].flat()) && !leaks(step, sibling);
      if (isJoined) grown = joinStep(grown, sibling.variable, sibling);
      const found = isJoined ? joinable : apart;
      found.set(step.variable, [...(found.get(step.variable) ?? []), sibling.variable].sort());
    }
  }
  return { joinable, apart };
}
