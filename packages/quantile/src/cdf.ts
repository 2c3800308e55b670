import type { Features, QuantileModel } from "./learner.js";

/** Halvings of the unit interval: the rank is then within 1e-9. */
const BISECTIONS = 30;

/** For each row, the probability of a value of at most y: the model's own `cdf`, or the inverse of its quantiles. */
export function cdf(model: QuantileModel, x: Features, y: Float64Array): Float64Array {
  if (model.cdf) return model.cdf(x, y);
  let u = new Float64Array(y.length).fill(0.5);
  for (let step = 0.25, round = 0; round < BISECTIONS; round++, step /= 2) {
    const quantiles = model.quantile(x, u);
    u = u.map((level, i) => (quantiles[i] <= y[i] ? level + step : level - step));
  }
  return u;
}
