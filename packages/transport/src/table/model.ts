import type { Saved } from "@fair/core";
import { corruptModel, is, writeModelFile } from "@fair/core/internal";
import { checkLoadOptions, type LoadOptions, openModelFile, walkMover } from "../walk/model-file.js";
import { loadWalk, saveWalk } from "../walk/saved-walk.js";
import { createTwinModel, type Mover, type TwinModel } from "../walk/twin-model.js";
import type { FittedMap } from "./fitted.js";
import { runJointMap } from "./joint/joint-map.js";
import { checkSavedJoint } from "./joint/saved-joint.js";
import { isMethod } from "./options.js";
import type { TransportSummary } from "./summary.js";

/** A fitted transport, which gives new rows of the source group their twins and leaves all others as they are. */
export interface TransportModel extends TwinModel {
  /** What the model assumes, and what it did to its training rows. */
  readonly summary: TransportSummary;
}

function moverOf(map: FittedMap, write: (content: Record<string, Saved>) => Uint8Array): Mover {
  if ("walk" in map) return walkMover(map.walk, (walk) => write({ walk: saveWalk(walk) }));
  const { joint } = map;
  return {
    layout: joint.layout,
    move: (records, { drawSeed }) => runJointMap(joint, records, drawSeed),
    save: () => write({ joint }),
  };
}

export function createTransportModel(map: FittedMap, summary: TransportSummary): TransportModel {
  const mover = moverOf(map, (content) => writeModelFile({ kind: "transport", summary, ...content }));
  return { ...createTwinModel(mover), summary };
}

function checkSavedSummary(content: Saved): TransportSummary {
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
  const isWalk = summary.method === "sequential";
  const map = isWalk ? { walk: loadWalk(content.walk, learners) } : { joint: checkSavedJoint(content.joint) };
  return createTransportModel(map, summary);
}
