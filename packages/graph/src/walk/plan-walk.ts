import { FairError } from "../errors.js";
import type { Graph } from "../graph.js";
import { readPolicy, type WalkOptions } from "./policy.js";
import { findRefusal, type WalkRefusal } from "./refusal.js";
import { listSteps, type WalkStep } from "./steps.js";

/** What the walk does, as plain data. */
export interface WalkPlan {
  /** The variables that move, in the order in which they do. */
  steps: WalkStep[];
  /** The edges marked fair, as sorted pairs. Edges that are fair only through `resolving` are not listed. */
  fairEdges: [string, string][];
}

/** Either the walk's plan, or why there is none. */
export type WalkCheck = ({ ok: true } & WalkPlan) | ({ ok: false } & WalkRefusal);

function tryWalk(owner: string, graph: Graph, options: WalkOptions): WalkPlan | WalkRefusal {
  const policy = readPolicy(owner, graph, options);
  const steps = listSteps(policy);
  const moved = steps.map((step) => step.variable);
  return findRefusal(policy, moved) ?? { steps, fairEdges: policy.fairEdges };
}

/** Like `planWalk`, but returns a refusal instead of throwing it. Bad options still throw. */
export function checkWalk(graph: Graph, options: WalkOptions): WalkCheck {
  const result = tryWalk("checkWalk", graph, options);
  return "steps" in result ? { ok: true, ...result } : { ok: false, ...result };
}

/**
 * Works out which variables move, in what order and conditional on what. Throws when the walk cannot identify
 * the twins, with one of the codes of `WalkRefusal` and the path at fault in `details.path`.
 */
export function planWalk(graph: Graph, options: WalkOptions): WalkPlan {
  const result = tryWalk("planWalk", graph, options);
  if ("steps" in result) return result;
  throw new FairError(result.code, result.message, { path: result.path });
}
