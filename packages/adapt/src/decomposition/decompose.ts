import { confidenceInterval } from "@fair/metrics/internal";
import { takeValues } from "@fair/quantile/internal";
import type { People, WholeFit } from "@fair/transport/internal";
import { bootstrapSamples } from "../bootstrap/samples.js";
import { compareBeyond } from "../gap/beyond-causes.js";
import { type Gap, gapsOf, measureGaps, measuresOf } from "../gaps.js";
import type { AdaptOptions } from "../options.js";
import type { DecompositionPlan } from "./plan.js";

/** One part of a gap. */
export interface GapPart {
  /**
   * "direct": the outcome's own mechanism differs between the groups. "joint", in its place: the outcome's does, or that
   * of a mediator which shares a hidden cause with it, and the data cannot tell which. "indirect": a mediator's does. "allowed": a
   * resolving variable's does, or the effect runs over a fair edge. "spurious": what confounders explain, which is 0
   * when the graph has none. "unremoved": the rest, which the fit left and the graph does not account for.
   */
  readonly kind: "direct" | "joint" | "indirect" | "allowed" | "spurious" | "unremoved";
  /** The variables whose mechanism was switched to the target's. Confounded variables are switched together. */
  readonly variables: readonly string[];
  /** The change in the gap, once the earlier parts have been switched. */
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

/** What the fit left of a gap, once every mechanism is the target's: the adjusted gap, with the confounders held equal. */
function unremovedOf(
  { problem, confounders }: DecompositionPlan,
  people: People,
  outcomes: Float64Array,
): (gap: Gap) => number {
  if (confounders === "hidden") return () => 0;
  if (confounders.length === 0) return ({ after }) => after;
  const comparisons = new Map(compareBeyond(problem, people, outcomes, confounders.map(people.column)));
  const measures = measuresOf(problem);
  return ({ group, level }) => {
    const comparison = comparisons.get(group);
    const [{ of }] = measures.filter((measure) => measure.level === level);
    return comparison?.gapIn(takeValues(outcomes, comparison.pair.rows).map(of)) ?? 0;
  };
}

/** For each gap: how much of it each stage closes, and then what is left. */
function measureParts(
  plan: DecompositionPlan,
  { people, outcomes }: Awaited<ReturnType<WholeFit["trace"]>>,
): number[][] {
  const { problem, stages } = plan;
  const observed = people.column(problem.layout.outcome as string).values;
  const byStage = [observed, ...outcomes].map((values) => measureGaps(problem, people, values));
  const leftOf = unremovedOf(plan, people, outcomes.at(-1) ?? observed);
  return byStage[outcomes.length].map((last, g) => {
    const closed = outcomes.map((_, k) => byStage[k][g].after - byStage[k + 1][g].after);
    const removed = stages.at(-1)?.kind === "spurious" ? (closed.pop() as number) : 0;
    const unremoved = leftOf(last);
    return [...closed, removed + (last.after - unremoved), unremoved];
  });
}

export async function decomposeGap(
  plan: DecompositionPlan,
  fit: Pick<WholeFit, "training" | "trace">,
  options: AdaptOptions,
): Promise<GapDecomposition[]> {
  const { problem, stages, replicates, level } = plan;
  const routes = stages.map(({ steps }) => steps);
  const values = measureParts(plan, await fit.trace(routes, options));
  const resampled: number[][][] = [];
  const traces = replicates > 0 ? problem.trace(routes, bootstrapSamples(problem, "both", replicates), options) : [];
  for await (const trace of traces) resampled.push(measureParts(plan, trace));
  const names = [
    ...stages.filter(({ kind }) => kind !== "spurious"),
    ...(["spurious", "unremoved"] as const).map((kind) => ({ kind, variables: [] })),
  ];
  const gaps = gapsOf(problem, fit.training);
  return gaps.map(({ before, after: _, ...gap }, g) => ({
    ...gap,
    total: before,
    parts: names.map(({ kind, variables }, k) => ({
      kind,
      variables,
      value: values[g][k],
      ...(replicates > 0 && {
        interval: confidenceInterval(
          resampled.map((parts) => parts[g][k]),
          level,
        ),
      }),
    })),
  }));
}
