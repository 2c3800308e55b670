import { connectedGroups, reach, shortestPath, within } from "../structure/search.js";
import { show, showAll } from "../wording.js";
import type { Policy } from "./policy.js";

/** A path that stops the walk. */
export interface Obstacle {
  /** Each variable is joined to the next by an edge. */
  readonly path: string[];
  /** What is wrong with the path, as a sentence. */
  readonly problem: string;
}

/** For each moved variable, the members of a C-component that need it as observed, and as adapted. */
function readers(
  { graph, attributes, descendants, isFair }: Policy,
  component: ReadonlySet<string>,
  moved: ReadonlySet<string>,
): Map<string, Record<"observed" | "adapted", Set<string>>> {
  const found = new Map<string, Record<"observed" | "adapted", Set<string>>>();
  const note = (variable: string, reader: string, asObserved: boolean): void => {
    if (!moved.has(variable)) return;
    const entry = found.get(variable) ?? { observed: new Set(), adapted: new Set() };
    entry[asObserved ? "observed" : "adapted"].add(reader);
    found.set(variable, entry);
  };
  if (![...component].some((member) => descendants.has(member) && moved.has(member))) return found;
  for (const member of component) {
    note(member, member, attributes.has(member));
    for (const parent of graph.parents(member)) note(parent, member, isFair(parent, member));
  }
  return found;
}

function tornObstacle(torn: string, arcs: string[]): Obstacle {
  if (arcs.at(-1) === torn) arcs.reverse();
  const bidirected = showAll(arcs, " <-> ");
  if (arcs[0] === torn) {
    const problem = `The bidirected path ${bidirected} joins ${show(torn)} to its child ${show(arcs.at(-1))}.`;
    return { path: arcs, problem };
  }
  const problem = `On the path ${show(torn)} -> ${bidirected} <- ${show(torn)}, ${show(arcs[0])} needs ${show(torn)} as observed and ${show(arcs.at(-1))} needs it as adapted, yet hidden causes tie them together.`;
  return { path: [torn, ...arcs, torn], problem };
}

/** Finds a moved variable that one C-component of the subgraph over `among` would read both ways. */
export function findTornVariable(
  policy: Policy,
  moved: ReadonlySet<string>,
  among: ReadonlySet<string>,
): Obstacle | undefined {
  const across = within(among, policy.graph.siblings);
  for (const component of connectedGroups(among, across)) {
    for (const [variable, { observed, adapted }] of readers(policy, component, moved)) {
      if (observed.size === 0 || adapted.size === 0) continue;
      return tornObstacle(variable, shortestPath(observed, across, (member) => adapted.has(member)) as string[]);
    }
  }
  return undefined;
}

/** Finds a bidirected path from a resolving variable to one of its children. */
export function findConfoundedResolving({ graph, resolving }: Policy): Obstacle | undefined {
  for (const component of connectedGroups(resolving, graph.siblings)) {
    for (const variable of component) {
      if (!resolving.has(variable)) continue;
      const children = new Set(graph.children(variable).filter((child) => component.has(child)));
      if (children.size === 0) continue;
      const path = shortestPath([variable], graph.siblings, (member) => children.has(member)) as string[];
      const problem = `The bidirected path ${showAll(path, " <-> ")} joins the resolving variable ${show(variable)} to its child ${show(path.at(-1))}.`;
      return { path, problem };
    }
  }
  return undefined;
}

/** Finds a moved variable between two attributes. Ranking it within a group would condition on its own effect. */
export function findMovedBetween(policy: Policy, moved: ReadonlySet<string>): Obstacle | undefined {
  const { graph, attributes, descendants } = policy;
  const between = [...reach(attributes, graph.parents)].find((one) => descendants.has(one) && moved.has(one));
  if (between === undefined) return undefined;
  const isAttribute = (variable: string): boolean => attributes.has(variable);
  const up = shortestPath([between], graph.parents, isAttribute) as string[];
  const down = shortestPath([between], graph.children, isAttribute) as string[];
  const path = [...up.reverse(), ...down.slice(1)];
  return { path, problem: `${show(between)} lies between two protected variables: ${showAll(path, " -> ")}.` };
}
