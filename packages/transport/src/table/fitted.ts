import type { PlanResult } from "../discrete/plan.js";
import type { Layout } from "../walk/records/layout.js";
import type { Diagnostics } from "../walk/seam/diagnostics.js";
import type { Twins } from "../walk/seam/people.js";
import type { TwinModel } from "../walk/twin-model.js";

/** How a joint map's problem was solved. For the Gaussian map, the cost is the squared Bures–Wasserstein distance. */
export type SolverSummary = Pick<PlanResult, "cost" | "converged" | "iterations" | "regularization">;

/** What every method gives back. */
export interface Fitted extends Diagnostics {
  readonly layout: Layout;
  readonly training: Twins;
  /** The columns that move, in order. */
  readonly steps: readonly { name: string; given?: readonly string[]; learner?: string; form?: string }[];
  readonly solver?: SolverSummary;
  model<Summary extends object>(kind: "transport", summary: Summary): TwinModel & { readonly summary: Summary };
}

/** The places of the two groups in a layout that has a source. */
export const SOURCE = 0;
export const TARGET = 1;
