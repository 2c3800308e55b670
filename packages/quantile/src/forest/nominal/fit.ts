// An unordered target: each class's share, a tilt for each stratum and class, and the leaves' factors.
import { keyedUniform } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import { strideOf } from "../../kernels/kernels.js";
import { takeValues } from "../../take.js";
import { ownCost } from "../evidence.js";
import type { Problem } from "../problem.js";
import type { Fitted, Nominal } from "../state.js";
import { type Grown, growTrees, type Score } from "../trees/grow.js";
import { countRatios, type Expected, toFactors } from "../trees/ratios.js";
import { weighRatios } from "../trees/trust.js";
import { addByCode, dot } from "../vectors.js";
import { type Leaves, TiltFit } from "./tilts.js";

/** The gain that a split must bring. It is lower than for an ordered target, since here the trees are all there is. */
const LEAST_GAIN = 10;

/** Trees split on random contrasts of the classes, less what the stratum explains. */
function grow(problem: Problem, { cells, size, chances }: Expected): Promise<Grown> {
  const { strata, keys } = problem.sample;
  // A class is known by its first row, so that its name decides nothing.
  const tags = new Float64Array(size);
  for (let row = cells.length - 1; row >= 0; row--) tags[cells[row]] = keys[row] >>> 0;
  const contrast = (seed: number): Score => {
    const signs = tags.map((tag) => keyedUniform(seed, tag) - 0.5);
    const usual = problem.overlap.shares.map((_, stratum) => dot(signs, chances.subarray(stratum * strideOf(size))));
    const values = takeValues(signs, cells);
    addByCode(values, strata, usual, -1);
    return { values, factor: 1 };
  };
  return growTrees(problem, LEAST_GAIN, (seed) => [contrast(seed), contrast(seed + 1), contrast(seed + 2)]);
}

export async function fitNominal(problem: Problem, size: number): Promise<Fitted<Nominal>> {
  const { sample, parents, overlap, settings } = problem;
  const hasStrata = sample.strataCount > 1;
  const fit = new TiltFit(sample, size, overlap);
  const retilt = (leaves?: Leaves): void => {
    for (let step = 0; hasStrata && step < 2; step++) fit.step(leaves);
  };
  retilt();
  const grown = parents.length > 0 && (await grow(problem, fit.expected));
  let leaves: Leaves | undefined;
  // The leaves' ratios are taken against the tilts, and the tilts against the leaves.
  for (let round = 0; grown && round < (hasStrata ? 2 : 1); round++) {
    await checkpoint(settings.signal);
    const ratios = countRatios(grown, sample, fit.expected);
    leaves = { grown, ratios, trust: weighRatios(problem, ratios, ownCost("leaves", fit.square), 1) };
    retilt(leaves);
  }
  const factors = leaves && toFactors(leaves.ratios, leaves.trust, sample, fit.expected);
  const { shares, tilts, square } = fit;
  const fineWeight = settings.smooth === false ? 1 : 0;
  return {
    target: { shares, tilts },
    trees: factors && leaves?.grown.trees,
    factors,
    training: { folds: [], square, fineWeight, differences: tilts, explained: new Float64Array(0) },
  };
}
