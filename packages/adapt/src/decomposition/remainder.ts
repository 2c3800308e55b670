// Splits what is left of a gap, once every mechanism is the baseline's, between confounders and the fit.
import { type Graph, isSeparated, type WalkStep } from "@fair/graph";
import type { People, WalkProblem } from "@fair/transport/internal";
import { AllowedCauses } from "../checks/allowed-causes.js";
import { pairWithBaseline } from "../checks/cohort.js";
import { completeRows } from "../checks/independence/conditioning.js";
import { gapsBeyond } from "../checks/remaining-gap.js";
import { measureGaps } from "../gaps.js";

/** The variables through which the groups still differ at the end of a route, or "hidden" if some are not in the data. */
export type Confounders = readonly string[] | "hidden";

export function confoundersOf(
  graph: Graph,
  attributes: readonly string[],
  outcome: string,
  route: readonly WalkStep[],
): Confounders {
  const step = route.find(({ variable }) => variable === outcome);
  if (!step) return isSeparated(graph, [outcome], attributes, []) ? [] : "hidden";
  const allowed = new AllowedCauses(graph, attributes, route);
  const causes = allowed.differingInGroups(allowed.of(step));
  return allowed.keepsOwnGroup(step) || causes.some(({ asAdapted }) => asAdapted)
    ? "hidden"
    : causes.map(({ name }) => name);
}

/** For each gap, its spurious and its unremoved part. */
export function splitRemainder(
  problem: WalkProblem,
  confounders: Confounders,
  people: People,
  outcomes: Float64Array,
): [number, number][] {
  const remainders = measureGaps(problem, people, outcomes).map(({ after }) => after);
  if (confounders === "hidden") return remainders.map((remainder) => [remainder, 0]);
  if (confounders.length === 0) return remainders.map((remainder) => [0, remainder]);
  const rows = completeRows(
    people.group.map((_, row) => row),
    [{ kind: "continuous", values: outcomes }],
    people.weights,
  );
  const sides = { groups: problem.groups.length, baseline: problem.layout.target };
  return pairWithBaseline(people, rows, sides)
    .flatMap((pairing) => gapsBeyond(problem, pairing, people, outcomes, confounders.map(people.column)))
    .map(({ value } = { value: 0, error: 0, spread: 0 }, i) => [remainders[i] - value, value]);
}
