import type { AdaptOptions } from "@fair/adapt";
import { type Choices, DEFAULT_CHOICES, type Recipe } from "./choices.ts";

function linesOf(text: string): string[] | undefined {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  return lines.length > 0 ? lines : undefined;
}

export function missingOption({ missing }: Pick<Choices, "missing">): AdaptOptions["missing"] {
  return missing === DEFAULT_CHOICES.missing ? undefined : missing;
}

/** The options that are plain data. The page passes them to `adapt`, and prints them in the code that it offers. */
export function plainOptions(recipe: Recipe): Omit<AdaptOptions, "graph" | "learner" | "test"> {
  const { protectedAttribute, baseline, outcome, positive, resolving, fairEdges, id, kinds, seed } = recipe;
  return {
    protectedAttribute,
    baseline,
    target: recipe.target === "baseline" ? undefined : recipe.target,
    strength: recipe.strength === 1 ? undefined : recipe.strength,
    outcome,
    positive,
    resolving,
    fairEdges,
    spurious: recipe.spurious === "keep" ? undefined : recipe.spurious,
    rules: linesOf(recipe.rules),
    derive: linesOf(recipe.derive),
    id,
    missing: missingOption(recipe),
    kinds,
    seed,
  };
}

/** The detector, and the split of the gap without the 50 refits that intervals would take. */
export function checkingOptions({ outcome }: Recipe): Pick<AdaptOptions, "decompose" | "balance"> {
  return { balance: true, ...(outcome !== undefined && { decompose: { replicates: 0 } }) };
}
