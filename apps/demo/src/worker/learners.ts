import type { AdaptOptions } from "@fair/adapt";
import { createGraph } from "@fair/graph";
import { forest, linear, neighbors, type QuantileLearner } from "@fair/quantile";
import { plainOptions } from "../setup/adapt-options.ts";
import type { LearnerName, Recipe } from "../setup/choices.ts";

async function createLearner(name: LearnerName): Promise<QuantileLearner> {
  if (name === "neural") return (await import("./tensorflow.ts")).neuralOnWasm();
  return { forest, linear, neighbors }[name]();
}

export async function fittingOptions(recipe: Recipe): Promise<Omit<AdaptOptions, "test" | "decompose" | "balance">> {
  return { ...plainOptions(recipe), graph: createGraph(recipe.graph), learner: await createLearner(recipe.learner) };
}
