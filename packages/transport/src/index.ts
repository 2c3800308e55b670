export { type FitGaussianOptions, fitGaussian, type Gaussian } from "./closed-form/gaussian.js";
export {
  type AffineMap,
  buresWasserstein,
  gaussianMap,
  type KnotheRosenblattOptions,
  knotheRosenblattMap,
} from "./closed-form/gaussian-maps.js";
export { type MonotoneMap, monotoneMap, type Normal } from "./closed-form/monotone.js";
export { type DiscreteTransport, exactTransport, sinkhornTransport } from "./discrete/between-points.js";
export { type CostMatrix, exactPlan, sinkhornPlan } from "./discrete/from-costs.js";
export type { Cost, CostOptions, ExactOptions, SinkhornOptions } from "./discrete/options.js";
export type { PlanResult, TransportPlan } from "./discrete/plan.js";
export type { PlanRow } from "./discrete/problem.js";
export { type ComparedPaths, type Comparison, compareExplanations } from "./explain/compare.js";
export {
  type Explanation,
  explainScore,
  type GroupPath,
  type PersonPath,
  type ScorePath,
  type ScoreStep,
} from "./explain/explain-score.js";
export type { ExplainOptions } from "./explain/options.js";
export type { Points, SampleWeights } from "./points.js";
export type { StatedRule } from "./rules/rule-book.js";
export type { SolverSummary } from "./table/fitted.js";
export { loadTransport, type TransportModel } from "./table/model.js";
export type { RowCost, TransportMethod, TransportOptions } from "./table/options.js";
export type { TransportedVariable, TransportSummary } from "./table/summary.js";
export { type Transport, transport } from "./table/transport.js";
export { type TwoGaussians, type TwoGaussiansOptions, type TwoGaussiansRow, twoGaussians } from "./two-gaussians.js";
export type { CategoryRule } from "./walk/mechanism/mechanism.js";
export type { MissingPolicy } from "./walk/records/layout.js";
export type { OutsideRow } from "./walk/records/moves.js";
export type { RejectedRow } from "./walk/records/read.js";
export type { LoadOptions } from "./walk/saved/model-file.js";
export type { Findings } from "./walk/seam/fit.js";
export type { DetailedTransformOptions, Transformed, TransformOptions, TwinModel } from "./walk/twin-model.js";
