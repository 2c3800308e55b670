// Tian and Pearl's factorisation: given its C-component among its predecessors, and that component's parents,
// a variable is independent of its other predecessors.
import type { Graph } from "../graph.js";

/** A C-component among the variables met so far. It is only valid until the next one is asked for. */
export interface GrowingComponent {
  readonly members: string[];
  /** The members and their parents. */
  readonly inputs: Set<string>;
}

/** Goes through a topological order, and gives each variable with its C-component among it and its predecessors. */
export function* growComponents(graph: Graph, order: readonly string[]): Generator<[string, GrowingComponent]> {
  const componentOf = new Map<string, GrowingComponent>();
  const size = ({ members, inputs }: GrowingComponent): number => members.length + inputs.size;
  for (const variable of order) {
    let component = { members: [variable], inputs: new Set([variable, ...graph.parents(variable)]) };
    componentOf.set(variable, component);
    for (const sibling of graph.siblings(variable)) {
      let other = componentOf.get(sibling);
      if (!other || other === component) continue;
      // Pouring the smaller into the larger keeps a long bidirected chain from taking quadratic time.
      if (size(other) > size(component)) [component, other] = [other, component];
      for (const input of other.inputs) component.inputs.add(input);
      for (const member of other.members) {
        component.members.push(member);
        componentOf.set(member, component);
      }
    }
    yield [variable, component];
  }
}
