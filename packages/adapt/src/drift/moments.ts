/** A count, a mean, and the sum of squared distances from it. Unlike raw sums, these survive a large offset. */
export type Moments = [count: number, mean: number, squares: number];

/** Adds `count` values to `moments`, by the update of Chan, Golub and LeVeque. */
export function addMoments(moments: Moments, count: number, mean: number, squares: number): void {
  if (count === 0) return;
  const total = moments[0] + count;
  const step = mean - moments[1];
  moments[2] += squares + step * ((moments[0] * count) / total) * step;
  moments[1] += step * (count / total);
  moments[0] = total;
}

export function varianceOf([count, , squares]: Moments): number {
  return count > 1 ? squares / (count - 1) : 0;
}
