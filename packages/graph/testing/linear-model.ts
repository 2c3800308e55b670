// A linear Gaussian model in which each variable is a vector of loadings on independent noises. Covariances are
// then dot products, so that the walk can be run on the population, with no sampling error.
import type { Graph, WalkStep } from "../src/index.js";

export type Vector = number[];
export type World = Map<string, Vector>;

export const dot = (a: Vector, b: Vector): number => a.reduce((sum, value, i) => sum + value * b[i], 0);
const plus = (a: Vector, scale: number, b: Vector): Vector => a.map((value, i) => value + scale * b[i]);
export const at = (world: World, variable: string): Vector => world.get(variable) as Vector;

export interface LinearModel {
  readonly observed: World;
  /** The world in which the attributes are 0, and a fair edge carries the observed value. */
  counterfactual(attributes: readonly string[], isFair: (cause: string, effect: string) => boolean): World;
}

export function linearModel(graph: Graph, random: () => number): LinearModel {
  const { nodes, directed, bidirected } = graph.toJSON();
  const draw = (): number => (random() < 0.5 ? -1 : 1) * (0.4 + random());
  const sources = [...nodes.map((node) => [node]), ...bidirected];
  const noise: World = new Map(nodes.map((node) => [node, sources.map((of) => (of.includes(node) ? draw() : 0))]));
  const slopes = new Map(directed.map((edge) => [edge.join(), draw()]));
  const mechanism = (variable: string, read: (parent: string) => Vector): Vector =>
    graph
      .parents(variable)
      .reduce((sum, one) => plus(sum, slopes.get(`${one},${variable}`) as number, read(one)), at(noise, variable));
  const observed: World = new Map();
  for (const node of graph.topologicalOrder())
    observed.set(
      node,
      mechanism(node, (parent) => at(observed, parent)),
    );
  return {
    observed,
    counterfactual(attributes, isFair): World {
      const twin: World = new Map();
      for (const node of graph.topologicalOrder()) {
        const value = mechanism(node, (parent) => at(isFair(parent, node) ? observed : twin, parent));
        twin.set(node, attributes.includes(node) ? value.map(() => 0) : value);
      }
      return twin;
    },
  };
}

function regress(target: Vector, inputs: readonly Vector[]): number[] {
  const rows = inputs.map((input) => [...inputs, target].map((other) => dot(input, other)));
  for (const k of rows.keys()) {
    for (const i of rows.keys()) if (i !== k) rows[i] = plus(rows[i], -rows[i][k] / rows[k][k], rows[k]);
  }
  return rows.map((row, k) => row[inputs.length] / row[k]);
}

/** For Gaussians, keeping one's rank means keeping one's residual. */
export function walk(observed: World, attributes: readonly string[], steps: readonly WalkStep[]): World {
  const twin = new Map(observed);
  for (const attribute of attributes)
    twin.set(
      attribute,
      at(observed, attribute).map(() => 0),
    );
  for (const step of steps) {
    const inputs = [...step.given, ...attributes];
    const slopes = regress(
      at(observed, step.variable),
      inputs.map((input) => at(observed, input)),
    );
    let value = at(observed, step.variable);
    for (const [i, input] of inputs.entries()) {
      if (!step.observed.includes(input))
        value = plus(value, slopes[i], plus(at(twin, input), -1, at(observed, input)));
    }
    twin.set(step.variable, value);
  }
  return twin;
}
