// An ordered target: the smooth model, then what one forest finds that it misses, and last the strata's levels again.
import { keyedUniform } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import { ownCost } from "../evidence.js";
import { withoutShapes } from "../parents.js";
import type { Problem } from "../problem.js";
import type { Fitted, Ordered } from "../state.js";
import { type Grown, growTrees, type Score } from "../trees/grow.js";
import { countRatios, type Expected, toFactors } from "../trees/ratios.js";
import { weighRatios } from "../trees/trust.js";
import { dot, sum, sumSquares } from "../vectors.js";
import { correctScores, expectCells, missesOf } from "./cells.js";
import { LatentFit } from "./latent.js";
import type { Scores } from "./scores.js";
import { shiftByLeaves } from "./shifts.js";
import { Target } from "./target.js";

/** Within a cell the smooth model decides, so a few are enough. Without one, there must be more. */
const CELLS = { smooth: 12, plain: 48 };
/** The gain that a split must bring. The smooth model has taken the broad effects, and a false split adds noise to twins. */
const LEAST_GAIN = 16;
/** The location counts for this much beside the residuals, so that a leaf's rows are due about the same. */
const LOCATION_SPREAD = 0.3;
/** The leaves' odds are cut to this share of those that predict best: their noise moves a twin whose parents move. */
const CAUTION = 0.3;

/** Trees split on the residual, on a random run of cells, and a little on the location. */
function grow(problem: Problem, { locations }: LatentFit, { pulls }: Scores, expected: Expected): Promise<Grown> {
  const { weights } = problem.sample;
  const mass = sum(weights);
  const withSpread = (values: Float64Array, spread: number): Score => {
    const mean = dot(weights, values) / mass;
    const variance = sumSquares(weights, values) / mass - mean * mean;
    return { values, factor: variance > 1e-12 ? spread / Math.sqrt(variance) : 0 };
  };
  const [residuals, guide] = [withSpread(pulls, 1), withSpread(locations, LOCATION_SPREAD)];
  const room = new Float64Array(pulls.length);
  return growTrees(problem, LEAST_GAIN, (seed) => {
    const [first, last] = [1, 2]
      .map((key) => Math.floor(keyedUniform(seed, key) * expected.size))
      .sort((a, b) => a - b);
    const misses = missesOf(expected, first, last - first === expected.size - 1 ? last - 1 : last, room);
    return [residuals, withSpread(misses, 1), guide];
  });
}

async function addForest(
  problem: Problem,
  latent: LatentFit,
  target: Target,
): Promise<Pick<Fitted<Ordered>, "trees" | "factors"> & Pick<Ordered, "shifts">> {
  const { sample, settings } = problem;
  let scores = latent.scores();
  const expected = expectCells(latent, target, sample);
  const grown = await grow(problem, latent, scores, expected);
  const shifts =
    settings.smooth === false ? undefined : shiftByLeaves(latent.locations, latent.working(scores), grown, sample);
  await checkpoint(settings.signal);
  latent.shapes.refit(latent);
  scores = latent.scores();
  expectCells(latent, target, sample, expected);
  const ratios = countRatios(grown, sample, expected);
  await checkpoint(settings.signal);
  const trust = weighRatios(problem, ratios, ownCost("leaves", latent.square), CAUTION);
  const factors = toFactors(ratios, trust, sample, expected);
  if (!shifts && !factors) return {};
  if (sample.strataCount > 1)
    latent.center(factors ? correctScores(scores, expected, factors, grown, sample, target.tied) : scores);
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
