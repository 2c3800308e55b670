export type {
  DetailedTransformOptions,
  LoadOptions,
  OutsideRow,
  RejectedRow,
  Transformed,
  TransformOptions,
  TwinModel,
} from "@fair/transport/internal";
export { type Adaptation, adapt } from "./adapt.js";
export { formatSummary } from "./format-summary.js";
export type { Gap } from "./gaps.js";
export { type AdaptModel, loadModel } from "./model.js";
export type { AdaptOptions } from "./options.js";
export type { AdaptSummary, VariableSummary } from "./summary.js";
export type { Twin, TwinOptions, TwinVariable } from "./twins.js";
