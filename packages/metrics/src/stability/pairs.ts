import type { Random } from "@fair/core";
import { countAtMost } from "@fair/core/internal";

export type Pair = readonly [number, number];

function runningSum(values: Float64Array): Float64Array {
  let sum = 0;
  return values.map((value) => {
    sum += value;
    return sum;
  });
}

/** Pairs of different indices: all, if there are at most `most` and they weigh the same, or else a weighted sample. */
export function choosePairs(weights: Float64Array, most: number, random: Random): Pair[] {
  const count = weights.length;
  if ((count * (count - 1)) / 2 <= most && weights.every((weight) => weight === weights[0])) {
    return Array.from(weights).flatMap((_, second) =>
      Array.from({ length: second }, (_, first): Pair => [first, second]),
    );
  }
  // The later index is drawn by the weight of all pairs that it ends, so no draw has to be rejected.
  const upTo = runningSum(weights);
  const pairsUpTo = runningSum(weights.map((weight, i) => (i > 0 ? weight * upTo[i - 1] : 0)));
  return Array.from({ length: most }, (): Pair => {
    const second = countAtMost(pairsUpTo, random.uniform() * pairsUpTo[count - 1]);
    return [countAtMost(upTo, random.uniform() * upTo[second - 1]), second];
  });
}
