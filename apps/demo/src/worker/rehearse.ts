import { type DryRun, dryRun } from "@fair/adapt";
import type { Recipe } from "../setup/choices.ts";
import { fittingOptions } from "./learners.ts";
import { readSource } from "./open.ts";

export async function rehearse(recipe: Recipe): Promise<DryRun> {
  return dryRun((await readSource(recipe.source)).table, await fittingOptions(recipe));
}
