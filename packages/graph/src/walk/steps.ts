import { checkLimit } from "../limits.js";
import { growComponents } from "../structure/conditioning-sets.js";
import { reach, sorted } from "../structure/search.js";
import { sortTopologically } from "../structure/topological-order.js";
import type { Policy } from "./policy.js";

/** How one variable moves. */
export interface WalkStep {
  /** The variable. */
  variable: string;
  /** What its rank is conditional on besides the protected attribute, sorted by name. */
  given: string[];
  /** Those of `given`, and the protected variables, that are read as observed in looking up the new value. */
  observed: string[];
  /** The index of its C-component in `graph.cComponents()`. */
  component: number;
  /** Whether it is a non-descendant, which only `spurious: "remove"` moves. */
  spurious: boolean;
}

/** Non-descendants (unmoved ones first), the attributes with whatever lies between them, and then the rest. */
function walkOrder({ graph, attributes, descendants, confounders, late }: Policy): string[] {
  const upstream = reach(attributes, graph.parents);
  const tier = (variable: string): number => {
    if (descendants.has(variable) || attributes.has(variable)) return upstream.has(variable) ? 2 : 3;
    return confounders.has(variable) ? 1 : 0;
  };
  const preferred = graph.nodes.toSorted((a, b) => tier(a) - tier(b) || +late.has(a) - +late.has(b));
  return sortTopologically(graph, preferred);
}

function readAsObserved({ graph, attributes, isFair }: Policy, members: readonly string[]): Set<string> {
  const observed = new Set(members.filter((member) => attributes.has(member)));
  for (const member of members) {
    for (const parent of graph.parents(member)) if (isFair(parent, member)) observed.add(parent);
  }
  return observed;
}

/** The steps of the walk, whether or not it is valid. */
export function listSteps(policy: Policy): WalkStep[] {
  const { graph, attributes, descendants, resolving, affected, confounders } = policy;
  const order = walkOrder(policy);
  const componentOf = new Map(graph.cComponents().flatMap((members, id) => members.map((member) => [member, id])));
  // The confounders, and what moves further because they do.
  const displaced = new Set(confounders);
  const steps: WalkStep[] = [];
  let entries = 0;
  for (const [variable, { members, inputs }] of growComponents(graph, order)) {
    const spurious = confounders.has(variable);
    const mayMove = affected.has(variable) || (confounders.size > 0 && !resolving.has(variable));
    if (!spurious && !(descendants.has(variable) && mayMove)) continue;
    const all = spurious ? order.slice(0, order.indexOf(variable)) : [...inputs];
    entries += all.length;
    checkLimit("entries in its conditioning sets", entries);
    const given = sorted(all.filter((input) => input !== variable && !attributes.has(input)));
    const observed = readAsObserved(policy, spurious ? [variable] : members);
    if (given.some((input) => displaced.has(input) && !observed.has(input))) displaced.add(variable);
    if (!affected.has(variable) && !displaced.has(variable)) continue;
    const component = componentOf.get(variable) as number;
    steps.push({ variable, given, observed: sorted(observed), component, spurious });
  }
  return steps;
}
