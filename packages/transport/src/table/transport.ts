import { type Data, type SameShape, toTable } from "@fair/core";
import { inShapeOf } from "@fair/core/internal";
import type { Transformed } from "../walk/twin-model.js";
import { fitJoint } from "./joint/fit-joint.js";
import type { TransportModel } from "./model.js";
import { checkTransportOptions, type TransportOptions } from "./options.js";
import { fitSequential } from "./sequential.js";
import { summarize, type TransportSummary } from "./summary.js";

/** The result of `transport`. Only the sequential method has ranks, and those of these rows are out of sample. */
export interface Transport<Rows> extends Omit<Transformed<Rows>, "rejected" | "warnings"> {
  /** What moved, how close it came to the target group, and warnings. */
  readonly summary: TransportSummary;
  /** The fitted model, for new rows and for saving. */
  readonly model: TransportModel;
}

/**
 * Replaces each person of one group with their twin in another, and returns a model that does the same for new rows.
 * Rows of all other groups, the outcome, and columns outside the graph come out as they went in.
 */
export async function transport<Input extends Data>(
  data: Input,
  options: TransportOptions,
): Promise<Transport<SameShape<Input>>> {
  const method = checkTransportOptions(options);
  options.signal?.throwIfAborted();
  const fitted = await (method === "sequential" ? fitSequential : fitJoint)(toTable(data), options);
  const { data: twins, rejected: _, warnings: __, ...details } = fitted.training.describe();
  const summary = summarize(fitted, options);
  const model = fitted.model("transport", summary);
  return { ...details, data: inShapeOf(data, twins), summary, model };
}
