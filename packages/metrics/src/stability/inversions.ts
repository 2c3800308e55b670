import { countAtMost } from "@fair/core/internal";

/** One replicate's order of people. */
export interface Ranking {
  /** People from the lowest score to the highest. */
  readonly order: Int32Array;
  /** For each person, how many score at most as much. Ties share a rank. */
  readonly ranks: Int32Array;
}

export function rank(scores: Float64Array): Ranking {
  const sorted = scores.toSorted();
  const ranks = new Int32Array(scores.length).map((_, person) => countAtMost(sorted, scores[person]));
  const order = new Int32Array(scores.length);
  const placed = new Int32Array(scores.length + 1);
  for (let person = 0; person < ranks.length; person++) order[ranks[person] - ++placed[ranks[person]]] = person;
  return { order, ranks };
}

/** The weighted share of pairs of people that two rankings put in strictly opposite orders, in n log n. */
export function inversionShare(first: Ranking, second: Ranking, weights: Float64Array): number {
  const count = weights.length;
  // A Fenwick tree of the weight of people already passed in the first order, by falling rank in the second.
  const passed = new Float64Array(count + 1);
  let [inverted, allPairs, seen] = [0, 0, 0];
  for (let start = 0; start < count; ) {
    const end = first.ranks[first.order[start]];
    for (let i = start; i < end; i++) {
      const person = first.order[i];
      for (let node = count - second.ranks[person]; node > 0; node -= node & -node)
        inverted += weights[person] * passed[node];
      allPairs += weights[person] * seen;
      seen += weights[person];
    }
    for (; start < end; start++) {
      const person = first.order[start];
      for (let node = count - second.ranks[person] + 1; node <= count; node += node & -node)
        passed[node] += weights[person];
    }
  }
  return inverted / allPairs;
}
