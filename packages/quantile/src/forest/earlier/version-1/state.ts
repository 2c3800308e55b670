// Checks a saved forest of version 1.
import type { Saved } from "@fair/core";
import { isWholeBetween, readState } from "../../../saved-state.js";
import type { Bins } from "../histogram/binned.js";
import type { Histograms } from "../histogram/histogram.js";
import { isEnsemble } from "../saved/ensemble.js";
import { areHistograms, hasBins } from "../saved/histograms.js";
import { areBetween, areNoises, isRuler } from "../saved/numbers.js";
import { type ContinuousModel, RANK_BINS } from "./continuous.js";
import type { LocationScale } from "./predictor.js";
import { isLocationScale } from "./predictor-checks.js";

export interface Probit extends LocationScale {
  /** For each stratum, the hidden values at which one bin gives way to the next. */
  readonly thresholds: Float64Array;
}

type Shares = Histograms & { readonly probit?: Probit };

interface FirstState {
  readonly seed: number;
  readonly columnCount: number;
  readonly strataCount: number;
  readonly fitted:
    | ContinuousModel
    | (Bins & { readonly kind: "tied"; readonly histograms: Shares })
    | { readonly kind: "nominal"; readonly histograms: Shares };
}

function isContinuous({ smooth, correction }: ContinuousModel, { columnCount, strataCount }: FirstState): boolean {
  return (
    isLocationScale(smooth, columnCount) &&
    isRuler(smooth.warp) &&
    areNoises(smooth, strataCount) &&
    (correction === undefined ||
      (isEnsemble(correction?.ensemble, columnCount + 1, 1, RANK_BINS) &&
        areBetween(correction.weights, strataCount, 0, 1)))
  );
}

function areShares(histograms: Shares, { columnCount, strataCount }: FirstState): boolean {
  if (!areHistograms(histograms, columnCount, strataCount)) return false;
  const { size, ensemble, probit, tilted } = histograms;
  if (probit === undefined) return Boolean(ensemble || tilted);
  return (
    isLocationScale(probit, columnCount) &&
    areBetween(probit.thresholds, strataCount * (size - 1), -Number.MAX_VALUE, Number.MAX_VALUE)
  );
}

export function readFirstState(saved: Saved): FirstState {
  return readState<FirstState>("forest", saved, "1", {
    dimensions: ({ seed, columnCount, strataCount }) =>
      [seed, columnCount, strataCount].every((count) => isWholeBetween(count, 0, 2 ** 32)) && strataCount > 0,
    kind: ({ fitted }) => ["continuous", "tied", "nominal"].includes(fitted?.kind),
    "trees or coefficients": (state) =>
      state.fitted.kind === "continuous"
        ? isContinuous(state.fitted, state)
        : areShares(state.fitted.histograms, state),
    ranks: ({ fitted }) => fitted.kind !== "tied" || hasBins(fitted),
  });
}
