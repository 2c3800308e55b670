// Meinshausen (2006): a row's distribution is the average, over trees, of the training values in its leaf.
import { designMatrix, type Encoding, type Features, type QuantileModel } from "@fair/quantile";
import { findLeaf, type Trees } from "./trees.js";

/** Everything that a fitted model needs, as plain data. */
export interface State extends Trees {
  readonly encoding: Encoding;
  /** The training targets, in rising order. */
  readonly values: Float64Array;
  /** The weight of each of those. */
  readonly weights: Float64Array;
  /** The leaf of value i in tree t, at `t * values.length + i`. */
  readonly leaves: Int32Array;
}

export interface LeafModel extends QuantileModel {
  readonly state: State;
}

export function createModel(state: State): LeafModel {
  const { treeCount, values, weights, leaves } = state;
  const members = Array.from(state.columns, (): number[] => []);
  const totals = new Float64Array(members.length);
  for (const [slot, leaf] of leaves.entries()) {
    members[leaf].push(slot % values.length);
    totals[leaf] += weights[slot % values.length];
  }

  /** Gives `answer` each row's probability of each training value. */
  const perRow = (x: Features, answer: (masses: Float64Array, row: number) => number): Float64Array => {
    const design = designMatrix(x, state.encoding);
    const masses = new Float64Array(values.length);
    return new Float64Array(x.rowCount).map((_, row) => {
      masses.fill(0);
      for (let tree = 0; tree < treeCount; tree++) {
        const leaf = findLeaf(state, tree, design, row);
        for (const i of members[leaf]) masses[i] += weights[i] / totals[leaf] / treeCount;
      }
      return answer(masses, row);
    });
  };

  const valueAt = (masses: Float64Array, level: number): number => {
    let [sum, last] = [0, 0];
    for (let i = 0; i < masses.length && sum < level; i++) {
      sum += masses[i];
      if (masses[i] > 0) last = i;
    }
    return values[last];
  };

  const shareUpTo = (masses: Float64Array, value: number): number => {
    let sum = 0;
    for (let i = 0; i < masses.length && values[i] <= value; i++) sum += masses[i];
    return Math.min(1, sum);
  };

  return {
    state,
    quantile: (x, u) => perRow(x, (masses, row) => valueAt(masses, u[row])),
    cdf: (x, y) => perRow(x, (masses, row) => shareUpTo(masses, y[row])),
  };
}
