// Checks a saved forest of version 2.
import type { Saved } from "@fair/core";
import { isTyped, isWholeBetween, readState } from "../../../saved-state.js";
import { isSignature } from "../../../signature.js";
import type { TiedModel } from "../latent/tied.js";
import type { ForestState } from "../model.js";
import { areHistograms, hasBins, isMarginal } from "./histograms.js";
import { isLatent } from "./latent.js";
import { areAll, areBetween, areNoises, isBetween, isRisingLine, isRuler, LARGEST } from "./numbers.js";

function hasThresholds({ noise, marginal, scores, thresholds }: Omit<TiedModel, "kind">, strataCount: number): boolean {
  if (!isMarginal(marginal) || !isTyped(scores, "Float64Array") || scores.length === 0) return false;
  if (noise !== undefined && !isRisingLine(noise?.values, noise?.logOdds)) return false;
  const areOrdered = (values: Float64Array, lists: number): boolean =>
    areBetween(values, lists * scores.length, -LARGEST, LARGEST) &&
    values.every((value, at) => at % scores.length === 0 || value >= values[at - 1]);
  return areOrdered(scores, 1) && areOrdered(thresholds, strataCount);
}

export function isFitted({ fitted, columns, strataCount }: ForestState): boolean {
  if (fitted.kind === "continuous") {
    return (
      isLatent(fitted.latent, columns.length) &&
      isRuler(fitted.ruler) &&
      isBetween(fitted.ceiling, fitted.ruler.origin, Number.MAX_VALUE) &&
      areNoises(fitted, strataCount)
    );
  }
  if (fitted.kind === "tied" || fitted.kind === "corrected") {
    if (!isLatent(fitted.latent, columns.length) || !hasThresholds(fitted, strataCount)) return false;
    if (fitted.kind === "tied") return true;
    if (!isBetween(fitted.weight, 0, 1)) return false;
  }
  return (
    areHistograms(fitted.histograms, columns.length, strataCount) &&
    Boolean(fitted.histograms.ensemble || fitted.histograms.tilted) &&
    (fitted.kind === "nominal" || hasBins(fitted))
  );
}

export function readForestState(saved: Saved, version: string | undefined): ForestState {
  const checks: Record<string, (state: ForestState) => boolean> = {
    dimensions: ({ seed, columns, strataCount }) =>
      isWholeBetween(seed, 0, 2 ** 32) && isSignature(columns) && isWholeBetween(strataCount, 1, 2 ** 32),
    offsets: ({ offsets, columns, strataCount }) =>
      areAll(
        offsets,
        ({ column, by }) =>
          isWholeBetween(column, 0, columns.length - 1) &&
          !columns[column].levels &&
          areBetween(by, strataCount, -Number.MAX_VALUE, Number.MAX_VALUE),
      ),
    kind: ({ fitted }) => ["continuous", "tied", "corrected", "binned", "nominal"].includes(fitted?.kind),
    "trees or coefficients": isFitted,
  };
  return readState("forest", saved, version, checks, "2");
}
