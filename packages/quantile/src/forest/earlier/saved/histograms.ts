import { isIncreasing, isWholeBetween } from "../../../saved-state.js";
import type { Bins } from "../histogram/binned.js";
import type { Histograms } from "../histogram/histogram.js";
import type { Marginal } from "../histogram/marginal.js";
import { MOST_CLASSES } from "../trees/tree.js";
import { isEnsemble } from "./ensemble.js";
import { areBetween, areShares, LARGEST } from "./numbers.js";

export function areHistograms(histograms: Histograms | undefined, columnCount: number, strataCount: number): boolean {
  if (!histograms || !isWholeBetween(histograms.size, 1, MOST_CLASSES)) return false;
  const { size, priors, weights, ensemble, tilted, readShared } = histograms;
  return (
    readShared === undefined &&
    areShares(priors, strataCount, size) &&
    areBetween(weights, strataCount, 0, 1) &&
    (ensemble === undefined || isEnsemble(ensemble, columnCount, strataCount, size)) &&
    (tilted === undefined ||
      (isEnsemble(tilted?.ensemble, columnCount, 1, size) &&
        areShares(tilted.shares, 1, size) &&
        areBetween(tilted.tilts, strataCount * size, 1 / LARGEST, LARGEST)))
  );
}

export function isMarginal(marginal: Marginal): boolean {
  if (!isIncreasing(marginal?.values)) return false;
  const { values, below, upTo } = marginal;
  return (
    areBetween(below, values.length, 0, 1) &&
    areBetween(upTo, values.length, 0, 1) &&
    below.every((rank, i) => rank <= upTo[i] && rank >= (upTo[i - 1] ?? 0))
  );
}

export function hasBins({ marginal, edges, histograms: { size } }: Bins): boolean {
  return (
    isMarginal(marginal) && isIncreasing(edges) && edges[0] === 0 && edges.length === size + 1 && edges[size] === 1
  );
}
