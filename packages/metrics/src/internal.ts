// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { decisionRates } from "./confusion.js";
export { measureChanges } from "./counterfactual-metrics.js";
export { DrawTally } from "./draws.js";
export { estimateAll } from "./estimates.js";
export { scoreCurves } from "./group/curves.js";
export { compareGroups, groupMetricsRules } from "./group/group-metrics.js";
export { chooseScale, isNumeric, namesDecision, type Outputs, readOutputs } from "./inputs/decisions.js";
export { NEARLY_NONE, readStudy, type Study } from "./inputs/study.js";
export {
  confidenceInterval,
  fewestReplicates,
  fewReplicatesWarnings,
  mean,
  meanOver,
  standardDeviation,
} from "./intervals.js";
export { judge, LIMITED, type Limit, type Measurements, readLimits } from "./limits.js";
export { measurePlacebo, placeboFloor } from "./placebo.js";
export { resampleWithinGroups } from "./resample.js";
