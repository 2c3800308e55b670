import { areCoefficients, isWholeBetween } from "../../../saved-state.js";
import { FOLDS } from "../sample.js";
import { areAll, isBetween, isRuler, LARGEST } from "../saved/numbers.js";
import { type Factor, type Input, type LocationScale, type Predictor, SHAPES } from "./predictor.js";

const MOST_FACTORS = 3;

function isInput(input: Input, width: number): boolean {
  if (!isWholeBetween(input.column, 0, width - 1)) return false;
  if (input.as === "level") return isWholeBetween(input.levels, 1, 2 ** 31);
  return input.as === "missing" || (input.as === "number" && isRuler(input.warp));
}

function isPredictor(predictor: Predictor | undefined, width: number): boolean {
  if (!predictor || !areAll(predictor.inputs, (input) => isInput(input, width))) return false;
  const { inputs, terms, coefficients, levelEffects, low, high } = predictor;
  const isIndex = (input: number): boolean => isWholeBetween(input, 0, inputs.length - 1);
  const isFactor = ({ input, shape, from, to, offset, slope, gain }: Factor): boolean =>
    isIndex(input) &&
    SHAPES.includes(shape) &&
    [from, to, offset, slope, gain].every((value) => isBetween(value, -LARGEST, LARGEST));
  const isTerm = (term: readonly Factor[]): boolean => areAll(term, isFactor) && term.length <= MOST_FACTORS;
  const areEffects = ({ input, effects }: Predictor["levelEffects"][number]): boolean => {
    const read = isIndex(input) ? inputs[input] : undefined;
    return read?.as === "level" && areCoefficients(effects, (FOLDS + 1) * read.levels, "Float32Array");
  };
  return (
    areAll(terms, isTerm) &&
    areCoefficients(coefficients, (FOLDS + 1) * terms.length) &&
    areAll(levelEffects, areEffects) &&
    Number.isFinite(low) &&
    isBetween(high, low, Number.MAX_VALUE)
  );
}

export function isLocationScale(model: LocationScale | undefined, columnCount: number): boolean {
  return isPredictor(model?.location, columnCount + 1) && isPredictor(model?.logScale, columnCount + 2);
}
