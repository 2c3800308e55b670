import { percentileInterval } from "@fair/metrics/internal";
import type { WholeFit } from "@fair/transport/internal";
import { bootstrapSamples } from "../bootstrap/samples.js";
import { gapsOf, measureGaps } from "../gaps.js";
import type { AdaptOptions } from "../options.js";
import type { DecompositionPlan } from "./plan.js";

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

/** For each gap: how much of it each stage closes, and then what is left. */
function measureParts(
  { problem }: DecompositionPlan,
  { people, outcomes }: Awaited<ReturnType<WholeFit["trace"]>>,
): number[][] {
  const observed = people.column(problem.layout.outcome as string).values;
  const byStage = [observed, ...outcomes].map((values) => measureGaps(problem, people, values));
  return byStage[0].map((_, g) => byStage.map((gaps, k) => gaps[g].after - (byStage[k + 1]?.[g].after ?? 0)));
}

export async function decomposeGap(
  plan: DecompositionPlan,
  fit: WholeFit,
  options: AdaptOptions,
): Promise<GapDecomposition[]> {
  const { problem, stages, replicates, level } = plan;
  const routes = stages.map(({ steps }) => steps);
  const values = measureParts(plan, await fit.trace(routes, options));
  const resampled: number[][][] = [];
  const traces = replicates > 0 ? problem.trace(routes, bootstrapSamples(problem, "both", replicates), options) : [];
  for await (const trace of traces) resampled.push(measureParts(plan, trace));
  const names = [...stages, { kind: "spurious" as const, variables: [] }];
  const gaps = gapsOf(problem, fit.training);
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
