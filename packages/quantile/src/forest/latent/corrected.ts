// Location and scale cannot say that one value goes with one kind of parent, as a family of four does with two
// children. So a coarse target's probabilities are blended with those of a forest, as far as that helps out of sample.
import { differIn, differInParents } from "../differences.js";
import { blendWeight, leanToTrees, rowsToJudge } from "../histogram/blend.js";
import { fitPooled, fitSeparate, readHistograms } from "../histogram/histogram.js";
import { binValues, type Tally } from "../histogram/marginal.js";
import type { HistogramReader } from "../histogram/reader.js";
import type { Settings } from "../options.js";
import { type Rows, type Sample, thin } from "../sample.js";
import { recallTrees } from "../trees/predict.js";
import { type CorrectedModel, PLAIN, toSteps, writeLatent } from "./corrected-answers.js";
import type { TiedModel } from "./tied.js";

/** Finer bins would only be emptier. Within a bin, values keep the shares that the latent model gives them. */
const BINS = 32;

function readLatent(model: TiedModel, edges: Float64Array, rows: Rows): HistogramReader {
  const write = writeLatent(toSteps(model, edges), rows);
  const numbers = new Float64Array(PLAIN + edges.length);
  return (row, histogram) => {
    write(row, numbers);
    for (let bin = 0; bin < histogram.length; bin++) histogram[bin] = numbers[PLAIN + bin + 1] - numbers[PLAIN + bin];
  };
}

/**
 * Which forest a coarse target needs. Where strata have like parents, a person and their twin meet the same errors,
 * which cancel. Trees by stratum move people by their noise, so strata get them only if the target differs too.
 */
export function forestFor(sample: Sample): "separate" | "pooled" | undefined {
  if (sample.columns.length === 0) return undefined;
  if (sample.strataCount === 1) return "pooled";
  if (!differInParents(sample)) return undefined;
  return differIn(sample, sample.y) ? "separate" : "pooled";
}

export async function correct(
  model: TiedModel,
  sample: Sample,
  counted: Tally,
  forest: "separate" | "pooled",
  settings: Settings,
): Promise<TiedModel | CorrectedModel> {
  const { edges, classes } = binValues(counted, BINS);
  const target = { classes, classCount: edges.length - 1, ordered: true };
  const binned = { ...sample, y: new Float64Array(classes) };
  const histograms = await (forest === "separate" ? fitSeparate : fitPooled)(binned, target, settings);
  const judged = thin(binned, rowsToJudge(target.classCount), settings.seed);
  const best = blendWeight(
    judged,
    target.classCount,
    readHistograms(histograms, judged, recallTrees),
    readLatent(model, edges, judged),
  );
  const weight = forest === "separate" ? leanToTrees(best, "ordered") : best;
  return weight > 0 ? { ...model, kind: "corrected", edges, histograms, weight } : model;
}
