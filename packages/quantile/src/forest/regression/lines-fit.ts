// The straight part of a regression: intercepts, slopes, dummies and products, all solved together in every round.
import { FOLDS } from "../sample.js";
import { minus, plus, sequence, sortByKey } from "../vectors.js";
import { contrastCost, sharedCost } from "./costs.js";
import type { Design } from "./design.js";
import type { Input } from "./inputs.js";
import { sumLines, sumMoments } from "./moments.js";
import type { Lines } from "./predictor.js";
import { type Feature, findProducts, PRODUCTS_TRIED } from "./products.js";
import {
  ALL_STRATA,
  type Candidate,
  type Chosen,
  chooseTerms,
  equationsOf,
  type Moments,
  solveEquations,
} from "./selection.js";
import { canDiffer, countValues } from "./support.js";
import type { Working } from "./table-fit.js";
import { thinCells } from "./thin-cells.js";

/** Which terms are in whatever the evidence. */
export interface Policy {
  /** The evidence that a stratum's own intercept must bring, if any. */
  readonly levelCost?: number;
  /** Each parent's plain effect, and each stratum's level in its thin cells. Products are then searched for too. */
  readonly hasParents: boolean;
  /** The prior variance of these terms. */
  readonly vagueness: number;
  /** The evidence that any other part must bring beyond its usual cost. */
  readonly caution: number;
}

const keyOf = ({ feature, stratum }: Candidate): string => `${feature} ${stratum}`;

function takeOutChange(residuals: Float64Array, before: Float64Array, after: Float64Array): void {
  for (let row = 0; row < residuals.length; row++) residuals[row] -= after[row] - before[row];
}

export class LinesFit {
  readonly dense: Feature[] = [];
  #fitted: Float64Array;
  #strengths!: Float64Array;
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
      ...(policy.levelCost === undefined ? design.others.map((stratum) => ({ feature: 0, stratum })) : []),
      ...(policy.hasParents ? thinCells(design) : []),
    ];
    this.#certain = [...new Map(certain.map((term) => [keyOf(term), term])).values()];
  }

  #candidates(): Candidate[] {
    const { sample, inputs, contrasts, others, differ } = this.#design;
    const features = Array.from(sequence(1 + inputs.length + this.dense.length));
    const isProduct = (feature: number): boolean => this.#factorsOf(feature).length > 1;
    const [plain, product] = [features.length, Math.min(PRODUCTS_TRIED, inputs.length * inputs.length)].map(
      (tried) => sharedCost(tried) + this.#policy.caution,
    );
    const cost = contrastCost(sample.columns.length * contrasts.length, differ) + this.#policy.caution;
    const counts = [...this.#design.counts, ...this.dense.map(({ values }) => countValues(sample, values))];
    const certain = new Set(this.#certain.map(keyOf));
    const optional = features.flatMap((feature) => [
      { feature, stratum: ALL_STRATA, cost: isProduct(feature) ? product : plain },
      ...(feature > 0
        ? contrasts
            .filter(({ stratum }) => canDiffer(counts[feature - 1], stratum))
            .map(({ stratum }) => ({ feature, stratum, cost: cost + (isProduct(feature) ? product : 0) }))
        : others.map((stratum) => ({ feature, stratum, cost: this.#policy.levelCost }))),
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

  #moments({ residuals, weights }: Working, curves: readonly Float64Array[]): (rows: Int32Array) => Moments {
    const dense = [...this.dense.map(({ values }) => values), ...curves, plus(this.#fitted, residuals)];
    return (rows) => sumMoments(this.#design, dense, weights, rows);
  }

  #apply(coefficients: Float64Array, size: number, residuals: Float64Array): void {
    const { strataCount } = this.#design.sample;
    const slopes = new Float64Array(strataCount * size);
    for (const [k, { feature, stratum }] of this.#chosen.entries()) {
      for (let own = 0; own < strataCount; own++) {
        if (stratum === ALL_STRATA || stratum === own) slopes[own * size + feature] += coefficients[k];
      }
    }
    const fitted = sumLines(
      this.#design,
      this.dense.map(({ values }) => values),
      slopes,
    );
    takeOutChange(residuals, this.#fitted, fitted);
    this.#fitted = fitted;
  }

  /**
   * A shared bend and slopes that differ between strata can pass for each other, and taking turns would never tell
   * them apart. So the lines may also stretch the `curves`, and this returns by how much more of each they ask for.
   */
  step(working: Working, curves: readonly Float64Array[]): number[] {
    const { sample, inputs } = this.#design;
    const moments = this.#moments(working, curves)(sequence(sample.count));
    const first = moments.size - 1 - curves.length;
    const stretched = curves.map((_, k) => ({ feature: first + k, stratum: ALL_STRATA }));
    const { chosen, coefficients } = chooseTerms(
      moments,
      [...this.#candidates(), ...stretched],
      this.#policy.vagueness,
    );
    const isLine = (_: unknown, k: number): boolean => chosen[k].feature < first;
    this.#chosen = chosen.filter(isLine);
    this.#apply(coefficients.filter(isLine), moments.size, working.residuals);
    const strengths = new Float64Array(inputs.length + 1);
    for (const [k, { feature }] of chosen.entries()) {
      strengths[feature] += coefficients[k] * coefficients[k] * moments.sums[feature * (moments.size + 1)];
    }
    this.#strengths = strengths.subarray(1);
    return stretched.map((term) => coefficients[chosen.findIndex(({ feature }) => feature === term.feature)] ?? 0);
  }

  /** Looks for products in what all parts leave, as candidates for the next step. */
  search(working: Working): void {
    if (this.#policy.hasParents) this.dense.push(...findProducts(this.#design, this.#strengths, working, this.dense));
  }

  finish(working: Working): Lines {
    const { order, starts } = sortByKey(this.#design.sample.folds, FOLDS);
    const momentsOf = this.#moments(working, []);
    // Only the chosen terms' sums are kept, which are few however many features and strata there are.
    const byFold = Array.from({ length: FOLDS }, (_, fold) =>
      equationsOf(momentsOf(order.subarray(starts[fold], starts[fold + 1])), this.#chosen),
    );
    const all = byFold.reduce((total, part) => plus(total, part));
    const coefficients = new Float64Array((FOLDS + 1) * this.#chosen.length);
    for (let fold = 0; fold <= FOLDS; fold++) {
      const others = fold < FOLDS ? minus(all, byFold[fold]) : all;
      coefficients.set(solveEquations(others, this.#chosen), fold * this.#chosen.length);
    }
    const inputs = [...new Set(this.#chosen.flatMap(({ feature }) => this.#factorsOf(feature)))];
    const terms = this.#chosen.map(({ feature, stratum }) => ({
      factors: this.#factorsOf(feature).map((input) => inputs.indexOf(input)),
      stratum,
    }));
    return { inputs, terms, coefficients };
  }
}
