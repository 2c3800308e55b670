// A choice is never dropped because the file or the graph lacks what it names: it waits, and counts again when that is back.
import type { KindDeclaration } from "@fair/core";
import { columnOf, type Dataset } from "../data/dataset.ts";
import { type Choices, hasEdge } from "./choices.ts";
import type { Setup } from "./setup.ts";

export interface InForce {
  /** The stated choices, less those that name what is absent. */
  readonly choices: Choices;
  /** How they differ from those stated. */
  readonly differences: readonly string[];
}

/** Stated levels keep their order, and the file's other values follow them. */
function fitKinds(dataset: Dataset, stated: Choices["kinds"], differences: string[]): Choices["kinds"] {
  const kinds = new Map<string, KindDeclaration>();
  for (const [name, declared] of stated) {
    const values = columnOf(dataset, name)?.values;
    if (typeof declared === "string" || !declared.levels) kinds.set(name, declared);
    else if (values) {
      const order = declared.levels.map((level) => String(level).toLowerCase());
      const kept = order.flatMap((level) => values.filter((value) => value.toLowerCase() === level));
      const added = values.filter((value) => !kept.includes(value));
      kinds.set(name, { ...declared, levels: [...kept, ...added] });
      if (added.length > 0) differences.push(`New in "${name}", and put last: ${added.join(", ")}. Check the order.`);
    }
  }
  return kinds;
}

export function inForce({ dataset, draft: { parts }, choices: stated }: Setup): InForce {
  const differences: string[] = [];
  const ifPresent = (role: string, name?: string): string | undefined => {
    if (name === undefined || columnOf(dataset, name)) return name;
    differences.push(`This file has no column "${name}", which was ${role}.`);
    return undefined;
  };
  const ifHeld = (role: string, column?: string, value?: string): string | undefined => {
    if (column === undefined || value === undefined) return undefined;
    if (columnOf(dataset, column)?.values?.includes(value)) return value;
    differences.push(`Nobody in this file has "${value}", which was ${role}.`);
    return undefined;
  };
  const protectedAttribute = ifPresent("the protected attribute", stated.protectedAttribute);
  const outcome = ifPresent("the outcome", stated.outcome);
  const choices: Choices = {
    ...stated,
    protectedAttribute,
    outcome,
    id: ifPresent("the ID", stated.id),
    baseline: ifHeld("the baseline", protectedAttribute, stated.baseline),
    positive: ifHeld("the favorable value", outcome, stated.positive),
    kinds: fitKinds(dataset, stated.kinds, differences),
    resolving: stated.resolving.filter((name) => parts.nodes.includes(name)),
    fairEdges: stated.fairEdges.filter((edge) => hasEdge(parts.directed, edge)),
  };
  const marks = [
    ...stated.resolving.flatMap((name) => (choices.resolving.includes(name) ? [] : `${name} as resolving`)),
    ...stated.fairEdges.flatMap((edge) => (hasEdge(choices.fairEdges, edge) ? [] : `${edge.join(" → ")} as fair`)),
  ];
  if (marks.length > 0) differences.push(`These marks wait until the graph has them again: ${marks.join(", ")}.`);
  return { choices, differences };
}
