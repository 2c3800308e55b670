import { FairError, type Saved } from "@fair/core";
import { checkOptions, corruptModel, is, readModelFile } from "@fair/core/internal";
import type { QuantileLearner } from "@fair/quantile";
import { checkLearner } from "./learners.js";
import { inputsOf } from "./problem.js";
import { withoutFolds } from "./saved-walk.js";
import type { Mover } from "./twin-model.js";
import { runWalk, type Walk } from "./walk.js";

/** Options for opening a model file. */
export interface LoadOptions {
  /** The plug-in learners that the model was fitted with. A file names them, but never says where code is. */
  readonly learners?: readonly QuantileLearner[];
}

export type ModelKind = "adapt" | "transport";

const LOADERS: Record<ModelKind, string> = {
  adapt: "loadModel from @fair/adapt",
  transport: "loadTransport from @fair/transport",
};

export function checkLoadOptions(owner: string, options: LoadOptions): readonly QuantileLearner[] {
  checkOptions(owner, options, { learners: is.list });
  return (options.learners ?? []).map(checkLearner);
}

/** The content of a model file, which must have been saved by the job `kind`. */
export function openModelFile(bytes: Uint8Array | ArrayBuffer, kind: ModelKind): Record<string, Saved> {
  const content = (readModelFile(bytes) ?? {}) as Record<string, Saved>;
  if (content.kind === kind) return content;
  if (content.kind !== "adapt" && content.kind !== "transport")
    throw corruptModel("it does not say what kind of model it holds");
  throw new FairError(
    "wrong-model-kind",
    `This model was saved by ${content.kind}. Open it with ${LOADERS[content.kind]}.`,
  );
}

/** A walk as a way to move new rows. */
export function walkMover(trained: Walk, save: (walk: Walk) => Uint8Array): Mover {
  const walk = withoutFolds(trained);
  const { layout, mechanisms } = walk;
  const hasOutcome = layout.outcome !== undefined && !layout.hasBystanders;
  return {
    layout,
    outcomeInputs: hasOutcome ? [...new Set([...layout.inputs, ...inputsOf(mechanisms)])] : undefined,
    move: (records, { drawSeed = walk.drawSeed }) => runWalk({ ...walk, drawSeed }, records),
    save: () => save(walk),
  };
}
