export { cdf } from "./cdf.js";
export type {
  Features,
  FitContext,
  LearnerModule,
  LearnerSupport,
  QuantileLearner,
  QuantileModel,
  TrainingData,
} from "./learner.js";
