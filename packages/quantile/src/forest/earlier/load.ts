// This folder answers for the states of versions 1 and 2, so that saved models keep their twins. It fits nothing, and
// its numbers must never change.
import type { Saved } from "@fair/core";
import type { QuantileModel } from "../../learner.js";
import { toModel } from "./model.js";
import { readForestState } from "./saved/state.js";
import { loadVersion1 } from "./version-1/model.js";

/** Version 2 wrapped a state of version 1 that was saved again. */
export function loadEarlier(saved: Saved, version: string): QuantileModel {
  const first = version === "1" ? saved : (saved as { version1?: Saved } | undefined)?.version1;
  return version === "1" || first !== undefined ? loadVersion1(first) : toModel(readForestState(saved, version));
}
