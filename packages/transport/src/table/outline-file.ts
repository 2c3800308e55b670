import type { Saved } from "@fair/core";
import { readModelFile } from "@fair/core/internal";
import { inputsOf } from "../walk/problem.js";
import { columnOf } from "../walk/records/layout.js";
import { checkSavedWalk } from "../walk/saved/checks.js";
import { type ModelKind, openModelFile } from "../walk/saved/model-file.js";
import { checkSavedJoint } from "./joint/saved-joint.js";
import { checkSavedSummary } from "./model.js";

/** What a model file says of itself. Its learners stay unloaded, so no plug-in is needed. */
export function outlineModelFile(bytes: Uint8Array | ArrayBuffer): {
  kind: ModelKind;
  /** That of `adapt` is the caller's to check. */
  summary: Saved;
  layout: ReturnType<typeof checkSavedWalk>["layout"];
  /** The variables that the mechanisms read, that of the outcome included. */
  walked: string[];
  learners: { variable: string; name: string; version: string }[];
} {
  const kind = Object(readModelFile(bytes)).kind === "transport" ? "transport" : "adapt";
  const { summary, walk, joint } = openModelFile(bytes, kind);
  if (kind === "transport" && checkSavedSummary(summary).method !== "sequential") {
    return { kind, summary, layout: checkSavedJoint(joint).layout, walked: [], learners: [] };
  }
  const { layout, mechanisms } = checkSavedWalk(walk);
  const isOwn = (name: string): boolean => columnOf(layout, name) === name;
  const learners = mechanisms
    .filter(({ variable }) => isOwn(variable))
    .map(({ variable, learner: { name, version } }) => ({ variable, name, version }));
  return { kind, summary, layout, walked: inputsOf(mechanisms).filter(isOwn), learners };
}
