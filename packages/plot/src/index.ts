export { plotOutcome, plotVariables, type VariablesOptions } from "./distributions/plot-distributions.js";
export type { BeforeAndAfter, VariableSummary } from "./distributions/populations.js";
export type { Point } from "./drawing/arrowhead.js";
export type { FigureOptions } from "./drawing/figure.js";
export { plotBalance, plotGaps } from "./gaps/before-after.js";
export { plotDecomposition } from "./gaps/decomposition.js";
export type { Balance, Gap, GapDecomposition } from "./gaps/results.js";
export { type GraphLayoutOptions, type GraphSubject, layoutGraph } from "./graph/layout-graph.js";
export { type GraphOptions, plotGraph } from "./graph/plot-graph.js";
export type { GraphLayout } from "./graph/shapes.js";
export { plotExplanation, type ScorePath } from "./person/plot-explanation.js";
export { plotRankMatching, type RankMatchingOptions } from "./person/plot-rank-matching.js";
export type { Twin } from "./person/twin.js";
export type { ReportInput } from "./report/input.js";
export { renderReport } from "./report/render-report.js";
export { plotSpread, type SpreadOptions } from "./stability/plot-spread.js";
export { plotStability } from "./stability/plot-stability.js";
export type { StabilityResult } from "./stability/results.js";
export type { TransportPath } from "./transport/paths.js";
export {
  plotTransport,
  prepareTransport,
  type TransportClouds,
  type TransportFigure,
  type TransportOptions,
} from "./transport/plot-transport.js";
