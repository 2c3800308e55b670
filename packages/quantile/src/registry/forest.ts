import { forest as plainForest } from "../forest/forest.js";
import type { ForestOptions } from "../forest/options.js";
import type { QuantileLearner } from "../learner.js";
import { builtIn } from "./built-in.js";

/** The default learner. It takes weights, missing parents, ties and nominal targets. */
export function forest(options: ForestOptions = {}): QuantileLearner {
  return builtIn(plainForest(options));
}
