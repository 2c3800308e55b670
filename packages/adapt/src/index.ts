export type {
  CategoryRule,
  DetailedTransformOptions,
  LoadOptions,
  MissingPolicy,
  OutsideRow,
  RejectedRow,
  StatedRule,
  Transformed,
  TransformOptions,
  TwinModel,
} from "@fair/transport";
export { type Adaptation, adapt } from "./adapt.js";
export { audit } from "./audit/audit.js";
export type { AuditOptions } from "./audit/options.js";
export type { Audit, AuditSummary } from "./audit/results.js";
export { type Bootstrap, type BootstrapOptions, bootstrap, type Replicate } from "./bootstrap/bootstrap.js";
export type { BootstrapMode } from "./bootstrap/samples.js";
export { type BootstrapSummary, formatBootstrapSummary, type GapSpread, type Spread } from "./bootstrap/summary.js";
export { type Balance, type BalanceCheck, type CheckBalanceOptions, checkBalance } from "./checks/check-balance.js";
export { type CheckGraphOptions, checkGraph, type GraphCheck, type IndependenceTest } from "./checks/check-graph.js";
export {
  type Detection,
  type DetectTwinsOptions,
  detectTwins,
  type TwinDetection,
} from "./checks/detector/detect-twins.js";
export type { GapDecomposition, GapPart } from "./decomposition/decompose.js";
export { type LearnedEdge, type LearnedGraph, type LearnGraphOptions, learnGraph } from "./discovery/learn-graph.js";
export { formatDrift } from "./drift/format-drift.js";
export { type DriftMonitor, type DriftOptions, monitorDrift } from "./drift/monitor.js";
export type { DriftCheck, DriftGap, DriftReport } from "./drift/results.js";
export { type DryRun, dryRun } from "./dry-run.js";
export { type Evaluation, evaluate, type FrontierPoint, type Scores } from "./evaluation/evaluate.js";
export type { EvaluateOptions } from "./evaluation/options.js";
export type { Alternative, Comparison } from "./evaluation/results.js";
export { type FindTwinsOptions, findTwins } from "./find-twins.js";
export { formatSummary } from "./format-summary.js";
export { adjustedGap } from "./gap/adjusted-gap.js";
export { formatGap } from "./gap/format-gap.js";
export type { GapOptions } from "./gap/options.js";
export type { AdjustedGap, GapSummary, GroupGap, HiddenCause } from "./gap/results.js";
export type { Gap } from "./gaps.js";
export { type Inspection, inspectModel } from "./inspect.js";
export { type AdaptModel, loadModel } from "./model.js";
export type { AdaptOptions, DecomposeOptions } from "./options.js";
export { type FairScores, fairScore } from "./score/fair-score.js";
export type { FairScoreOptions } from "./score/options.js";
export type { SensitivityOptions } from "./sensitivity/options.js";
export type { Conclusion, Scenario, Sensitivity } from "./sensitivity/results.js";
export { type StreamOptions, type TransformedChunk, transformStream } from "./stream/transform-stream.js";
export type { AdaptSummary, VariableSummary } from "./summary.js";
export type { OrTiers, Tiers } from "./tiers.js";
export type { FitQualityOptions } from "./tuning/each-variable.js";
export { fitQuality, type VariableQuality } from "./tuning/fit-quality.js";
export { type TuneOptions, type Tuning, tune, type VariableScores } from "./tuning/tune.js";
export type { Twin, TwinOptions, TwinVariable } from "./twins.js";
