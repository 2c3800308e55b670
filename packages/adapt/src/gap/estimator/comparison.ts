// The gap among people who are alike in the controls, averaged over the group's people who have counterparts.
// The baseline is weighted by its odds of being in the group, and a regression under those weights removes the
// imbalance that is left. That is doubly robust, and it is one weighted sum of the outcomes, whatever they are.
import { findCounterparts } from "./counterparts.js";
import { designOf, type FlexibleDesign } from "./design.js";
import type { Means } from "./interval.js";
import { Noise } from "./noise.js";
import type { Pair } from "./pair.js";
import { Regression } from "./regression.js";
import { dot, scaledTo, sum } from "./vectors.js";

/** In the regression, every row of the baseline counts for this share of its weight more, so that all inform the slopes. */
const FLOOR = 0.03;

export class Comparison {
  private noise?: Noise;

  private constructor(
    readonly pair: Pair,
    readonly design: FlexibleDesign,
    /** Each row's part in the group's mean. It is 0 for the baseline and for those without a counterpart. */
    readonly members: Float64Array,
    /** Each row's part in the baseline's mean for people like those. */
    private readonly baseline: Float64Array,
    /** The variance that the imbalance which is left may add, over that of one person's noise. */
    private readonly doubt: number,
  ) {}

  /** Undefined when nobody has a counterpart. */
  static of(pair: Pair): Comparison | undefined {
    const { isMember, counts } = pair;
    // Priors are counted in people.
    const weights = scaledTo(sum(counts), pair.weights);
    const others = weights.map((weight, row) => weight * (1 - isMember[row]));
    if (!(sum(others) > 0)) return undefined;
    const design = designOf(pair.controls, pair);
    const found = findCounterparts(design, { members: weights.map((own, row) => own - others[row]), baseline: others });
    if (!(sum(found.members) > 0)) return undefined;
    const [members, raked] = [scaledTo(1, found.members), scaledTo(1, found.baseline)];
    const people = 1 / sum(raked.map((part, row) => (part * part) / counts[row]));
    const local = raked.map((part, row) => people * part + FLOOR * others[row]);
    const { fitted, penalty } = new Regression(design, local).match(members.map((part, row) => part - raked[row]));
    const baseline = raked.map((part, row) => part + local[row] * fitted[row]);
    return new Comparison(pair, design, members, baseline, penalty);
  }

  /** The baseline minus the group, for an outcome with one value for each row of the pair. */
  gapIn(outcome: Float64Array): number {
    return dot(this.baseline, outcome) - dot(this.members, outcome);
  }

  /** Both sides of that gap, with their variances. Undefined when there are too few people to tell those. */
  meansOf(outcome: Float64Array): Means | undefined {
    this.noise ??= new Noise(this.pair, this.design, [this.baseline, this.members], this.doubt);
    const sides = this.noise.measure(outcome);
    const isShare = outcome.every((value) => value === 0 || value === 1);
    return sides && { baseline: sides[0], group: sides[1], isShare };
  }
}
