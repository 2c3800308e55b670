function takeNumbers(values: Float64Array, rows: ArrayLike<number>): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < taken.length; i++) taken[i] = values[rows[i]];
  return taken;
}

function takeIndices(values: Int32Array, rows: ArrayLike<number>): Int32Array {
  const taken = new Int32Array(rows.length);
  for (let i = 0; i < taken.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** The given entries of a typed array, in the given order. Each type has its loop, which is then compiled once. */
export function takeValues<Values extends Float64Array | Int32Array>(values: Values, rows: ArrayLike<number>): Values {
  const isIndices = values[Symbol.toStringTag] === "Int32Array";
  return (isIndices ? takeIndices(values as Int32Array, rows) : takeNumbers(values as Float64Array, rows)) as Values;
}
