export { cdf } from "./cdf.js";
export {
  type DesignMatrix,
  designMatrix,
  type Encoding,
  type EncodingOptions,
  fitEncoding,
  type InputEncoding,
} from "./design-matrix.js";
export type {
  Features,
  FitContext,
  LearnerModule,
  LearnerSupport,
  QuantileLearner,
  QuantileModel,
  TrainingData,
} from "./learner.js";
