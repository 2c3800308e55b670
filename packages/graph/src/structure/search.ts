/** The variables one step on from a variable. */
export type Step = (variable: string) => Iterable<string>;

/** Everything that steps lead to from `starts`, and the starts themselves. */
export function reach(starts: Iterable<string>, step: Step): Set<string> {
  const reached = new Set(starts);
  // A Set's iterator also visits what is added on the way.
  for (const variable of reached) for (const next of step(variable)) reached.add(next);
  return reached;
}

/** A shortest path from any start to a goal, both ends included. */
export function shortestPath(
  starts: Iterable<string>,
  step: Step,
  isGoal: (variable: string) => boolean,
): string[] | undefined {
  const cameFrom = new Map<string, string | undefined>(Array.from(starts, (start) => [start, undefined]));
  for (const variable of cameFrom.keys()) {
    if (isGoal(variable)) {
      const path: string[] = [];
      for (let at: string | undefined = variable; at !== undefined; at = cameFrom.get(at)) path.push(at);
      return path.reverse();
    }
    for (const next of step(variable)) if (!cameFrom.has(next)) cameFrom.set(next, variable);
  }
  return undefined;
}

/** The same step, kept to the variables of a set. */
export function within(variables: ReadonlySet<string>, step: Step): Step {
  return (variable) => [...step(variable)].filter((next) => variables.has(next));
}

/** Splits variables into the groups that a symmetric step connects. Groups come in order of their first member. */
export function connectedGroups(variables: Iterable<string>, step: Step): Set<string>[] {
  const placed = new Set<string>();
  const groups: Set<string>[] = [];
  for (const variable of variables) {
    if (placed.has(variable)) continue;
    const group = reach([variable], step);
    for (const member of group) placed.add(member);
    groups.push(group);
  }
  return groups;
}

/** Sorts by UTF-16 code unit, which no locale changes. */
export function sorted(names: Iterable<string>): string[] {
  return [...names].sort();
}
