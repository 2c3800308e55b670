import { exp } from "../../portable-math.js";
import type { Block } from "../blocks.js";
import type { Nominal } from "../state.js";
import type { FactorReader } from "../trees/factors.js";
import { sum } from "../vectors.js";

/** Each stratum's chance of each class, before the trees. */
export function chancesOf({ shares, tilts }: Nominal): Float64Array {
  const size = shares.length;
  const chances = tilts.map((tilt, at) => exp(tilt) * shares[at % size]);
  for (let from = 0; from < chances.length; from += size) {
    const total = sum(chances.subarray(from, from + size));
    for (let at = from; at < from + size; at++) chances[at] /= total;
  }
  return chances;
}

/** Writes a block's class probabilities, row after row. */
export function writeProbabilities(
  chances: Float64Array,
  factors: FactorReader | undefined,
  block: Block,
  size: number,
  table: Float64Array,
): void {
  const { first, count, strata } = block;
  const own = factors?.cells ?? new Float64Array(size).fill(1);
  factors?.open(block);
  for (let row = 0; row < count; row++) {
    factors?.read(row);
    const from = strata[row] * size;
    let total = 0;
    for (let cell = 0; cell < size; cell++) total += own[cell] * chances[from + cell];
    const scale = 1 / total;
    for (let cell = 0, at = (first + row) * size; cell < size; cell++)
      table[at + cell] = own[cell] * chances[from + cell] * scale;
  }
}
