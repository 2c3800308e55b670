export function sum(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function dot(first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += first[i] * second[i];
  return total;
}

export function times(first: Float64Array, second: Float64Array): Float64Array {
  const products = new Float64Array(first.length);
  for (let i = 0; i < first.length; i++) products[i] = first[i] * second[i];
  return products;
}

/** The values in proportion, with the given sum. */
export function scaledTo(total: number, values: Float64Array): Float64Array {
  const factor = total / sum(values);
  return values.map((value) => value * factor);
}
