const ROUNDS = 50;

/** A matrix's largest singular value and its right singular vector, by power iteration from the longest row. */
export function leadingDirection(matrix: readonly number[][]): { stretch: number; direction: number[] } {
  let [direction] = matrix.toSorted((a, b) => Math.hypot(...b) - Math.hypot(...a));
  for (let round = 0; round < ROUNDS; round++) {
    const length = Math.hypot(...direction) || 1;
    const image = matrix.map((row) => row.reduce((sum, value, j) => sum + value * direction[j], 0) / length);
    direction = direction.map((_, j) => matrix.reduce((sum, row, i) => sum + row[j] * image[i], 0));
  }
  return { stretch: Math.sqrt(Math.hypot(...direction)), direction };
}
