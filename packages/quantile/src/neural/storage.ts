import type { Saved } from "@fair/core";
import type { SavableLearner } from "../saved-state.js";
import { loadNeural, type NeuralModel, type NeuralModelWithState } from "./model.js";

/** The half of the neural learner that needs no TensorFlow, so that any program can open its models. */
export const neuralStorage: Omit<SavableLearner<NeuralModel>, "fit"> = {
  name: "neural",
  version: "1",
  save: (model: NeuralModelWithState): Saved => model.state,
  load: loadNeural,
};
