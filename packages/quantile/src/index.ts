export { cdf } from "./cdf.js";
export {
  type DesignMatrix,
  designMatrix,
  type Encoding,
  type EncodingOptions,
  fitEncoding,
} from "./design-matrix.js";
export type { ForestOptions } from "./forest/options.js";
export type {
  AnyQuantileLearner,
  AnyQuantileModel,
  AsyncModel,
  Features,
  FitContext,
  GridModel,
  LearnerModule,
  LearnerSupport,
  QuantileLearner,
  QuantileModel,
  SaveOptions,
  TrainingData,
} from "./learner.js";
export { type LinearOptions, linear } from "./linear/linear.js";
export { type MultinomialOptions, multinomial } from "./multinomial/multinomial.js";
export { type NeighborsOptions, neighbors } from "./neighbors/neighbors.js";
export type { Candidate, LearnerGrid } from "./quality/candidates.js";
export { type CrossValidationOptions, crossValidate, type LearnerQuality } from "./quality/cross-validate.js";
export { type CandidateScore, type GridSearch, gridSearch } from "./quality/grid-search.js";
export { forest } from "./registry/forest.js";
export type { QuantileInterval } from "./rows/conformal.js";
export { type FitQuantilesOptions, fitQuantiles } from "./rows/fit-quantiles.js";
export { type LoadQuantilesOptions, loadQuantiles } from "./rows/load-quantiles.js";
export type { QuantilePredictor } from "./rows/predictor.js";
