import { FairError, type Warning } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { PlanRow, Solution } from "./problem.js";

/** How mass moves from the source points to the target points, by their indices as they were given. */
export interface TransportPlan {
  /** Where one source point's mass goes. */
  row(source: number): PlanRow;
  /** The whole plan, with one row per source point and one column per target point. Refused above 1e8 entries. */
  toMatrix(): Float64Array[];
}

/** A solved transport problem. */
export interface PlanResult {
  /** The plan. Its margins are the two sets of weights, each scaled to sum to 1, even if it has not converged. */
  readonly plan: TransportPlan;
  /** The sum of mass times cost over the plan, without any entropy term. */
  readonly cost: number;
  /** False if the iteration limit was hit, so that the plan is valid but not optimal. A warning then says so. */
  readonly converged: boolean;
  /** The number of pivots (exact) or of scalings of the rows and columns (Sinkhorn). */
  readonly iterations: number;
  /** The weight of the entropy term, in units of cost; 0 for exact transport. */
  readonly regularization: number;
  /** What the caller should know about this result. */
  readonly warnings: readonly Warning[];
}

/** How the points of one side, as they were given, relate to those that were solved for. */
export interface Side {
  readonly given: Float64Array;
  readonly weights: Float64Array;
  readonly indexOf: Int32Array;
}

const MOST_ENTRIES = 100_000_000;

/** Shares each merged point's mass among its copies, in proportion to their weights. */
function expandPlan(solution: Solution, source: Side, target: Side): TransportPlan {
  const [height, width] = [source.given.length, target.given.length];
  const copies = Array.from(target.weights, (): number[] => []);
  for (const [j, merged] of target.indexOf.entries()) copies[merged]?.push(j);
  const row = (i: number): PlanRow => {
    if (!Number.isInteger(i) || i < 0 || i >= height) {
      throw new FairError("invalid-row", `The plan has rows 0 to ${height - 1}, and no row ${quote(i)}.`);
    }
    const merged = source.indexOf[i];
    if (merged < 0) return { targets: new Int32Array(), masses: new Float64Array() };
    const { targets, masses } = solution.row(merged);
    const sent = new Map<number, number>();
    for (const [k, point] of targets.entries()) {
      const mass = masses[k] * (source.given[i] / source.weights[merged]);
      if (mass > 0) for (const j of copies[point]) sent.set(j, mass * (target.given[j] / target.weights[point]));
    }
    const receivers = Int32Array.from(sent.keys()).sort();
    return { targets: receivers, masses: Float64Array.from(receivers, (j) => sent.get(j) ?? 0) };
  };
  const toMatrix = (): Float64Array[] => {
    if (height * width > MOST_ENTRIES) {
      const message = `A plan of ${height} by ${width} has more than ${MOST_ENTRIES} entries. Read it with "row" instead.`;
      throw new FairError("problem-too-large", message);
    }
    return Array.from(source.given, (_, i) => {
      const { targets, masses } = row(i);
      const dense = new Float64Array(width);
      for (const [k, j] of targets.entries()) dense[j] = masses[k];
      return dense;
    });
  };
  return { row, toMatrix };
}

export function planResult(solution: Solution, cost: number, source: Side, target: Side): PlanResult {
  const { converged, iterations, regularization, warnings } = solution;
  return { plan: expandPlan(solution, source, target), cost, converged, iterations, regularization, warnings };
}
