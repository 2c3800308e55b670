// Linear quantile regression (Koenker and Bassett 1978) on a grid of levels.
import type { Saved, Warning } from "@fair/core";
import { checkOptions, checkpoint, is, type OptionRule } from "@fair/core/internal";
import { centerAndScale } from "../design-matrix.js";
import type { FitContext, TrainingData } from "../learner.js";
import { checkTrainingData, relativeWeights } from "../learner-input.js";
import { logit } from "../portable-math.js";
import { levelGrid } from "../quantile-curve.js";
import { builtIn } from "../registry/built-in.js";
import type { SavableLearner } from "../saved-state.js";
import { transposeTimes } from "../sparse-rows.js";
import { spreadTies } from "../spread-ties.js";
import { chooseColumns } from "./columns.js";
import type { Regression, Solution } from "./frisch-newton.js";
import { type LinearModel, linearModel, loadLinear, MOST_LEVELS } from "./model.js";
import { levelSolver } from "./screening.js";

/** Options of `linear`. */
export interface LinearOptions {
  /**
   * The levels to fit, each strictly between 0 and 1. Other levels are interpolated, so a single level gives the same
   * answer for every u. Default: 13 to 21 levels, which reach further into the tails the more rows there are.
   */
  readonly levels?: readonly number[];
  /**
   * Categories of an input that have fewer rows than this share one coefficient.
   * Default: 20 for an input with more than 30 categories, and no pooling otherwise.
   */
  readonly minLevelRows?: number;
  /** Spreads each value of an integer, binary or ordinal target over its unit interval before fitting. Default: true. */
  readonly jitter?: boolean;
}

const DEFAULT_MOST_LEVELS = 21;
/** No row's tails are narrower than this share of the average row's spread. */
const LEAST_TAIL_SHARE = 0.25;

const levelsRule: OptionRule = {
  expected: `a list of 1 to ${MOST_LEVELS} numbers between 0 and 1`,
  accepts: (value) =>
    Array.isArray(value) && value.length > 0 && value.length <= MOST_LEVELS && value.every(is.fraction.accepts),
};

/** Solves from the middle level outwards, so that each solution is a guess for the next. */
async function solveLevels(problem: Regression, levels: Float64Array, context: FitContext): Promise<Solution[]> {
  const solveAt = levelSolver(problem);
  const middle = levels.length >> 1;
  const order = [...levels.keys()].sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  const solutions = new Array<Solution>(levels.length);
  for (const [done, k] of order.entries()) {
    await checkpoint(context.signal);
    solutions[k] = solveAt(levels[k], solutions[k + Math.sign(middle - k)]?.coefficients);
    context.onProgress?.({ stage: "Fitting linear quantiles", done: done + 1, total: levels.length });
  }
  return solutions;
}

/** How much the average row's quantile grows per logit. */
function averageSlope({ x, weights }: Regression, levels: Float64Array, solutions: readonly Solution[]): number {
  const last = levels.length - 1;
  if (last === 0) return 0;
  const rise = transposeTimes(x, weights).reduce(
    (sum, total, j) => sum + total * (solutions[last].coefficients[j] - solutions[0].coefficients[j]),
    0,
  );
  return Math.max(0, rise / x.rowCount / (logit(levels[last]) - logit(levels[0])));
}

async function fitLinear(data: TrainingData, context: FitContext, options: LinearOptions): Promise<LinearModel> {
  checkTrainingData("linear", data);
  const warnings: Warning[] = [];
  const weights = relativeWeights(data);
  const { encoding, design: x } = chooseColumns(data.x, weights, options.minLevelRows, warnings);
  const target = options.jitter === false ? data.y : spreadTies(data, context.seed);
  const { center, scale } = centerAndScale(target, weights);
  const problem = { x, y: target.map((value) => (scale > 0 ? (value - center) / scale : 0)), weights };
  const levels = options.levels
    ? Float64Array.from(new Set(options.levels)).sort()
    : levelGrid(x.rowCount / x.columnCount, DEFAULT_MOST_LEVELS);
  const solutions = await solveLevels(problem, levels, context);
  const unsolved = levels.filter((_, k) => !solutions[k].converged);
  if (unsolved.length > 0) {
    const message = `The linear learner stopped short of the best fit at the levels ${unsolved.join(", ")}. Look for extreme values or weights, or use the forest.`;
    warnings.push({ code: "not-converged", message });
  }
  const coefficients = new Float64Array(x.columnCount * levels.length).map(
    (_, cell) => solutions[cell % levels.length].coefficients[Math.floor(cell / levels.length)],
  );
  const leastTailSlope = LEAST_TAIL_SHARE * averageSlope(problem, levels, solutions);
  return linearModel({ encoding, levels, coefficients, center, scale, leastTailSlope }, warnings);
}

/** Linear quantile regression, with quantiles that never cross. Collinear columns are dropped and reported. */
export function linear(options: LinearOptions = {}): SavableLearner {
  checkOptions("linear", options, { levels: levelsRule, minLevelRows: is.whole(1), jitter: is.boolean });
  return builtIn({
    name: "linear",
    version: "1",
    supports: { weights: true },
    module: { url: import.meta.url, export: "linear", options },
    fit: (data: TrainingData, context: FitContext): Promise<LinearModel> => fitLinear(data, context, options),
    save: (model: LinearModel): Saved => model.state,
    load: loadLinear,
  });
}
