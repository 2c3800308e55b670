// What the leaves say of each cell of the target: how much commoner it is among a row's neighbours than was expected.

/** An entry's low 16 bits are a cell. */
export const MOST_CELLS = 0xffff;

export interface Counts {
  /** Where each leaf's entries start, and then where the last one's end. */
  readonly starts: Int32Array;
  /** A cell, and above it a whole number of that cell's `units`. */
  readonly entries: Int32Array;
}

/** A cell's factor is `floor`, plus the mean over a row's leaves of what they hold for all and for its stratum. */
export interface Factors {
  readonly floor: number;
  readonly units: Float64Array;
  readonly shared: Counts;
  /** With the stratum that each entry is for. */
  readonly own?: Counts & { readonly strata: Int32Array };
}

/** Writes the factors of the row whose leaves are those from `from` to `to`. */
export function writeFactors(
  { floor, units, shared, own }: Factors,
  leaves: Int32Array,
  from: number,
  to: number,
  stratum: number,
  factors: Float64Array,
): void {
  const { starts, entries } = shared;
  for (let cell = 0; cell < factors.length; cell++) factors[cell] = 0;
  for (let k = from; k < to; k++) {
    for (let at = starts[leaves[k]], end = starts[leaves[k] + 1]; at < end; at++)
      factors[entries[at] & MOST_CELLS] += entries[at] >> 16;
  }
  if (own) {
    const { starts, entries, strata } = own;
    for (let k = from; k < to; k++) {
      for (let at = starts[leaves[k]], end = starts[leaves[k] + 1]; at < end; at++) {
        if (strata[at] === stratum) factors[entries[at] & MOST_CELLS] += entries[at] >> 16;
      }
    }
  }
  const perLeaf = 1 / (to - from);
  for (let cell = 0; cell < factors.length; cell++) factors[cell] = floor + factors[cell] * units[cell] * perLeaf;
}
