// Multinomial logistic regression with a ridge penalty.
import { FairError, type Saved, type Warning } from "@fair/core";
import { checkOptions, is, quote } from "@fair/core/internal";
import { fitEncoding, sparseDesign } from "../design-matrix.js";
import type { FitContext, TrainingData } from "../learner.js";
import { checkTrainingData, relativeWeights } from "../learner-input.js";
import { log } from "../portable-math.js";
import { builtIn } from "../registry/built-in.js";
import type { SavableLearner } from "../saved-state.js";
import { findClasses } from "./classes.js";
import { minimize } from "./lbfgs.js";
import { penalizedLikelihood } from "./likelihood.js";
import { loadMultinomial, MOST_CLASSES, type MultinomialModel, multinomialModel } from "./model.js";

/** Options of `multinomial`. */
export interface MultinomialOptions {
  /** The strength of the ridge penalty on the coefficients of the standardised inputs. Default: 1. */
  readonly penalty?: number;
  /** The most passes over the data. Default: 500, falling to 25 as rows times classes grow. */
  readonly iterations?: number;
}

const MOST_COEFFICIENTS = 2 ** 20;
/** The default number of passes spends about this many multiplications. */
const WORK_BUDGET = 2e9;
/** Log-likelihood per row that is still to gain: the fit stops at the first, and warns above the second. */
const TOLERANCE = 1e-12;
const NOTICEABLE = 1e-3;

function checkSize({ target }: TrainingData, classCount: number, columnCount: number): void {
  const levelCount = target?.levels?.length ?? classCount;
  if (levelCount <= MOST_CLASSES && classCount * columnCount <= MOST_COEFFICIENTS) return;
  const message = `The multinomial learner takes at most ${MOST_CLASSES} classes and ${MOST_COEFFICIENTS} coefficients, but ${target ? quote(target.name) : "the target"} has ${levelCount} classes for ${columnCount} columns. Merge rare levels, or use the forest.`;
  throw new FairError("too-many-classes", message, { column: target?.name });
}

async function fitMultinomial(
  data: TrainingData,
  context: FitContext,
  options: MultinomialOptions,
): Promise<MultinomialModel> {
  checkTrainingData("multinomial", data, true);
  const weights = relativeWeights(data);
  const encoding = fitEncoding(data.x, { weights });
  const { classes, rowClasses } = findClasses(data.y, weights, data.target?.levels !== undefined);
  checkSize(data, classes.count, encoding.names.length + 1);
  const x = sparseDesign(data.x, encoding);
  const shares = new Float64Array(classes.count);
  for (let row = 0; row < x.rowCount; row++) shares[rowClasses[row]] += weights[row] / x.rowCount;

  const start = new Float64Array(x.columnCount * classes.count);
  start.set(shares.map(log));
  const affordable = Math.round(WORK_BUDGET / (x.starts[x.rowCount] * classes.count));
  const evaluations = options.iterations ?? Math.max(25, Math.min(500, affordable));
  const objective = penalizedLikelihood({ x, classes: rowClasses, weights, shares }, options.penalty ?? 1);
  const { point, remaining } = await minimize(
    objective,
    start,
    { tolerance: TOLERANCE * x.rowCount, evaluations },
    context,
  );

  const message = `The multinomial learner was still improving after ${evaluations} passes. Raise its iterations for a closer fit.`;
  const warnings: Warning[] = remaining > NOTICEABLE * x.rowCount ? [{ code: "not-converged", message }] : [];
  const levelCount = data.target?.levels?.length ?? 0;
  return multinomialModel({ encoding, classes, levelCount, coefficients: point }, warnings);
}

/**
 * Penalised multinomial logistic regression; with two classes, logistic regression. Its quantiles are over level codes.
 * A target that declares no levels has its distinct values, in increasing order, in their place.
 */
export function multinomial(options: MultinomialOptions = {}): SavableLearner {
  checkOptions("multinomial", options, { penalty: is.positive, iterations: is.whole(1, 100_000) });
  return builtIn({
    name: "multinomial",
    version: "1",
    supports: { weights: true, classes: true, ties: true },
    module: { url: import.meta.url, export: "multinomial", options },
    fit: (data: TrainingData, context: FitContext): Promise<MultinomialModel> => fitMultinomial(data, context, options),
    save: (model: MultinomialModel): Saved => model.state,
    load: loadMultinomial,
  });
}
