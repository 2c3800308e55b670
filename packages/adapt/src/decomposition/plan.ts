import { FairError, type Warning } from "@fair/core";
import { checkOptions, is, quoteList } from "@fair/core/internal";
import { checkWalk, type Graph, isSeparated, planWalk, type WalkStep } from "@fair/graph";
import { fewReplicatesWarnings } from "@fair/metrics/internal";
import type { WalkProblem } from "@fair/transport/internal";
import { DEFAULT_LEVEL, defaultReplicates, replicatesRule } from "../bootstrap/samples.js";
import { AllowedCauses } from "../checks/allowed-causes.js";
import type { AdaptOptions, DecomposeOptions } from "../options.js";
import type { AdaptProblem } from "../prepare.js";
import { joinSiblings, mergeComponents } from "../siblings/join.js";

/** A world in which one more mechanism is the target's: the baseline's, or the barycenter's. */
interface Stage {
  readonly kind: "direct" | "joint" | "indirect" | "allowed" | "spurious";
  /** The variables whose mechanism this stage switches. */
  readonly variables: readonly string[];
  readonly steps: readonly WalkStep[];
}

export interface DecompositionPlan extends Required<DecomposeOptions> {
  readonly problem: WalkProblem;
  readonly stages: readonly Stage[];
  readonly confounders: Confounders;
  readonly warnings: readonly Warning[];
}

/** The variables through which the groups still differ at the end of a route, or "hidden" if some are not in the data. */
export type Confounders = readonly string[] | "hidden";

function confoundersOf(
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

/** The steps that the outcome's twin depends on. */
function leadingTo(outcome: string, steps: readonly WalkStep[]): WalkStep[] {
  const needed = new Set([outcome]);
  for (const { variable, given, observed } of steps.toReversed()) {
    if (needed.has(variable)) for (const name of given) if (!observed.includes(name)) needed.add(name);
  }
  return steps.filter((step) => needed.has(step.variable));
}

/** The outcome's C-component is switched first, and then each mediator's, in causal order. */
function unfairStages(steps: readonly WalkStep[], protectedColumns: readonly string[]): Stage[] {
  const outcomeFirst = [...new Set([...steps.slice(-1), ...steps].map((step) => step.component))];
  return outcomeFirst.map((component, i): Stage => {
    const switched = outcomeFirst.slice(0, i + 1);
    const inOwnGroup = (step: WalkStep): WalkStep => ({ ...step, observed: [...step.observed, ...protectedColumns] });
    const variables = steps.filter((step) => step.component === component).map((step) => step.variable);
    return {
      kind: i > 0 ? "indirect" : variables.length > 1 ? "joint" : "direct",
      variables,
      steps: steps.map((step) => (switched.includes(step.component) ? step : inOwnGroup(step))),
    };
  });
}

/** Works out the stages before anything is fitted, so that a refusal comes at once. */
export function planDecomposition(problem: AdaptProblem, options: AdaptOptions): DecompositionPlan | undefined {
  const { decompose, graph, outcome, protectedAttribute, resolving = [], fairEdges } = options;
  if (!decompose) return undefined;
  if (outcome === undefined) throw new FairError("no-outcome", 'Decomposing the gap needs an "outcome".');
  const settings = decompose === true ? {} : decompose;
  const none = { expected: "0", accepts: (value: unknown): boolean => value === 0 };
  checkOptions('"decompose"', settings, { replicates: is.either(none, replicatesRule), level: is.fraction });
  const { level = DEFAULT_LEVEL, replicates = defaultReplicates(level) } = settings;
  const warnings = fewReplicatesWarnings(replicates, level);

  const policy = planWalk(graph, { protectedAttribute, resolving, fairEdges, outcome });
  const route = (steps: readonly WalkStep[]): WalkStep[] => leadingTo(outcome, joinSiblings(steps, problem.siblings));
  // The outcome's siblings count as mediators. Switched with it, they would take their causes' parts into the direct one.
  const amongMediators = new Map([...problem.siblings].filter(([variable]) => variable !== outcome));
  const stages = unfairStages(mergeComponents(route(policy.steps), amongMediators), [protectedAttribute].flat());
  const allowed = [...new Set([...resolving, ...policy.fairEdges.map(([, effect]) => effect)])].sort();
  const everything = checkWalk(graph, { protectedAttribute, outcome });
  if (allowed.length > 0 && everything.ok) {
    stages.push({ kind: "allowed", variables: allowed, steps: route(everything.steps) });
  } else if (allowed.length > 0) {
    const message = `The effect allowed through ${quoteList(allowed)} cannot be identified by this walk, so the spurious part of the gap includes it.`;
    warnings.push({ code: "allowed-part-unidentified", message });
  }
  if (options.spurious === "remove" && everything.ok) {
    const removal = checkWalk(graph, { protectedAttribute, outcome, spurious: "remove" });
    if (removal.ok) stages.push({ kind: "spurious", variables: [], steps: route(removal.steps) });
  }
  const steps = new Map(stages.flatMap((stage) => stage.steps).map((step) => [step.variable, step]));
  const confounders = confoundersOf(graph, [protectedAttribute].flat(), outcome, stages.at(-1)?.steps ?? []);
  return { problem: problem.replan([...steps.values()]), stages, confounders, replicates, level, warnings };
}
