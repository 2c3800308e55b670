// Says whether a walk that cannot go ahead is stopped by the question or only by the method. The question is the
// joint distribution of the protected attribute's descendants among twins, from the graph and the data alone.
import { createGraph } from "../graph.js";
import { findHedge } from "../identification/hedge.js";
import { reach, sorted } from "../structure/search.js";
import { showAll } from "../wording.js";
import { findConfoundedResolving, findMovedBetween, findTornVariable, type Obstacle } from "./obstacles.js";
import type { Policy } from "./policy.js";

/** Why the walk cannot go ahead. */
export interface WalkRefusal {
  /**
   * - "not-identifiable": no method can identify the effect on the descendants from the graph and data alone.
   * - "identifiable-otherwise": that effect is identifiable, but not by this walk.
   * - "walk-unsupported": the walk does not apply, and neither of the above is proved.
   */
  code: "not-identifiable" | "identifiable-otherwise" | "walk-unsupported";
  /** The path at fault. Each variable is joined to the next by an edge. */
  path: string[];
  /** The cause and the remedy, in words. */
  message: string;
}

const REMEDY = "Measure the hidden cause and add it to the graph, or reconsider the edges on this path.";

/** Hidden causes within a tier were never drawn by the user, who needs to hear of the tier. */
function remedyFor({ graph }: Policy, path: readonly string[]): string {
  const tiers = graph.annotations?.tiers?.map((tier) => tier.filter((name) => path.includes(name)));
  const shared = tiers?.find((tier) => tier.length > 1);
  if (!shared) return REMEDY;
  return `${showAll(shared, " and ")} share a tier. Say which comes first: split the tier, or put arrows in place of its bidirected edges.`;
}

/** An obstacle that no method gets round. Each test is sufficient; together they are complete without fair edges. */
function findImpossibility(policy: Policy): Obstacle | undefined {
  const { graph, attributes, descendants, affected, isFair } = policy;
  // Models in which the fair edges carry nothing are models of the graph too, and there twins are a plain intervention.
  const whole = graph.toJSON();
  const directed = whole.directed.filter(([cause, effect]) => !(affected.has(cause) && isFair(cause, effect)));
  const unfair = createGraph({ ...whole, directed });
  const outcomes = [...affected].filter((variable) => !attributes.has(variable));
  const hedge = findHedge(unfair, attributes, outcomes);
  const inHedge = hedge && findTornVariable({ ...policy, graph: unfair }, affected, new Set(hedge.outer));
  // Shpitser's recanting district (2013), which counts only among the ancestors of what is asked about.
  const relevant = reach(descendants, (variable) => graph.parents(variable).filter((one) => !attributes.has(one)));
  return inHedge ?? findTornVariable(policy, affected, new Set(sorted(relevant)));
}

/** Whether the effect is proved identifiable, given that `findImpossibility` found nothing. */
function isIdentifiable(policy: Policy): boolean {
  const { graph, attributes, descendants, affected, confounders, isFair } = policy;
  // Moving confounders is no intervention in the graph, so the theory does not speak of it.
  if (confounders.size > 0) return false;
  const seenAsObserved = [...affected].filter((cause) =>
    graph.children(cause).some((effect) => !attributes.has(effect) && isFair(cause, effect)),
  );
  if (seenAsObserved.length === 0) return !findHedge(graph, attributes, descendants);
  // A recanting witness is needed in both worlds at once. Only the walk's assumption about ranks gives that.
  if (seenAsObserved.some((variable) => !attributes.has(variable))) return false;
  return !findMovedBetween(policy, affected) && !findTornVariable(policy, affected, reach(descendants, graph.parents));
}

/** The reason why the walk that moves these variables is not valid, if there is one. */
export function findRefusal(policy: Policy, variables: readonly string[]): WalkRefusal | undefined {
  const moved = new Set([...policy.attributes, ...variables]);
  const between = findMovedBetween(policy, moved);
  const obstacle =
    between ?? findTornVariable(policy, moved, new Set(policy.graph.nodes)) ?? findConfoundedResolving(policy);
  if (!obstacle) return undefined;
  const effect = `the effect of ${showAll([...policy.attributes], " and ")} that is to be removed`;
  const impossible = findImpossibility(policy);
  if (impossible) {
    const message = `${impossible.problem} No method can identify ${effect} from this graph and data alone. ${remedyFor(policy, impossible.path)}`;
    return { code: "not-identifiable", path: impossible.path, message };
  }
  const { path, problem } = obstacle;
  const remedy = between
    ? "Protect one of the two, or make the variables between them resolving."
    : remedyFor(policy, path);
  if (!isIdentifiable(policy)) {
    return { code: "walk-unsupported", path, message: `${problem} This walk cannot adapt such a graph. ${remedy}` };
  }
  const message = `${problem} For the population, ${effect} is identifiable, but not by this walk. ${remedy}`;
  return { code: "identifiable-otherwise", path, message };
}
