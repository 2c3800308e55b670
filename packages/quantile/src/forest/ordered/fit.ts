// An ordered target: the smooth model, then what one forest finds that it misses, and last the strata's levels again.
import { keyedUniform } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import { belief, COSTS, evidenceOf, ownCost } from "../evidence.js";
import { withoutShapes } from "../parents.js";
import type { Problem } from "../problem.js";
import type { Fitted, Ordered } from "../state.js";
import { type Grown, growTrees, leafMeans } from "../trees/grow.js";
import { countRatios, type Expected, toFactors } from "../trees/ratios.js";
import { meanOver } from "../trees/trees.js";
import { weighRatios } from "../trees/trust.js";
import { addScaled, dot, scaled, sum, times } from "../vectors.js";
import { correctScores, expectCells, missesOf } from "./cells.js";
import { LatentFit } from "./latent.js";
import type { Scores, Working } from "./scores.js";
import { Target } from "./target.js";

/** Within a cell the smooth model decides, so a few are enough. Without one, there must be more. */
const CELLS = { smooth: 12, plain: 48 };
/** The gain that a split must bring. The smooth model has taken the broad effects, and a false split adds noise to twins. */
const LEAST_GAIN = 16;
/** The location counts for this much beside the residuals, so that a leaf's rows are due about the same. */
const LOCATION_SPREAD = 0.3;
/** A leaf's mean is shrunk as if this many rows at 0 had joined it. All leaves together may be stretched back this far. */
const SHIFTS = { priorRows: 10, mostWeight: 2 };
/** The leaves' odds are cut to this share of those that predict best: their noise moves a twin whose parents move. */
const CAUTION = 0.3;

/** Trees split on the residual, on a random run of cells, and a little on the location. */
function grow(problem: Problem, { locations }: LatentFit, { pulls }: Scores, expected: Expected): Promise<Grown> {
  const { weights } = problem.sample;
  const withSpread = (values: Float64Array, spread: number): Float64Array => {
    const mean = dot(values, weights) / sum(weights);
    const variance = dot(times(values, values), weights) / sum(weights) - mean * mean;
    return scaled(values, variance > 1e-12 ? spread / Math.sqrt(variance) : 0);
  };
  const [residuals, guide] = [withSpread(pulls, 1), withSpread(locations, LOCATION_SPREAD)];
  return growTrees(problem, LEAST_GAIN, (seed) => {
    const [first, last] = [1, 2]
      .map((key) => Math.floor(keyedUniform(seed, key) * expected.size))
      .sort((a, b) => a - b);
    const misses = missesOf(expected, first, last - first === expected.size - 1 ? last - 1 : last);
    return [residuals, withSpread(misses, 1), guide];
  });
}

/** Moves the locations by the leaves' mean residuals, as far as that helps out of sample. Returns each leaf's shift. */
function shiftByLeaves(
  { sample }: Problem,
  latent: LatentFit,
  { residuals, weights }: Working,
  grown: Grown,
): Float64Array | undefined {
  const means = leafMeans(grown, residuals, weights, (SHIFTS.priorRows * sum(weights)) / sum(sample.weights));
  const guesses = meanOver(grown.unseen, sample.count, means);
  const weighted = times(guesses, weights);
  const [cross, size] = [dot(weighted, residuals), dot(weighted, guesses)];
  const weight = belief(evidenceOf((cross * cross) / size) - COSTS.shared) * Math.min(SHIFTS.mostWeight, cross / size);
  if (!(weight > 0)) return undefined;
  addScaled(latent.locations, weight, guesses);
  return scaled(means, weight);
}

async function addForest(
  problem: Problem,
  latent: LatentFit,
  target: Target,
): Promise<Pick<Fitted<Ordered>, "trees" | "factors"> & Pick<Ordered, "shifts">> {
  const { sample, settings } = problem;
  const scores = latent.scores();
  const grown = await grow(problem, latent, scores, expectCells(latent, target, sample));
  const shifts = settings.smooth === false ? undefined : shiftByLeaves(problem, latent, latent.working(scores), grown);
  await checkpoint(settings.signal);
  latent.shapes.refit(latent);
  const expected = expectCells(latent, target, sample);
  const ratios = countRatios(grown, sample, expected);
  await checkpoint(settings.signal);
  const trust = weighRatios(problem, ratios, grown, expected, ownCost("leaves", latent.square), CAUTION);
  const factors = toFactors(ratios, trust, sample, expected);
  if (!shifts && !factors) return {};
  if (sample.strataCount > 1) {
    await checkpoint(settings.signal);
    const last = latent.scores();
    if (factors) correctScores(last, expected, factors, grown.unseen, sample, target.tied);
    latent.center(last);
  }
  return { trees: grown.trees, factors, shifts };
}

function onceIfShared<Item>(items: readonly Item[]): readonly Item[] {
  return items.every((item) => item === items[0]) ? [items[0]] : items;
}

export async function fitOrdered(problem: Problem, isWhole: boolean): Promise<Fitted<Ordered>> {
  const isSmooth = problem.settings.smooth !== false;
  const target = new Target(problem.sample, isSmooth ? CELLS.smooth : CELLS.plain);
  const latent = new LatentFit(
    isSmooth ? problem : { ...problem, parents: problem.parents.map(withoutShapes) },
    target,
  );
  await latent.settle();
  const folds = latent.leaveOut();
  const hasForest = problem.parents.length > 0 && target.borders.length > 0;
  if (!hasForest) latent.shapes.refit(latent);
  const { trees, factors, shifts } = hasForest ? await addForest(problem, latent, target) : {};
  const regression = latent.finish();
  const rulers = onceIfShared(latent.shapes.shape.rulers);
  const shape = {
    knots: target.knots.values,
    isWhole,
    cuts: rulers.map(({ cuts }) => cuts),
    reaches: Float64Array.from(rulers.flatMap(({ reaches }) => [...reaches])),
    noises: onceIfShared(latent.shapes.shape.noises),
    borders: target.borders,
  };
  const { levels: differences } = regression;
  const fineWeight = isSmooth ? latent.difference : 1;
  return {
    target: { ...shape, ...regression, shifts },
    trees,
    factors,
    training: { folds, square: latent.square, fineWeight, differences, explained: latent.explain(differences) },
  };
}
