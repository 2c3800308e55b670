import type { Random } from "@fair/core";

export type Pair = readonly [number, number];

/** The first index whose entry exceeds the value, or the length. */
export function indexAbove(ascending: ArrayLike<number>, value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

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
    const second = indexAbove(pairsUpTo, random.uniform() * pairsUpTo[count - 1]);
    return [indexAbove(upTo, random.uniform() * upTo[second - 1]), second];
  });
}
