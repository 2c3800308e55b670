import { MOST_MODEL_BYTES, mayStartModelFile } from "@fair/core/internal";
import type { AnyQuantileLearner } from "@fair/quantile";
import { readBytes } from "../files/inputs.js";
import type { LearnerChoice } from "../options/learner-choice.js";
import { createLearner } from "./learners.js";

/** A model file's bytes, with the plug-in learners that loading it needs. */
export async function readModel(
  path: string,
  plugins: readonly LearnerChoice[] = [],
): Promise<{ model: Uint8Array; learners: AnyQuantileLearner[] }> {
  const model = await readBytes(path, "model", MOST_MODEL_BYTES, mayStartModelFile);
  return {
    model,
    learners: await Promise.all([...plugins, "ml-random-forest"].map((choice) => createLearner(choice))),
  };
}
