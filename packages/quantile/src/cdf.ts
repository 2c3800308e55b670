import { answerNow } from "./answering/views.js";
import type { Features, QuantileModel } from "./learner.js";

/** For each row, the probability of a value of at most y: the model's own `cdf`, or the inverse of its quantiles. */
export function cdf(model: QuantileModel, x: Features, y: Float64Array): Float64Array {
  return answerNow(model).cdf(x, y);
}
