// The results that figures take are typed by shape. Their names belong to the packages that compute them.
export type { AuditReportInput } from "./audit/input.js";
export { renderAuditReport } from "./audit/render-audit-report.js";
export { type PlotVariablesOptions, plotOutcome, plotVariables } from "./distributions/plot-distributions.js";
export type { BeforeAndAfter } from "./distributions/populations.js";
export type { Point } from "./drawing/arrowhead.js";
export type { FigureOptions } from "./drawing/figure.js";
export type { GapReportInput } from "./gap-report/input.js";
export { plotAdjustedGap } from "./gap-report/plot-adjusted-gap.js";
export { renderGapReport } from "./gap-report/render-gap-report.js";
export { plotAlternatives } from "./gaps/alternatives.js";
export { plotBalance, plotGaps } from "./gaps/before-after.js";
export { plotDecomposition } from "./gaps/decomposition.js";
export { type PlotFrontierOptions, plotFrontier } from "./gaps/frontier.js";
export { type GraphSubject, type LayoutGraphOptions, layoutGraph } from "./graph/layout-graph.js";
export { type PlotGraphOptions, plotGraph } from "./graph/plot-graph.js";
export type { GraphLayout } from "./graph/shapes.js";
export { plotExplanation } from "./person/plot-explanation.js";
export { type PlotRankMatchingOptions, plotRankMatching } from "./person/plot-rank-matching.js";
export type { ReportInput } from "./report/input.js";
export type { Provenance } from "./report/provenance.js";
export { renderReport } from "./report/render-report.js";
export { type PlotSpreadOptions, plotSpread } from "./stability/plot-spread.js";
export { plotStability } from "./stability/plot-stability.js";
export type { TransportPath } from "./transport/paths.js";
export {
  type PlotTransportOptions,
  plotTransport,
  prepareTransport,
  type TransportClouds,
  type TransportFigure,
} from "./transport/plot-transport.js";
