// The variance of a comparison, from its influence function: each cluster's sum of loads times residuals.

import type { Mean } from "./interval.js";
import type { Pair } from "./pair.js";
import { rowsBy, sumBy } from "./partition.js";
import { type Design, Regression } from "./regression.js";
import { dot, sum, times } from "./vectors.js";

/** A side's leverage is a mean over this many clusters, taken in proportion to their part in the variance. */
const PROBES = 100;
/** Where residuals show less of the noise than this, they are the fit's own rounding. */
const LEAST_SHOWN = 0.01;

interface Side extends Pick<Mean, "people" | "freedom"> {
  readonly loads: Float64Array;
  /** The share of the side's variance that residuals show. With few people to a cell, the fit absorbs much of it. */
  readonly shown: number;
}

export class Noise {
  private readonly regression: Regression;
  /** The people of a counted row are independent, so its square counts for less. */
  private readonly discounts: Float64Array;
  private readonly sides: readonly Side[];

  constructor(
    private readonly pair: Pair,
    { cells, terms }: Design,
    loads: readonly [baseline: Float64Array, members: Float64Array],
    private readonly doubt: number,
  ) {
    const { isMember, counts, clusters } = pair;
    const group = { codes: new Int32Array(isMember.length), size: 1, values: isMember, prior: 0 };
    const compared = counts.map((count, row) => (isMember[row] === 1 && loads[1][row] === 0 ? 0 : count));
    this.regression = new Regression({ cells, terms: [...terms, group] }, compared);
    this.discounts = new Float64Array(clusters.size);
    for (let row = 0; row < counts.length; row++) this.discounts[clusters.codes[row]] = 1 / counts[row];
    this.sides = loads.map((own) => this.sideOf(own));
  }

  private sideOf(loads: Float64Array): Side {
    const { clusters } = this.pair;
    const sizes = sumBy(clusters, loads);
    const masses = times(times(sizes, sizes), this.discounts);
    const rows = rowsBy(clusters, loads);
    const whole = sum(masses);
    let [passed, taken, absorbed] = [0, 0, 0];
    for (const [cluster, mass] of masses.entries()) {
      passed += mass;
      const hits = Math.round((PROBES * passed) / whole) - taken;
      if (hits > 0) absorbed += hits * this.regression.leverage(rows[cluster], loads);
      taken += hits;
    }
    const shown = 1 - absorbed / PROBES;
    const freedom = (shown * whole * whole) / dot(times(masses, masses), this.discounts);
    return { loads, shown, freedom, people: 1 / whole };
  }

  measure(outcome: Float64Array): Mean[] | undefined {
    if (this.sides.some(({ shown }) => !(shown > LEAST_SHOWN))) return undefined;
    const residuals = this.regression.residuals(outcome);
    const [baseline, members] = this.sides.map(({ loads, shown }) =>
      sumBy(this.pair.clusters, loads, residuals).map((pull) => pull / Math.sqrt(shown)),
    );
    const squares = (pulls: Float64Array): number => dot(times(pulls, pulls), this.discounts);
    // A cluster may have rows on both sides.
    const joint = squares(baseline.map((pull, k) => pull - members[k])) / (squares(baseline) + squares(members)) || 0;
    const variances = [squares(baseline) * (joint + this.doubt * this.sides[0].people), squares(members) * joint];
    return this.sides.map(({ loads, people, freedom }, k) => ({
      ...{ people, freedom },
      value: dot(loads, outcome),
      variance: variances[k],
    }));
  }
}
