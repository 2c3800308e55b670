import { FairError, isFairError, type Saved } from "@fair/core";
import { checkOptions, corruptModel, is, readModelFile, writeModelFile } from "@fair/core/internal";
import type { AnyQuantileLearner } from "@fair/quantile";
import { checkLearner } from "@fair/quantile/internal";
import { inputsOf } from "../problem.js";
import { columnOf, type Layout } from "../records/layout.js";
import type { Walk } from "../turn.js";
import { createTwinModel, type MoveJob, type TwinModel } from "../twin-model.js";
import { runWalk, runWalkNow } from "../walk.js";
import { checkSavedWalk } from "./checks.js";
import { loadOwnMechanism, loadWalk, saveMechanisms, withoutFolds } from "./saved-walk.js";

/** Options for opening a model file. */
export interface LoadOptions {
  /** The plug-in learners that the model was fitted with. A file names them, but never says where code is. */
  readonly learners?: readonly AnyQuantileLearner[];
}

export type ModelKind = "adapt" | "transport";

const LOADERS: Record<ModelKind | "quantiles", string> = {
  quantiles: "loadQuantiles from @fair/quantile",
  adapt: "loadModel from @fair/adapt",
  transport: "loadTransport from @fair/transport",
};

export function checkLoadOptions(owner: string, options: LoadOptions): readonly AnyQuantileLearner[] {
  checkOptions(owner, options, { learners: is.list });
  return (options.learners ?? []).map(checkLearner);
}

/** The content of a model file, which must have been saved by the job `kind`. */
export function openModelFile(bytes: Uint8Array | ArrayBuffer, kind: ModelKind): Record<string, Saved> {
  const content = (readModelFile(bytes) ?? {}) as Record<string, Saved>;
  if (content.kind === kind) return content;
  if (content.kind !== "adapt" && content.kind !== "transport" && content.kind !== "quantiles")
    throw corruptModel("it does not say what kind of model it holds");
  throw new FairError(
    "wrong-model-kind",
    `This model was saved by ${content.kind}. Open it with ${LOADERS[content.kind]}.`,
  );
}

/** Reads the bytes back, so that a model which would not open is refused now, while it can still be refitted. */
export function writeCheckedModel(
  content: Saved,
  { strength }: Layout,
  check: (written: Record<string, Saved>) => unknown,
): Uint8Array {
  // A model that came from a file of format 1 still has the content of that format.
  const bytes = writeModelFile(content, strength === undefined ? 1 : undefined);
  try {
    check(readModelFile(bytes) as Record<string, Saved>);
  } catch (error) {
    if (!isFairError(error) || error.code !== "corrupt-model") throw error;
    const message = "This model cannot be saved, as its file would not open again. Check the data for extreme values.";
    throw new FairError("unsavable-model", message, { cause: error });
  }
  return bytes;
}

/** A walk as a way to move new rows. */
export function createWalkModel<Summary extends Saved>(
  trained: Walk,
  kind: ModelKind,
  summary: Summary,
): TwinModel & { readonly summary: Summary } {
  const walk = withoutFolds(trained);
  const { layout, mechanisms } = walk;
  const hasOutcome = layout.outcome !== undefined && !layout.hasBystanders;
  const walkFor = ({ drawSeed, holdOutcome }: MoveJob): Walk => {
    const steps = holdOutcome
      ? mechanisms.filter(({ variable }) => columnOf(layout, variable) !== layout.outcome)
      : mechanisms;
    return { ...walk, drawSeed, mechanisms: steps };
  };
  const model = createTwinModel({
    ...walk,
    outcomeInputs: hasOutcome
      ? [...new Set([...layout.inputs, ...inputsOf(mechanisms)])].filter((name) => columnOf(layout, name) === name)
      : undefined,
    move: (job) => runWalkNow(walkFor(job), job.records),
    moveAsync: (job) => runWalk(walkFor(job), job.records),
    save: () =>
      writeCheckedModel(
        { kind, summary, walk: { ...walk, mechanisms: saveMechanisms(mechanisms, { isForFile: true }) } },
        layout,
        (written) =>
          checkSavedWalk(written.walk).mechanisms.map((saved, i) => loadOwnMechanism(saved, mechanisms[i].learner)),
      ),
  });
  return { ...model, summary };
}

/** Opens a model that `adapt` saved. Its summary is the caller's to check. */
export function loadWalkModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions): TwinModel & { summary: Saved } {
  const learners = checkLoadOptions("loadModel", options);
  const { walk, summary } = openModelFile(bytes, "adapt");
  return createWalkModel(loadWalk(walk, learners), "adapt", summary);
}
