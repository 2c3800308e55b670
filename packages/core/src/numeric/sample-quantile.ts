/** The quantile of ascending values, interpolated as by R's and NumPy's default. */
export function sortedQuantile(ascending: ArrayLike<number>, level: number): number {
  const position = (ascending.length - 1) * level;
  const below = Math.floor(position);
  return ascending[below] + (position - below) * (ascending[Math.ceil(position)] - ascending[below]);
}

/** The least of the ascending values that has the share `level` of the weight at or below it. */
export function weightedQuantile(ascending: ArrayLike<number>, weights: Float64Array, level: number): number {
  let remaining = level * weights.reduce((sum, weight) => sum + weight, 0);
  for (let i = 0; i < ascending.length; i++) {
    remaining -= weights[i];
    if (remaining <= 0) return ascending[i];
  }
  return ascending[ascending.length - 1];
}
