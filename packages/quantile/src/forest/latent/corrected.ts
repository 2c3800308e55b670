// Location and scale cannot say that one value goes with one kind of parent, as a family of four does with two
// children. So a coarse target's probabilities are blended with those of a forest, as far as that helps out of sample.
import { countBelow } from "@fair/core/internal";
import { differIn, differInParents } from "../differences.js";
import { blendWeight, leanToTrees, rowsToJudge } from "../histogram/blend.js";
import { fitPooled, fitSeparate, type Histograms, readHistograms } from "../histogram/histogram.js";
import { binValues, marginalQuantile, marginalRank, type Tally } from "../histogram/marginal.js";
import { distinctBatches, type HistogramReader } from "../histogram/reader.js";
import type { Settings } from "../options.js";
import { type Rows, type Sample, thin } from "../sample.js";
import { clamp } from "../search.js";
import { type TiedModel, tiedReader } from "./tied.js";

/** Finer bins would only be emptier. Within a bin, values keep the shares that the latent model gives them. */
const BINS = 32;
/** Keeps a rank inside its bin. */
const INSIDE = 1e-12;

export interface CorrectedModel extends Omit<TiedModel, "kind"> {
  readonly kind: "corrected";
  /** The overall ranks at which the forest's bins start, and 1. */
  readonly edges: Float64Array;
  readonly histograms: Histograms;
  /** The forest's part in the blend. */
  readonly weight: number;
}

function readLatent(model: TiedModel, edges: Float64Array, rows: Rows): HistogramReader {
  const { atEdges } = tiedReader(model, rows, edges);
  const levels = edges.slice();
  return (row, histogram) => {
    atEdges(row, levels);
    for (let bin = 0; bin < histogram.length; bin++) histogram[bin] = levels[bin + 1] - levels[bin];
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
    readHistograms(histograms, judged),
    readLatent(model, edges, judged),
  );
  const weight = forest === "separate" ? leanToTrees(best, "ordered") : best;
  return weight > 0 ? { ...model, kind: "corrected", edges, histograms, weight } : model;
}

/** One row's levels at the edges, in the latent model and blended. It is the row `place` of the reader. */
interface Levels {
  readonly plain: Float64Array;
  readonly blended: Float64Array;
  readonly reader: ReturnType<typeof tiedReader>;
  place: number;
}

function blendLevels({ plain, blended }: Levels, histogram: Float64Array, weight: number): void {
  for (let bin = 0, below = 0; bin < histogram.length - 1; bin++) {
    below += histogram[bin];
    blended[bin + 1] = Math.min(1, plain[bin + 1] + weight * (below - plain[bin + 1]));
  }
}

function visitLevels(model: CorrectedModel, rows: Rows, visit: (row: number, levels: Levels) => void): void {
  const { edges, histograms, weight } = model;
  const histogram = new Float64Array(histograms.size);
  for (const { batch, firsts, next } of distinctBatches(rows)) {
    const levels = { plain: edges.slice(), blended: edges.slice(), reader: tiedReader(model, batch, edges), place: 0 };
    const read = readHistograms(histograms, batch);
    for (; levels.place < batch.count; levels.place++) {
      read(levels.place, histogram);
      levels.reader.atEdges(levels.place, levels.plain);
      blendLevels(levels, histogram, weight);
      for (let row = firsts[levels.place]; row >= 0; row = next[row]) visit(row, levels);
    }
  }
}

const binAt = (edges: Float64Array, level: number): number => clamp(countBelow(edges, level) - 1, 0, edges.length - 2);

/** How far a level lies into a bin, from 0 to 1. */
function partOf(edges: Float64Array, bin: number, level: number): number {
  return level < edges[bin + 1] ? Math.max(0, (level - edges[bin]) / (edges[bin + 1] - edges[bin])) : 1;
}

/** The distribution function at each list of values. */
export function correctedCdf(model: CorrectedModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  const answers = lists.map(() => new Float64Array(rows.count));
  visitLevels(model, rows, (row, { plain, blended, reader, place }) => {
    for (let k = 0; k < lists.length; k++) {
      const rank = marginalRank(model.marginal, lists[k][row]);
      const bin = binAt(model.edges, rank);
      answers[k][row] =
        rank > 0
          ? blended[bin] + partOf(plain, bin, reader.levelAt(place, rank)) * (blended[bin + 1] - blended[bin])
          : 0;
    }
  });
  return answers;
}

export function correctedQuantile(model: CorrectedModel, rows: Rows, u: Float64Array): Float64Array {
  const { edges, marginal } = model;
  const values = new Float64Array(rows.count);
  visitLevels(model, rows, (row, { plain, blended, reader, place }) => {
    const bin = binAt(blended, u[row]);
    const rank = reader.rankAt(place, plain[bin] + partOf(blended, bin, u[row]) * (plain[bin + 1] - plain[bin]));
    values[row] = marginalQuantile(marginal, clamp(rank, edges[bin] + INSIDE, edges[bin + 1] - INSIDE));
  });
  return values;
}
