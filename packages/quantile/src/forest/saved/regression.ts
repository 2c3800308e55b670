import { areCoefficients, isWholeBetween } from "../../saved-state.js";
import type { Input } from "../regression/inputs.js";
import type { LocationScale } from "../regression/location-scale.js";
import type { Predictor } from "../regression/predictor.js";
import { type Factor, SHAPES, type Term } from "../regression/terms.js";
import type { Warp } from "../regression/warp.js";
import { FOLDS } from "../sample.js";
import { isBetween, isListOf, LARGEST } from "./numbers.js";

const MOST_FACTORS = 3;

export function isWarp(warp: Warp | undefined): boolean {
  return (
    Number.isFinite(warp?.origin) &&
    isBetween(warp?.unit, Number.MIN_VALUE, Number.MAX_VALUE) &&
    isBetween(warp?.bend, 0, LARGEST)
  );
}

function isInput(input: Input, width: number): boolean {
  if (!isWholeBetween(input.column, 0, width - 1)) return false;
  if (input.as === "level") return isWholeBetween(input.levels, 1, 2 ** 31);
  return input.as === "missing" || (input.as === "number" && isWarp(input.warp));
}

function isPredictor(predictor: Predictor | undefined, width: number): boolean {
  if (!predictor || !isListOf(predictor.inputs, (input) => isInput(input, width))) return false;
  const { inputs, terms, coefficients, levelEffects, low, high } = predictor;
  const isIndex = (input: number): boolean => isWholeBetween(input, 0, inputs.length - 1);
  const isFactor = ({ input, shape, from, to, offset, slope, gain }: Factor): boolean =>
    isIndex(input) &&
    SHAPES.includes(shape) &&
    [from, to, offset, slope, gain].every((value) => isBetween(value, -LARGEST, LARGEST));
  const isTerm = (term: Term): boolean => isListOf(term, isFactor) && term.length <= MOST_FACTORS;
  const areEffects = ({ input, effects }: Predictor["levelEffects"][number]): boolean => {
    const read = isIndex(input) ? inputs[input] : undefined;
    return read?.as === "level" && areCoefficients(effects, (FOLDS + 1) * read.levels, "Float32Array");
  };
  return (
    isListOf(terms, isTerm) &&
    areCoefficients(coefficients, (FOLDS + 1) * terms.length) &&
    isListOf(levelEffects, areEffects) &&
    Number.isFinite(low) &&
    isBetween(high, low, Number.MAX_VALUE)
  );
}

/** After the parents, the location reads the stratum, and the scale reads the stratum and the location. */
export function isLocationScale(model: LocationScale | undefined, columnCount: number): boolean {
  return isPredictor(model?.location, columnCount + 1) && isPredictor(model?.logScale, columnCount + 2);
}
