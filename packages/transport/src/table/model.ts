import type { Saved } from "@fair/core";
import { corruptModel, is } from "@fair/core/internal";
import { checkLoadOptions, createWalkModel, type LoadOptions, openModelFile } from "../walk/saved/model-file.js";
import { loadWalk } from "../walk/saved/saved-walk.js";
import type { TwinModel } from "../walk/twin-model.js";
import { checkSavedJoint, createJointModel } from "./joint/saved-joint.js";
import { isMethod } from "./options.js";
import type { TransportSummary } from "./summary.js";

/** A fitted transport, which gives new rows of the source group their twins and leaves all others as they are. */
export interface TransportModel extends TwinModel {
  /** What the model assumes, and what it did to its training rows. */
  readonly summary: TransportSummary;
}

export function checkSavedSummary(content: Saved): TransportSummary {
  const summary = (content ?? {}) as TransportSummary;
  const { method, protectedAttribute, from, to, rows, variables, warnings } = summary;
  const hasLists = [variables, warnings].every((list) => Array.isArray(list) && list.every(is.object.accepts));
  const hasNames = [protectedAttribute, [from, to]].every(is.texts.accepts);
  if (isMethod(method) && hasLists && hasNames && is.object.accepts(rows)) return summary;
  throw corruptModel("its summary is malformed");
}

/** Opens the bytes that a transport's `model.save()` gave, whatever its method. It needs no training data. */
export function loadTransport(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): TransportModel {
  const learners = checkLoadOptions("loadTransport", options);
  const content = openModelFile(bytes, "transport");
  const summary = checkSavedSummary(content.summary);
  return summary.method === "sequential"
    ? createWalkModel(loadWalk(content.walk, learners), "transport", summary)
    : createJointModel(checkSavedJoint(content.joint), summary);
}
