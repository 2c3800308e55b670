import { createRandom } from "@fair/core";
import type { Row, StructuralModel } from "./models.js";

/** People as they are, and in the same order as they would have been in the baseline group, with the same noise. */
export interface Population {
  readonly facts: Row[];
  readonly twins: Row[];
}

export function simulate({ mechanisms }: StructuralModel, count: number, seed: number): Population {
  const random = createRandom(seed);
  const population: Population = { facts: [], twins: [] };
  for (let i = 0; i < count; i++) {
    const fact: Record<string, number | string> = {};
    const twin: Record<string, number | string> = {};
    for (const [name, mechanism] of Object.entries(mechanisms)) {
      const noise = random.normal();
      fact[name] = mechanism(fact as Row, noise);
      twin[name] = name === "group" ? "base" : mechanism(twin as Row, noise);
    }
    population.facts.push(fact as Row);
    population.twins.push(twin as Row);
  }
  return population;
}
