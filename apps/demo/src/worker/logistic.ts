/** A row's terms that are not zero: the place of each coefficient, and what it is multiplied by. */
export type Terms = readonly (readonly [place: number, value: number])[];

/** A weak pull towards 0. It keeps coefficients finite when a level has only one answer, or a column never varies. */
const RIDGE = 0.1;
const MOST_STEPS = 100;
const SETTLED = 1e-7;
/** From far away a whole Newton step can overshoot, so no coefficient moves further than this at once. */
const LONGEST_STEP = 2;

export function chanceOf(coefficients: Float64Array, terms: Terms): number {
  return 1 / (1 + Math.exp(-terms.reduce((sum, [place, value]) => sum + coefficients[place] * value, 0)));
}

/** Gaussian elimination in place. A positive definite matrix needs no pivoting. */
function solve(matrix: Float64Array[], right: Float64Array): Float64Array {
  const size = right.length;
  for (let pivot = 0; pivot < size; pivot++) {
    for (let row = pivot + 1; row < size; row++) {
      const factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (let column = pivot; column < size; column++) matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (let row = size - 1; row >= 0; row--) {
    for (let column = row + 1; column < size; column++) right[row] -= matrix[row][column] * right[column];
    right[row] /= matrix[row][row];
  }
  return right;
}

/** The coefficients of a logistic regression for labels of 0 and 1, by Newton's method. */
export function fitLogistic(rows: readonly Terms[], labels: readonly number[], size: number): Float64Array {
  const coefficients = new Float64Array(size);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const gradient = coefficients.map((value) => -RIDGE * value);
    const curvature = Array.from({ length: size }, (_, place) => new Float64Array(size).fill(RIDGE, place, place + 1));
    for (const [row, terms] of rows.entries()) {
      const chance = chanceOf(coefficients, terms);
      for (const [place, value] of terms) {
        gradient[place] += (labels[row] - chance) * value;
        const weight = chance * (1 - chance) * value;
        for (const other of terms) curvature[place][other[0]] += weight * other[1];
      }
    }
    const step = solve(curvature, gradient);
    const length = Math.max(...step.map(Math.abs));
    for (const [place, change] of step.entries()) coefficients[place] += change * Math.min(1, LONGEST_STEP / length);
    if (length < SETTLED) break;
  }
  return coefficients;
}
