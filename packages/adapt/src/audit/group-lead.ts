import { normalQuantile } from "@fair/quantile/internal";

/** A false alarm fails a fair model's gate, so it must be rare. */
const FALSE_ALARM_RATE = 0.001;

function meanWithVariance(rows: Iterable<number>, values: Float64Array, weights: Float64Array): [number, number] {
  let [total, sum, squares] = [0, 0, 0];
  for (const row of rows) [total, sum] = [total + weights[row], sum + weights[row] * values[row]];
  for (const row of rows) squares += (weights[row] * (values[row] - sum / total)) ** 2;
  return [sum / total, squares / total ** 2];
}

/** The largest difference between two groups' means that chance does not explain, or 0. */
export function clearLead(
  groups: readonly { readonly rows: Int32Array | readonly number[] }[],
  values: Float64Array,
  weights: Float64Array,
): number {
  const [, ofAll] = meanWithVariance(
    groups.flatMap(({ rows }) => [...rows]),
    values,
    weights,
  );
  const count = groups.reduce((sum, { rows }) => sum + rows.length, 0);
  const means = groups.map(({ rows }) => {
    const [mean, variance] = meanWithVariance(rows, values, weights);
    // A few rows may agree by luck.
    return { mean, variance: Math.max(variance, (ofAll * count) / rows.length) };
  });
  const errors = normalQuantile(1 - FALSE_ALARM_RATE / Math.max(1, groups.length * (groups.length - 1)));
  let lead = 0;
  for (const a of means) {
    for (const b of means) {
      if (a.mean - b.mean > errors * Math.sqrt(a.variance + b.variance)) lead = Math.max(lead, a.mean - b.mean);
    }
  }
  return lead;
}
