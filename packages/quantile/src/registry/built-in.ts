import type { QuantileLearner } from "../learner.js";
import { recordOrigin } from "./origin.js";

/** What every built-in learner shares. Its factory returns the result. */
export function builtIn<Learner extends QuantileLearner>(learner: Learner): Learner {
  return recordOrigin(learner, { builtIn: learner.name, options: learner.module?.options });
}
