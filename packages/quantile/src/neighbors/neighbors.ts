// Conditional quantiles from the nearest training rows by Gower distance, after the "Faster Algorithm" of
// Fernandes Machado, Charpentier and Gallic.
import type { Saved, Warning } from "@fair/core";
import { checkOptions, is, plural, quote, suggest } from "@fair/core/internal";
import type { FitContext, TrainingData } from "../learner.js";
import { checkTrainingData, relativeWeights } from "../learner-input.js";
import { builtIn } from "../registry/built-in.js";
import type { SavableLearner } from "../saved-state.js";
import { signatureOf } from "../signature.js";
import { chooseCount } from "./choose-count.js";
import { readVariableWeights } from "./gower.js";
import { LEAST_WEIGHT, loadNeighbors, type NeighborsModel, neighborsModel } from "./model.js";
import { Neighborhoods, type Reference } from "./neighborhoods.js";

/** Options of `neighbors`. */
export interface NeighborsOptions {
  /** The number of neighbors. Rows tied with the last one share its weight. Default: chosen by out-of-sample loss. */
  readonly count?: number;
  /** How much each named input counts in the distance: 0 ignores it. Default: 1 for each. */
  readonly variableWeights?: Readonly<Record<string, number>>;
}

/** A copy of the training data, since the model outlives the caller's arrays. */
function keepReference(data: TrainingData, variableWeights: ReadonlyMap<string, number>): Reference {
  const { x, y, target, clusters } = data;
  const stated = x.columns.map(({ name }) => variableWeights.get(name) ?? 1);
  const greatest = Math.max(1, ...stated);
  return {
    columns: x.columns.map(({ name, kind, values }) => ({ name, kind, values: Float64Array.from(values) })),
    y: Float64Array.from(y),
    weights: relativeWeights(data).map((weight) => Math.max(LEAST_WEIGHT, weight)),
    clusters: Int32Array.from(clusters ?? y.keys()),
    variableWeights: Float64Array.from(stated, (weight) => weight / greatest),
    discrete: (target?.kind ?? "continuous") !== "continuous",
  };
}

/** One learner serves many variables, so a name that is not an input of this one is no error, but may be a slip. */
function unusedWeightWarnings({ x, target }: TrainingData, variableWeights: ReadonlyMap<string, number>): Warning[] {
  const names = x.columns.map(({ name }) => name);
  if (names.length < 2) return [];
  return [...variableWeights.keys()]
    .filter((name) => !names.includes(name) && name !== target?.name)
    .map((name) => ({
      code: "unused-variable-weight",
      message: `The weight of ${quote(name)} has no effect on this fit, which has no such input.${suggest(name, names)}`,
    }));
}

async function fitNeighbors(
  data: TrainingData,
  context: FitContext,
  options: NeighborsOptions,
): Promise<NeighborsModel> {
  checkTrainingData("neighbors", data);
  const variableWeights = readVariableWeights(options.variableWeights);
  const reference = keepReference(data, variableWeights);
  const neighborhoods = new Neighborhoods(reference);
  const warnings = unusedWeightWarnings(data, variableWeights);
  const wanted = options.count ?? (await chooseCount(reference, neighborhoods, context));
  const count = Math.min(wanted, data.y.length);
  if (count < wanted) {
    const message = `${wanted} neighbors were asked for, but the fit has only ${plural(count, "row")}, and uses them all.`;
    warnings.push({ code: "few-neighbors", message });
  }
  return neighborsModel({ ...reference, count, signature: signatureOf(data.x) }, neighborhoods, warnings);
}

/** Quantiles among the nearest training rows by Gower distance, where nearer rows weigh more. */
export function neighbors(options: NeighborsOptions = {}): SavableLearner {
  checkOptions("neighbors", options, { count: is.whole(1), variableWeights: is.object });
  readVariableWeights(options.variableWeights);
  return builtIn({
    name: "neighbors",
    version: "1",
    holdsRows: true,
    supports: { weights: true, outOfSample: true, ties: true },
    module: { url: import.meta.url, export: "neighbors", options },
    fit: (data: TrainingData, context: FitContext): Promise<NeighborsModel> => fitNeighbors(data, context, options),
    save: (model: NeighborsModel): Saved => model.state,
    load: loadNeighbors,
  });
}
