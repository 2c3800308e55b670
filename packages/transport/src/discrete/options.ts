import type { Progress } from "@fair/core";
import { is, type OptionRule, type OptionRules } from "@fair/core/internal";
import { numbersRule, type SampleWeights } from "../points.js";
import type { CostFunction } from "./costs.js";

/** Options of exact transport. */
export interface ExactOptions extends SampleWeights {
  /** The most iterations. Default: 10,000 for Sinkhorn; for exact transport 100,000 and 2,000 more per point. */
  readonly maxIterations?: number;
  /** Called as work finishes. */
  readonly onProgress?: (progress: Progress) => void;
  /** Stops the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Options of entropic transport. */
export interface SinkhornOptions extends ExactOptions {
  /**
   * The weight of the entropy term, in units of cost. Less is closer to exact, and slower.
   * Default: 5% of the mean size of a cost, once the means of its row and column are taken out.
   */
  readonly regularization?: number;
  /** The share of the mass that may be misplaced when the iterations stop. Default: 1e-8. */
  readonly tolerance?: number;
}

/** A cost by its name, or a function of two points. */
export type Cost = "squared-euclidean" | "gower" | CostFunction;

/** How points are compared. */
export interface CostOptions {
  /** The cost of a pair. Default: "squared-euclidean", in which unequal nominal codes are 1 apart. */
  readonly cost?: Cost;
  /** One kind per coordinate. Nominal ones are codes, which are only equal or different. Default: all continuous. */
  readonly kinds?: readonly ("continuous" | "nominal")[];
}

export const exactRules: OptionRules<ExactOptions> = {
  sourceWeights: numbersRule,
  targetWeights: numbersRule,
  maxIterations: is.whole(1),
  onProgress: is.function,
  signal: is.object,
};

export const sinkhornRules: OptionRules<SinkhornOptions> = {
  ...exactRules,
  regularization: is.positive,
  tolerance: is.fraction,
};

export const costRule: OptionRule = is.either(is.oneOf("squared-euclidean", "gower"), is.function);

export const costRules: OptionRules<CostOptions> = {
  cost: costRule,
  kinds: {
    expected: 'a list with "continuous" or "nominal" for each coordinate',
    accepts: (value) => Array.isArray(value) && value.every(is.oneOf("continuous", "nominal").accepts),
  },
};
