import { checkWalk } from "@fair/graph";
import { columnOf, type Dataset } from "../data/dataset.ts";
import type { Choices, Recipe } from "./choices.ts";
import type { Draft } from "./graph-draft.ts";

/** Whether the graph and the choices can be adapted with. It has either a recipe or an obstacle. */
export interface Review {
  readonly recipe?: Recipe;
  /** What stands in the way, and what to do. */
  readonly obstacle?: string;
  /** Set when nothing is wrong, but a choice is still to be made. */
  readonly isUnfinished?: boolean;
  /** The path that keeps the twins from being identified. */
  readonly path?: readonly string[];
  /** The variables that would move. */
  readonly moved?: readonly string[];
}

function unfinished(obstacle: string): Review {
  return { obstacle, isUnfinished: true };
}

export function review(dataset: Dataset, draft: Draft, choices: Choices): Review {
  const { graph, fault } = draft;
  const { protectedAttribute, baseline, outcome, spurious, id, resolving, fairEdges } = choices;
  if (fault) return { obstacle: fault.message };
  if (protectedAttribute === undefined) return unfinished("Choose the protected attribute: the column of groups.");
  if (baseline === undefined) return unfinished("Choose the baseline: the group that everyone is adapted to.");
  const absent = [protectedAttribute, outcome].find((name) => name !== undefined && !graph.has(name));
  if (absent !== undefined) return { obstacle: `The graph lacks "${absent}". Add it, or give its role to another.` };
  if (id !== undefined && graph.has(id)) return { obstacle: `"${id}" is the ID. Remove it from the graph.` };
  if (graph.children(protectedAttribute).length === 0) {
    return unfinished(`Draw an arrow from "${protectedAttribute}" to each variable that it may affect.`);
  }
  const unclear = graph.nodes.find((name) => !choices.kinds.has(name) && columnOf(dataset, name)?.problems.inferred);
  if (unclear !== undefined) {
    return { obstacle: `The kind of "${unclear}" is unclear. Choose it under Data, or remove it from the graph.` };
  }
  try {
    const walk = checkWalk(graph, { protectedAttribute, outcome, spurious, resolving, fairEdges });
    if (!walk.ok)
      return { obstacle: `The path marked in red keeps twins from being worked out. ${walk.message}`, path: walk.path };
    const kinds = Object.fromEntries([...choices.kinds].filter(([name]) => graph.has(name)));
    const source = { file: dataset.file, reading: dataset.reading };
    return {
      recipe: { ...choices, protectedAttribute, baseline, kinds, source, graph: graph.toJSON() },
      moved: walk.steps.map((step) => step.variable),
    };
  } catch (error) {
    return { obstacle: (error as Error).message };
  }
}
