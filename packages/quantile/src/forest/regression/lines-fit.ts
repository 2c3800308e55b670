// The straight part of a regression: intercepts, slopes, dummies and products, all solved together in every round.
import { FOLDS, sequence, sortByKey } from "../sample.js";
import { contrastCost, sharedCost } from "./costs.js";
import type { Design } from "./design.js";
import type { Input } from "./inputs.js";
import type { Lines } from "./predictor.js";
import { findProducts, PRODUCTS_TRIED } from "./products.js";
import { ALL_STRATA, type Candidate, type Chosen, chooseTerms, type Moments, solveTerms } from "./selection.js";
import type { Working } from "./table-fit.js";
import { thinCells } from "./thin-cells.js";

/** Which terms are in whatever the evidence. */
export interface Policy {
  /** Each stratum's own intercept. */
  readonly hasLevels: boolean;
  /** Each parent's plain effect, and each stratum's level in its thin cells. Products are then searched for too. */
  readonly hasParents: boolean;
  /** The prior variance of these terms. */
  readonly vagueness: number;
}

/** A product of inputs, with its value in each row. */
export interface Feature {
  readonly factors: readonly Input[];
  readonly values: Float64Array;
}

const keyOf = ({ feature, stratum }: Candidate): string => `${feature} ${stratum}`;

/** Feature 0 is the intercept. The design's inputs follow, and then the dense features. */
export class LinesFit {
  readonly dense: Feature[] = [];
  readonly #fitted: Float64Array;
  readonly #design: Design;
  readonly #policy: Policy;
  readonly #certain: Candidate[];
  #chosen: Chosen[] = [];

  /** `start` is what the lines are taken to explain so far. */
  constructor(design: Design, policy: Policy, start: Float64Array) {
    this.#design = design;
    this.#policy = policy;
    this.#fitted = start.slice();
    const shared = Array.from({ length: 1 + (policy.hasParents ? design.plainCount : 0) }, (_, feature) => feature);
    const certain = [
      ...shared.map((feature) => ({ feature, stratum: ALL_STRATA })),
      ...(policy.hasLevels ? design.others.map((stratum) => ({ feature: 0, stratum })) : []),
      ...(policy.hasParents ? thinCells(design) : []),
    ];
    this.#certain = [...new Map(certain.map((term) => [keyOf(term), term])).values()];
  }

  #candidates(): Candidate[] {
    const { inputs, contrasts } = this.#design;
    const features = Array.from(sequence(1 + inputs.length + this.dense.length));
    const isProduct = (feature: number): boolean => this.#factorsOf(feature).length > 1;
    const [plain, product] = [features.length, Math.min(PRODUCTS_TRIED, inputs.length * inputs.length)].map(sharedCost);
    const cost = contrastCost(features.length * contrasts.length);
    const certain = new Set(this.#certain.map(keyOf));
    const optional = features.flatMap((feature) => [
      { feature, stratum: ALL_STRATA, cost: isProduct(feature) ? product : plain },
      ...contrasts.map(({ stratum }) => ({ feature, stratum, cost })),
    ]);
    return [...this.#certain, ...optional.filter((term) => !certain.has(keyOf(term)))];
  }

  #factorsOf(feature: number): readonly Input[] {
    const { inputs } = this.#design;
    return feature === 0
      ? []
      : feature <= inputs.length
        ? [inputs[feature - 1]]
        : this.dense[feature - 1 - inputs.length].factors;
  }

  #moments({ residuals, weights }: Working, rows: Int32Array): Moments {
    const { sample, inputs, sparse } = this.#design;
    const { starts, indices, values } = sparse;
    const dense = this.dense.map((feature) => feature.values);
    const fitted = this.#fitted;
    const size = inputs.length + dense.length + 2;
    const block = size * size;
    const sums = new Float64Array((sample.strataCount + 1) * block);
    const [places, entries] = [new Int32Array(size), new Float64Array(size).fill(1)];
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      let count = 1;
      for (let at = starts[row]; at < starts[row + 1]; at++, count++) {
        places[count] = indices[at] + 1;
        entries[count] = values[at];
      }
      for (let k = 0; k <= dense.length; k++, count++) {
        places[count] = inputs.length + 1 + k;
        entries[count] = k < dense.length ? dense[k][row] : fitted[row] + residuals[row];
      }
      const first = (sample.strata[row] + 1) * block;
      for (let a = 0; a < count; a++) {
        const weighted = weights[row] * entries[a];
        const line = first + places[a] * size;
        for (let b = 0; b <= a; b++) sums[line + places[b]] += weighted * entries[b];
      }
    }
    for (let first = block; first < sums.length; first += block) {
      for (let at = 0; at < block; at++) sums[at] += sums[first + at];
    }
    return { size, sums };
  }

  #apply(coefficients: Float64Array, size: number, residuals: Float64Array): void {
    const { sample, inputs, sparse } = this.#design;
    const { starts, indices, values } = sparse;
    const dense = this.dense.map((feature) => feature.values);
    const fitted = this.#fitted;
    const slopes = new Float64Array(sample.strataCount * size);
    for (const [k, { feature, stratum }] of this.#chosen.entries()) {
      for (let own = 0; own < sample.strataCount; own++) {
        if (stratum === ALL_STRATA || stratum === own) slopes[own * size + feature] += coefficients[k];
      }
    }
    for (let row = 0; row < fitted.length; row++) {
      const first = sample.strata[row] * size + 1;
      let value = slopes[first - 1];
      for (let at = starts[row]; at < starts[row + 1]; at++) value += slopes[first + indices[at]] * values[at];
      for (let k = 0; k < dense.length; k++) value += slopes[first + inputs.length + k] * dense[k][row];
      residuals[row] -= value - fitted[row];
      fitted[row] = value;
    }
  }

  step(working: Working): void {
    const { sample, inputs } = this.#design;
    const moments = this.#moments(working, sequence(sample.count));
    const { chosen, coefficients } = chooseTerms(moments, this.#candidates(), this.#policy.vagueness);
    this.#chosen = chosen;
    this.#apply(coefficients, moments.size, working.residuals);
    if (!this.#policy.hasParents) return;
    const strengths = new Float64Array(inputs.length + 1);
    for (const [k, { feature }] of chosen.entries()) {
      strengths[feature] += coefficients[k] * coefficients[k] * moments.sums[feature * (moments.size + 1)];
    }
    this.dense.push(...findProducts(this.#design, strengths.subarray(1), working, this.dense));
  }

  finish(working: Working): Lines {
    const { order, starts } = sortByKey(this.#design.sample.folds, FOLDS);
    const { size, sums } = this.#moments(working, order);
    const coefficients = new Float64Array((FOLDS + 1) * this.#chosen.length);
    for (let fold = 0; fold <= FOLDS; fold++) {
      const others = this.#moments(working, order.subarray(starts[fold], starts[fold + 1])).sums;
      for (let at = 0; at < sums.length; at++) others[at] = sums[at] - others[at];
      coefficients.set(solveTerms({ size, sums: others }, this.#chosen), fold * this.#chosen.length);
    }
    const inputs = [...new Set(this.#chosen.flatMap(({ feature }) => this.#factorsOf(feature)))];
    const terms = this.#chosen.map(({ feature, stratum }) => ({
      factors: this.#factorsOf(feature).map((input) => inputs.indexOf(input)),
      stratum,
    }));
    return { inputs, terms, coefficients };
  }
}
