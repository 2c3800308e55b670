/**
 * The raises whose mean, with each row counted by its part, is the gap. Those furthest below are lifted first, until
 * all who get anything are equally far below. Every unit does as much for the gap, so no cheaper raises close it.
 */
export function closingRaises(shortfalls: Float64Array, parts: Float64Array, gap: number): Float64Array {
  const order = Array.from(parts.keys())
    .filter((row) => parts[row] > 0)
    .sort((a, b) => shortfalls[b] - shortfalls[a]);
  let [left, share, owed] = [Number.POSITIVE_INFINITY, 0, 0];
  for (const row of gap > 0 ? order : []) {
    if (share > 0 && shortfalls[row] <= left) break;
    share += parts[row];
    owed += parts[row] * shortfalls[row];
    left = (owed - gap) / share;
  }
  return parts.map((part, row) => (part > 0 ? Math.max(0, shortfalls[row] - left) : 0));
}
