import { createRandom } from "@fair/core";

export interface Employee {
  id: string;
  team: string;
  skill: number;
  children: number;
  bonus: number;
  union: boolean;
  job: string;
  pay: number;
}

/** Three teams, of which "a" and "b" differ in a positive number, a count, a spike at zero, a flag and a category. */
export function employees(perTeam: number, seed = 1): Employee[] {
  const random = createRandom(seed);
  return Array.from({ length: 3 * perTeam }, (_, i) => {
    const lift = i % 3 === 1 ? 1 : 0;
    const skill = Math.exp(0.5 * random.normal() + 0.6 * lift);
    return {
      id: `00${seed}-${i}`,
      team: "abc"[i % 3],
      skill,
      children: random.below(5 - 2 * lift),
      bonus: random.uniform() < 0.7 - 0.4 * lift ? 0 : 1 + 2 * random.uniform(),
      union: random.uniform() < 0.2 + 0.4 * lift,
      job: ["clerk", "driver", "nurse"][Math.floor(3 * random.uniform() ** (lift ? 0.5 : 2))],
      pay: skill + random.normal(),
    };
  });
}
