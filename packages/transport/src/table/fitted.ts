import type { Warning } from "@fair/core";
import type { Moves } from "../walk/records/moves.js";
import type { Training } from "../walk/records/training.js";
import type { Walk } from "../walk/walk.js";
import type { JointMap } from "./joint/joint-map.js";
import type { SolverSummary, TransportedVariable } from "./summary.js";

/** What moves new rows, by method. A model file holds it under the same key. */
export type FittedMap = { readonly walk: Walk } | { readonly joint: JointMap };

/** What every method gives back. */
export interface Fitted {
  readonly training: Training;
  readonly map: FittedMap;
  /** The twins of the training rows. */
  readonly moves: Moves;
  /** The columns that move, in order. */
  readonly steps: readonly Pick<TransportedVariable, "name" | "given" | "learner">[];
  /** The columns whose twins involve a random draw. */
  readonly drawn: readonly string[];
  readonly solver?: SolverSummary;
  readonly warnings: readonly Warning[];
}

/** The places of the two groups in a layout that has a source. */
export const SOURCE = 0;
export const TARGET = 1;
