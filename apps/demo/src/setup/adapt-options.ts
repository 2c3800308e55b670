import type { AdaptOptions } from "@fair/adapt";
import type { Recipe } from "./choices.ts";

/** The options that are plain data. The page passes them to `adapt`, and prints them in the code that it offers. */
export function plainOptions(recipe: Recipe): Omit<AdaptOptions, "graph" | "learner" | "test"> {
  const { protectedAttribute, baseline, outcome, positive, resolving, fairEdges, id, kinds, seed } = recipe;
  const spurious = recipe.spurious === "keep" ? undefined : recipe.spurious;
  const missing = recipe.missing === "error" ? undefined : recipe.missing;
  return { protectedAttribute, baseline, outcome, positive, resolving, fairEdges, spurious, id, missing, kinds, seed };
}

/** The split of the gap, without the 50 refits that intervals would take. */
export function decomposeOption({ outcome }: Recipe): Pick<AdaptOptions, "decompose"> {
  return outcome === undefined ? {} : { decompose: { replicates: 0 } };
}
