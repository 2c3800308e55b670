import type { AdaptOptions } from "@fair/adapt";
import { FairError } from "@fair/core";
import { createGraph } from "@fair/graph";
import { forest, linear, neighbors, type QuantileLearner } from "@fair/quantile";
import { plainOptions } from "../setup/adapt-options.ts";
import type { LearnerName, Recipe } from "../setup/choices.ts";

async function createLearner(name: LearnerName): Promise<QuantileLearner> {
  if (name !== "neural") return { forest, linear, neighbors }[name]();
  const { neuralOnWasm } = await import("./tensorflow.ts").catch((cause: unknown) => {
    throw new FairError("missing-tensorflow", "TensorFlow did not load.", { cause });
  });
  return neuralOnWasm();
}

export async function fittingOptions(recipe: Recipe): Promise<Omit<AdaptOptions, "test" | "decompose" | "balance">> {
  return { ...plainOptions(recipe), graph: createGraph(recipe.graph), learner: await createLearner(recipe.learner) };
}
