import { isFairError } from "@fair/core";
import type { OptionRule } from "@fair/core/internal";
import type { AnyQuantileLearner } from "@fair/quantile";
import { loadTransport, type TransportModel } from "@fair/transport";
import { type AdaptModel, loadModel } from "../model.js";

export type AnyModel = AdaptModel | TransportModel;

export function loadAnyModel(bytes: Uint8Array | ArrayBuffer, learners: readonly AnyQuantileLearner[]): AnyModel {
  try {
    return loadModel(bytes, { learners });
  } catch (error) {
    if (isFairError(error) && error.code === "wrong-model-kind") return loadTransport(bytes, { learners });
    throw error;
  }
}

export const modelRule: OptionRule = {
  expected: "a model, or the bytes of a model file",
  accepts: (value) => "byteLength" in Object(value) || "transformDetailed" in Object(value),
};

export function openModel(
  model: AnyModel | Uint8Array | ArrayBuffer,
  learners: readonly AnyQuantileLearner[] = [],
): AnyModel {
  return "byteLength" in model ? loadAnyModel(model, learners) : model;
}

/** Every column that the model may read. No other needs to travel to a worker. */
export function modelColumns({ summary }: AnyModel, id: string | undefined): Set<string> {
  const variables = summary.variables.flatMap(({ name, given }) => [name, given ?? []].flat());
  const ruled = [...(summary.rules ?? []), ...(summary.derived ?? [])].flatMap(({ columns }) => columns);
  return new Set([summary.protectedAttribute, variables, ruled, summary.counts ?? [], id ?? summary.id ?? []].flat());
}
