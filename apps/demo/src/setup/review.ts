import { checkWalk } from "@fair/graph";
import { absentFrom, type Dataset, kindProblem } from "../data/dataset.ts";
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
  /** Set while the recipe is tried on the rows. */
  readonly isChecking?: boolean;
  /** Why the rows do not fit the recipe. */
  readonly refusal?: string;
}

function unfinished(obstacle: string): Review {
  return { obstacle, isUnfinished: true };
}

/** What a worker needs to read some columns. */
export function dataFor(
  { file, reading }: Dataset,
  { kinds }: Choices,
  names: readonly string[],
): Pick<Recipe, "source" | "kinds"> {
  return { source: { file, reading }, kinds: Object.fromEntries([...kinds].filter(([name]) => names.includes(name))) };
}

export function review(dataset: Dataset, draft: Draft, choices: Choices): Review {
  const { graph, fault } = draft;
  const { protectedAttribute, baseline, outcome, spurious, id, resolving, fairEdges } = choices;
  if (fault) return { obstacle: fault.message };
  const strangers = absentFrom(dataset, graph.nodes);
  if (strangers.length > 0) {
    const names = strangers.map((name) => `"${name}"`).join(", ");
    return {
      obstacle: `The graph has ${names}, and this file does not. Remove or rename that, or open a file that has it.`,
    };
  }
  if (protectedAttribute === undefined) return unfinished("Choose the protected attribute: the column of groups.");
  if (baseline === undefined) return unfinished("Choose the baseline: the group that everyone is adapted to.");
  const absent = [protectedAttribute, outcome].find((name) => name !== undefined && !graph.has(name));
  if (absent !== undefined) return { obstacle: `The graph lacks "${absent}". Add it, or give its role to another.` };
  if (id !== undefined && graph.has(id)) return { obstacle: `"${id}" is the ID. Remove it from the graph.` };
  if (graph.children(protectedAttribute).length === 0) {
    return unfinished(`Draw an arrow from "${protectedAttribute}" to each variable that it may affect.`);
  }
  const misread = dataset.columns.find((one) => graph.has(one.name) && kindProblem(one, choices.kinds.get(one.name)));
  if (misread) {
    const problem = choices.kinds.has(misread.name) ? "does not fit its cells" : "is unclear";
    return { obstacle: `The kind of "${misread.name}" ${problem}. Choose it under Data, or remove it from the graph.` };
  }
  try {
    const walk = checkWalk(graph, { protectedAttribute, outcome, spurious, resolving, fairEdges });
    if (!walk.ok)
      return { obstacle: `The path marked in red keeps twins from being worked out. ${walk.message}`, path: walk.path };
    return {
      recipe: {
        ...choices,
        protectedAttribute,
        baseline,
        ...dataFor(dataset, choices, graph.nodes),
        graph: graph.toJSON(),
      },
      moved: walk.steps.map((step) => step.variable),
    };
  } catch (error) {
    return { obstacle: (error as Error).message };
  }
}
