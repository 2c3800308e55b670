import type { GapOptions } from "@fair/adapt";
import type { GraphJson } from "@fair/graph";
import type { Source } from "../data/dataset.ts";
import { missingOption } from "./adapt-options.ts";
import type { Recipe } from "./choices.ts";
import { dataFor, type Review } from "./review.ts";
import type { Setup } from "./setup.ts";

/** All that it takes to repeat an adjusted gap. It has either controls or a graph. */
export interface GapQuestion
  extends Pick<Recipe, "protectedAttribute" | "baseline" | "positive" | "id" | "kinds" | "seed">,
    Pick<GapOptions, "outcome" | "controls" | "resolving" | "missing"> {
  readonly source: Source;
  readonly graph?: GraphJson;
}

/** The columns that can be held equal. */
export function possibleControls({ dataset, choices: { protectedAttribute, outcome, id } }: Setup): string[] {
  return dataset.columns.flatMap(({ name }) => (!name || [protectedAttribute, outcome, id].includes(name) ? [] : name));
}

/** Undefined until the roles are chosen. */
export function gapQuestion(workspace: Setup & { readonly review: Review }): GapQuestion | undefined {
  const { dataset, choices, controls: stated, review } = workspace;
  const { protectedAttribute, baseline, outcome, positive, id, seed, resolving } = choices;
  if (protectedAttribute === undefined || baseline === undefined || outcome === undefined) return undefined;
  const graph = stated ? undefined : review.recipe?.graph;
  const controls = stated?.filter((name) => possibleControls(workspace).includes(name)) ?? [];
  return {
    ...{ protectedAttribute, baseline, outcome, positive, id, seed, missing: missingOption(choices) },
    ...dataFor(dataset, choices, graph?.nodes ?? [protectedAttribute, outcome, ...controls]),
    ...(graph ? { graph, resolving } : { controls }),
  };
}
