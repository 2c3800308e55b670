// Checks a saved forest, whose fields docs/forest.md describes.
import type { Saved } from "@fair/core";
import { isIncreasing, isTyped, isWholeBetween, readState } from "../../saved-state.js";
import { type ContinuousModel, RANK_BINS } from "../continuous/continuous.js";
import type { Histograms } from "../histogram/histogram.js";
import type { TiedModel } from "../histogram/tied.js";
import type { ForestState } from "../model.js";
import { MOST_CLASSES } from "../trees/tree.js";
import { isEnsemble } from "./ensemble.js";
import { areBetween, areShares, isListOf, isRisingLine, LARGEST } from "./numbers.js";
import { isLocationScale, isWarp } from "./regression.js";

function isContinuous({ smooth, correction }: ContinuousModel, { columnCount, strataCount }: ForestState): boolean {
  return (
    isLocationScale(smooth, columnCount) &&
    isWarp(smooth.warp) &&
    isListOf(smooth.noises, ({ values, logOdds }) => isRisingLine(values, logOdds)) &&
    isTyped(smooth.choices, "Int32Array", strataCount) &&
    smooth.choices.every((choice) => choice in smooth.noises) &&
    (correction === undefined ||
      (isEnsemble(correction?.ensemble, columnCount + 1, 1, RANK_BINS) &&
        areBetween(correction.weights, strataCount, 0, 1)))
  );
}

function areHistograms(histograms: Histograms | undefined, { columnCount, strataCount }: ForestState): boolean {
  if (!histograms || !isWholeBetween(histograms.size, 1, MOST_CLASSES)) return false;
  const { size, priors, weights, ensemble, probit, tilted } = histograms;
  return (
    Boolean(ensemble || probit || tilted) &&
    areShares(priors, strataCount, size) &&
    areBetween(weights, strataCount, 0, 1) &&
    (ensemble === undefined || isEnsemble(ensemble, columnCount, strataCount, size)) &&
    (probit === undefined ||
      (isLocationScale(probit, columnCount) &&
        areBetween(probit.thresholds, strataCount * (size - 1), -Number.MAX_VALUE, Number.MAX_VALUE))) &&
    (tilted === undefined ||
      (isEnsemble(tilted?.ensemble, columnCount, 1, size) &&
        areShares(tilted.shares, 1, size) &&
        areBetween(tilted.tilts, strataCount * size, 1 / LARGEST, LARGEST)))
  );
}

function hasRanks({ marginal, edges, histograms }: TiedModel): boolean {
  if (!isIncreasing(marginal?.values) || !isIncreasing(edges)) return false;
  const { values, below, upTo } = marginal;
  return (
    edges[0] === 0 &&
    edges.length === histograms.size + 1 &&
    edges[histograms.size] === 1 &&
    areBetween(below, values.length, 0, 1) &&
    areBetween(upTo, values.length, 0, 1) &&
    below.every((rank, i) => rank <= upTo[i] && rank >= (upTo[i - 1] ?? 0))
  );
}

export function readForestState(saved: Saved, version: string | undefined): ForestState {
  return readState<ForestState>("forest", saved, version, {
    dimensions: ({ seed, columnCount, strataCount }) =>
      [seed, columnCount, strataCount].every((count) => isWholeBetween(count, 0, 2 ** 32)) && strataCount > 0,
    kind: ({ fitted }) => ["continuous", "tied", "nominal"].includes(fitted?.kind),
    "trees or coefficients": (state) =>
      state.fitted.kind === "continuous"
        ? isContinuous(state.fitted, state)
        : areHistograms(state.fitted.histograms, state),
    ranks: ({ fitted }) => fitted.kind !== "tied" || hasRanks(fitted),
  });
}
