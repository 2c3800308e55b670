// Tian's test of whether a C-component's distribution can be computed; its failure is Shpitser and Pearl's hedge.
import type { Graph } from "../graph.js";
import { connectedGroups, reach, sorted, within } from "../structure/search.js";

/** Two nested sets of variables, each joined by bidirected paths, that prove an effect cannot be identified. */
export interface Hedge {
  /** The larger set, which holds a treatment. All of it has directed paths to `inner` within the set. */
  outer: string[];
  /** The smaller set, which holds no treatment and whose members all are outcomes or lead to one. */
  inner: string[];
}

/** One step towards a district: sum out all but its ancestors, then keep its C-component among those. */
export interface Narrowing {
  readonly ancestral: ReadonlySet<string>;
  readonly component: ReadonlySet<string>;
}

/** The outcomes and their ancestors once the treatments are cut out, split into C-components. */
export function districtsOf(graph: Graph, treatments: ReadonlySet<string>, outcomes: Iterable<string>): Set<string>[] {
  const relevant = reach(outcomes, (variable) => graph.parents(variable).filter((parent) => !treatments.has(parent)));
  return connectedGroups(sorted(relevant), within(relevant, graph.siblings));
}

/** Narrows `start` down to the district. When the last step's component is still larger, that is a hedge. */
export function* narrow(graph: Graph, district: ReadonlySet<string>, start: ReadonlySet<string>): Generator<Narrowing> {
  for (let current = start; current.size > district.size; ) {
    const ancestral = reach(district, within(current, graph.parents));
    const component = reach(district, within(ancestral, graph.siblings));
    if (component.size === current.size) return;
    yield { ancestral, component };
    current = component;
  }
}

/** The hedge that keeps the effect of the treatments on the outcomes from being identified, if there is one. */
export function findHedge(
  graph: Graph,
  treatments: ReadonlySet<string>,
  outcomes: Iterable<string>,
): Hedge | undefined {
  // Only a C-component with a treatment in it can hold a hedge.
  const exposed = reach(treatments, graph.siblings);
  for (const district of districtsOf(graph, treatments, outcomes)) {
    const [member] = district;
    if (!exposed.has(member)) continue;
    let outer: ReadonlySet<string> = exposed;
    for (const { component } of narrow(graph, district, exposed)) outer = component;
    if (outer.size > district.size) return { outer: sorted(outer), inner: sorted(district) };
  }
  return undefined;
}
