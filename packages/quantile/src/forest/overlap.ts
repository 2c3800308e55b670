// Who can be compared with whom: each row's chance of each stratum, given its parents. Strata that differ in their
// causes are compared where they overlap, so that what the shared model misses is not taken for their effect.
import { FEWEST_PEOPLE } from "@fair/core/internal";
import { takeValues } from "../take.js";
import { fitChances } from "./chances.js";
import type { Parent } from "./parents.js";
import type { Sample } from "./sample.js";
import { clamp, dot, scaled, sum, sumByCode, sumProductsByCode, times } from "./vectors.js";

/** A row counts between these multiples of its own weight. The least carries a comparison over where nobody overlaps. */
const BALANCING = { least: 0.05, most: 10 };

function center(values: Float64Array, chances: Float64Array, strata: Int32Array, stratum: number): Float64Array {
  const strataCount = (chances.length / strata.length) | 0;
  for (let row = 0; row < values.length; row++) {
    values[row] = Number(strata[row] === stratum) - chances[row * strataCount + stratum];
  }
  return values;
}

/** For two strata, these are the overlap weights of Li, Morgan and Zaslavsky (2018). */
function overlapFactors(chances: Float64Array, { strata, strataCount }: Sample, shares: Float64Array): Float64Array {
  const usual = 1 - dot(shares, shares);
  const factors = new Float64Array(strata.length);
  for (let row = 0; row < factors.length; row++) {
    let mixed = 1;
    for (let at = row * strataCount; at < (row + 1) * strataCount; at++) mixed -= chances[at] * chances[at];
    const relative = ((mixed / usual) * shares[strata[row]]) / chances[row * strataCount + strata[row]];
    factors[row] = BALANCING.least + clamp(relative || 0, 0, BALANCING.most);
  }
  return factors;
}

export class Overlap {
  /** Each stratum's share of the weight. */
  readonly shares: Float64Array;
  /** Row weights under which all strata have like parents. They sum to each stratum's effective number of rows. */
  readonly weights: Float64Array;
  /** The strata that may have effects of their own. Of two, one's are the other's with the sign changed. */
  readonly contrasted: readonly number[];
  /** The few parents in which the strata differ most. A missed effect of one of these biases the gap. */
  readonly uneven: readonly number[];
  readonly #chances: Float64Array;
  readonly #strata: Int32Array;
  readonly #centered: Float64Array;

  constructor(parents: readonly Parent[], sample: Sample) {
    const { strata, strataCount, people, weights } = sample;
    this.#strata = strata;
    this.#centered = new Float64Array(strata.length);
    this.shares = scaled(sumByCode(strata, strataCount, weights), 1 / sum(weights));
    const { chances, uneven } = fitChances(strataCount > 1 ? parents : [], sample, this.shares);
    this.#chances = chances;
    this.uneven = uneven;
    const factors = overlapFactors(this.#chances, sample, this.shares);
    const raw = times(factors, weights);
    const squares = sumProductsByCode(strata, strataCount, raw, factors);
    const scales = sumByCode(strata, strataCount, raw).map((total, stratum) => total / squares[stratum]);
    this.weights = times(raw, takeValues(scales, strata));
    const large = [...people.keys()].filter((stratum) => people[stratum] >= FEWEST_PEOPLE);
    this.contrasted = large.length > 2 ? large : large.slice(1);
  }

  /** Each row's membership of a stratum, less its chance. The next call writes over it. */
  centered(stratum: number): Float64Array {
    return center(this.#centered, this.#chances, this.#strata, stratum);
  }
}
