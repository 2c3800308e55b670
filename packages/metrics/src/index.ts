export { type CounterfactualMetricsOptions, counterfactualMetrics } from "./counterfactual-metrics.js";
export { type GroupMetricsOptions, groupMetrics } from "./group/group-metrics.js";
export type { Cells } from "./inputs/columns.js";
export type { Groups } from "./inputs/groups.js";
export type { MetricsOptions } from "./inputs/study.js";
export type * from "./results.js";
export { type StabilityMetricsOptions, stabilityMetrics } from "./stability/stability-metrics.js";
