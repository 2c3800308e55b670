// What it does to the walk to treat two variables as joined by a hidden cause.
import type { WalkStep } from "@fair/graph";

/** For some moved variables, the earlier ones that they depend on in a way that the graph leaves out, sorted by name. */
export type Siblings = ReadonlyMap<string, readonly string[]>;

/**
 * Whether a step would need something both as observed and as adapted if it took on its sibling's inputs, as when
 * only one of the two has a fair edge from the protected attribute.
 */
export function isTorn(
  step: WalkStep,
  sibling: WalkStep,
  moved: ReadonlySet<string>,
  attributes: readonly string[],
): boolean {
  if (step.observed.includes(sibling.variable)) return true;
  if (sibling.spurious) return false;
  const shared = sibling.given.filter((name) => moved.has(name) && step.given.includes(name));
  return [...attributes, ...shared].some((name) => step.observed.includes(name) !== sibling.observed.includes(name));
}

/** The step, given its sibling too. A sibling's own inputs come along, or they would reach the variable through it. */
export function joinStep(step: WalkStep, name: string, sibling: WalkStep | undefined): WalkStep {
  // A moved confounder needs none: whatever lies behind it is moved too, or alike in all groups.
  const { given, observed } = sibling && !sibling.spurious ? sibling : { given: [], observed: [] };
  const union = (...names: string[]): string[] => [...new Set(names)].sort();
  return { ...step, given: union(...step.given, name, ...given), observed: union(...step.observed, ...observed) };
}

export function joinSiblings(steps: readonly WalkStep[], siblings: Siblings): WalkStep[] {
  const stepOf = new Map(steps.map((step) => [step.variable, step]));
  return steps.map((step) =>
    (siblings.get(step.variable) ?? []).reduce((grown, name) => joinStep(grown, name, stepOf.get(name)), step),
  );
}

/** Puts siblings in one component, as a bidirected edge would. */
export function mergeComponents(steps: readonly WalkStep[], siblings: Siblings): WalkStep[] {
  const componentOf = new Map(steps.map(({ variable, component }) => [variable, component]));
  for (const [variable, names] of siblings) {
    if (!componentOf.has(variable)) continue;
    const joined = new Set(names.map((name) => componentOf.get(name)));
    const into = componentOf.get(variable) as number;
    for (const [name, component] of componentOf) if (joined.has(component)) componentOf.set(name, into);
  }
  return steps.map((step) => ({ ...step, component: componentOf.get(step.variable) as number }));
}
