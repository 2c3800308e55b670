import { areCoefficients, isIncreasing, isTyped, isWholeBetween } from "../../../saved-state.js";
import type { Latent } from "../latent/latent.js";
import type { Grove } from "../regression/grove.js";
import type { Input } from "../regression/inputs.js";
import { ALL_STRATA, type Lines, type Predictor } from "../regression/predictor.js";
import { type Contrast, sizeOf, type Table } from "../regression/table.js";
import { FOLDS } from "../sample.js";
import { areAll, areBetween, isBetween, isRuler, LARGEST } from "./numbers.js";

/** Far beyond any fitted log scale, and small enough that its exponential is finite. */
const FARTHEST_LOG_SCALE = 50;
const MOST_DEPTH = 16;

function isInput(input: Input, width: number): boolean {
  if (!isWholeBetween(input.column, 0, width - 1)) return false;
  if (input.as === "equal") return Number.isFinite(input.value);
  return input.as === "missing" || (input.as === "number" && isRuler(input.ruler));
}

function areLines(lines: Lines | undefined, width: number): boolean {
  if (!lines || !areAll(lines.inputs, (input) => isInput(input, width))) return false;
  const { inputs, terms, coefficients } = lines;
  const isTerm = ({ factors, stratum }: Lines["terms"][number]): boolean =>
    areAll(factors, (input) => isWholeBetween(input, 0, inputs.length - 1)) &&
    factors.length <= 2 &&
    isWholeBetween(stratum, ALL_STRATA, 2 ** 31);
  return areAll(terms, isTerm) && areCoefficients(coefficients, (FOLDS + 1) * terms.length);
}

function isContrast(contrast: Contrast | undefined): boolean {
  return contrast === undefined || (isWholeBetween(contrast?.stratum, 0, 2 ** 31) && isBetween(contrast.share, 0, 1));
}

function isTable({ axis, contrast, values }: Table, width: number): boolean {
  if (!isWholeBetween(axis?.column, 0, width - 1) || !isContrast(contrast)) return false;
  const isAxis =
    "knots" in axis
      ? isRuler(axis.ruler) &&
        isIncreasing(axis.knots) &&
        areBetween(axis.knots, Math.max(2, axis.knots.length), -LARGEST, LARGEST)
      : isWholeBetween(axis.levels, 1, 2 ** 31);
  return isAxis && areCoefficients(values, (FOLDS + 1) * sizeOf(axis), "Float32Array");
}

function isGrove({ contrast, depth, columns, lows, highs, leaves }: Grove, width: number): boolean {
  return (
    isContrast(contrast) &&
    isWholeBetween(depth, 1, MOST_DEPTH) &&
    isTyped(columns, "Int32Array") &&
    columns.length % depth === 0 &&
    columns.every((column) => column >= 0 && column < width) &&
    [lows, highs].every((bounds) => isTyped(bounds, "Float64Array", columns.length)) &&
    areCoefficients(leaves, (columns.length / depth) * (1 << depth), "Float32Array")
  );
}

function isPredictor(predictor: Predictor | undefined, width: number): boolean {
  return (
    areLines(predictor?.lines, width) &&
    areAll(predictor?.tables, (table) => isTable(table, width)) &&
    areAll(predictor?.groves, (grove) => isGrove(grove, width))
  );
}

export function isLatent(latent: Latent | undefined, columnCount: number): boolean {
  if (!latent || !isPredictor(latent.location, columnCount) || !isPredictor(latent.logScale, columnCount + 1))
    return false;
  const { lowest, highest } = latent;
  return isBetween(lowest, -FARTHEST_LOG_SCALE, FARTHEST_LOG_SCALE) && isBetween(highest, lowest, FARTHEST_LOG_SCALE);
}
