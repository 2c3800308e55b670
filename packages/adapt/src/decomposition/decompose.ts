import { percentileInterval } from "@fair/metrics/internal";
import { fitWalk, runWalk, type Task, type Walk } from "@fair/transport/internal";
import { runReplicates } from "../bootstrap/run-replicates.js";
import { measureGaps, outcomeMeasures } from "../gaps.js";
import type { AdaptOptions } from "../options.js";
import type { DecompositionPlan } from "./plan.js";
import { measureParts } from "./stages.js";

/** One part of a gap. */
export interface GapPart {
  /**
   * "direct": the outcome's own mechanism differs between the groups. "indirect": a mediator's does. "allowed": a
   * resolving variable's does, or the effect runs over a fair edge. "spurious": what remains, owed to confounders.
   */
  readonly kind: "direct" | "indirect" | "allowed" | "spurious";
  /** The variables whose mechanism was switched to the baseline's. Confounded variables are switched together. */
  readonly variables: readonly string[];
  /** The change in the group's mean outcome, once the earlier parts have been switched. */
  readonly value: number;
  /** The bootstrap interval. */
  readonly interval?: readonly [number, number];
}

/** One gap, split into parts that sum to it. */
export interface GapDecomposition {
  /** The group's label. */
  readonly group: string;
  /** The level whose share is compared, when the outcome is not compared by its mean. */
  readonly level?: string;
  /** The gap before adaptation. */
  readonly total: number;
  /** The parts, in the order in which mechanisms were switched. */
  readonly parts: readonly GapPart[];
}

/** The adaptation's own mechanisms serve again, so that the unfair parts sum to the change in the gap. */
async function completeWalk({ problem }: DecompositionPlan, fitted: Walk, { signal }: AdaptOptions): Promise<Walk> {
  const serves = (task: Task): Walk["mechanisms"] =>
    fitted.mechanisms.filter(
      ({ variable, given }) => variable === task.variable && given.join("\0") === task.given.join("\0"),
    );
  const { walk } = await fitWalk(
    { ...problem, tasks: problem.tasks.filter((task) => serves(task).length === 0) },
    { signal },
  );
  return { ...walk, mechanisms: [...problem.tasks.flatMap(serves), ...walk.mechanisms] };
}

export async function decomposeGap(
  plan: DecompositionPlan,
  fitted: Walk,
  options: AdaptOptions,
): Promise<GapDecomposition[]> {
  const { problem, stages, replicates, level } = plan;
  const { positive } = options;
  const { records } = problem.train;
  const walk = await completeWalk(plan, fitted, options);
  const values = measureParts(walk, records, stages, positive, (stage) => runWalk(stage, records));
  const resampled: number[][][] = [];
  const job = { problem: { ...problem, records }, mode: "both" as const, stages, positive };
  if (replicates > 0)
    for await (const { parts = [] } of runReplicates(job, 0, replicates, options)) resampled.push(parts);
  const names = [...stages, { kind: "spurious" as const, variables: [] }];
  const gaps = measureGaps(problem.layout, records, new Map(), outcomeMeasures(problem.layout, positive));
  return gaps.map(({ before, after: _, ...gap }, g) => ({
    ...gap,
    total: before,
    parts: names.map(({ kind, variables }, k) => ({
      kind,
      variables,
      value: values[g][k],
      ...(replicates > 0 && {
        interval: percentileInterval(
          resampled.map((parts) => parts[g][k]),
          level,
        ),
      }),
    })),
  }));
}
