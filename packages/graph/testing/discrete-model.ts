// A random model over binary variables, with one hidden binary cause per bidirected edge, solved by enumeration.
import type { Estimand, Graph } from "../src/index.js";
import { subsets } from "./random-graphs.js";

export type Assignment = Record<string, number>;
/** The probability of a partial assignment. */
export type Distribution = (event: Assignment) => number;

export function assignments(names: readonly string[]): Assignment[] {
  return subsets(names).map((ones) => Object.fromEntries(names.map((name) => [name, +ones.includes(name)])));
}

/** Gives the model's distribution under any intervention. */
export function discreteModel(graph: Graph, random: () => number): (intervention: Assignment) => Distribution {
  const { nodes, bidirected } = graph.toJSON();
  const all = [...nodes, ...bidirected.map(String)];
  const tables = all.map((name, i) => {
    const hidden = bidirected.filter((arc) => arc.includes(name)).map(String);
    const causes = (i < nodes.length ? [...graph.parents(name), ...hidden] : []).map((cause) => all.indexOf(cause));
    return { name, causes, chances: Array.from({ length: 2 ** causes.length }, () => 0.05 + 0.9 * random()) };
  });
  return (intervention) => {
    const joint = new Float64Array(2 ** nodes.length);
    for (let state = 0; state < 2 ** all.length; state++) {
      joint[state % joint.length] += tables.reduce((mass, { name, causes, chances }, i) => {
        const value = (state >> i) & 1;
        if (name in intervention) return mass * +(intervention[name] === value);
        const chance = chances[causes.reduce((row, cause) => 2 * row + ((state >> cause) & 1), 0)];
        return mass * (value ? chance : 1 - chance);
      }, 1);
    }
    return (event) => {
      const bits = (value?: number): number =>
        nodes.reduce((sum, name, i) => sum + (name in event ? (value ?? event[name]) << i : 0), 0);
      const [mask, wanted] = [bits(1), bits()];
      return joint.reduce((sum, mass, state) => ((state & mask) === wanted ? sum + mass : sum), 0);
    };
  };
}

export function evaluate(estimand: Estimand, values: Assignment, observed: Distribution): number {
  const chance = (names: readonly string[]): number => {
    const unbound = names.find((name) => !(name in values));
    if (unbound) throw new Error(`The estimand leaves ${unbound} free.`);
    return observed(Object.fromEntries(names.map((name) => [name, values[name]])));
  };
  const value = (part: Estimand, bound: Assignment = {}): number => evaluate(part, { ...values, ...bound }, observed);
  switch (estimand.kind) {
    case "probability":
      return chance([...estimand.variables, ...estimand.given]) / chance(estimand.given);
    case "sum":
      return assignments(estimand.over).reduce((sum, bound) => sum + value(estimand.of, bound), 0);
    case "product":
      return estimand.factors.reduce((product, factor) => product * value(factor), 1);
    case "ratio":
      return value(estimand.numerator) / value(estimand.denominator);
  }
}
