// What the adjusted gap knows and twins do not: how much of an effect is sampling, and how much a hidden cause could be.
import { isFairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import { AllowedCauses } from "../checks/allowed-causes.js";
import { adjustedGap } from "../gap/adjusted-gap.js";
import type { GroupGap } from "../gap/results.js";
import type { Effect, Margins } from "./conclusions.js";
import type { Scenario, ScenarioGap, ScenarioGroup } from "./results.js";
import type { Assumed } from "./trials.js";

const LABEL = { doubts: "hidden-cause", name: "a hidden cause" } as const;

/** For each assumed gap, the gap among people who are alike in the controls. */
async function adjustFor(
  { table, options, problem }: Assumed,
  groups: readonly ScenarioGroup[],
  controls: readonly string[],
): Promise<Map<ScenarioGap, GroupGap | undefined>> {
  const { protectedAttribute, bands, kinds, weights, counts, id, missing, signal } = options;
  const { outcome = "", target } = problem.layout;
  const shared = { protectedAttribute, bands, kinds, weights, counts, id, missing, signal, outcome, controls };
  const baseline = problem.layout.groups[target].map(
    (code, i) => problem.layout.protectedColumns[i].levels?.[code] as string,
  );
  const adjusted = new Map<ScenarioGap, GroupGap | undefined>();
  for (const positive of new Set(groups.flatMap(({ gaps }) => gaps.map(({ level }) => level)))) {
    const { summary } = await adjustedGap(table, { ...shared, baseline, positive });
    for (const { group, gaps } of groups) {
      const found = summary.gaps.find((one) => one.group === group);
      for (const gap of gaps) if (gap.level === positive) adjusted.set(gap, found);
    }
  }
  return adjusted;
}

/** Each effect, taken towards 0 by the most that a cause as strong as the strongest recorded one could have added. */
function atWorst(gap: ScenarioGap, adjusted: GroupGap | undefined, strength: number): ScenarioGap[] {
  const { controls = [], toErase = 0 } = adjusted?.hiddenCause ?? {};
  if (controls.length === 0) return [];
  const { control, bound } = controls.reduce((a, b) => ((b.bound ?? Infinity) > (a.bound ?? Infinity) ? b : a));
  const lessened = (value: number, share: number): number =>
    bound === null ? 0 : value - (Math.sign(value) || 1) * share * bound;
  const removed = lessened(gap.removed, strength);
  const { direct } = gap.parts;
  const parts = direct === undefined ? {} : { direct: lessened(direct, 1) };
  return [
    { ...gap, removed, after: gap.after + gap.removed - removed, parts, hiddenCause: { control, bound, toErase } },
  ];
}

function rowOf(
  groups: readonly ScenarioGroup[],
  adjusted: Map<ScenarioGap, GroupGap | undefined>,
  strength: number,
): Scenario {
  const bounded = groups
    .map(({ group, gaps }) => ({ group, gaps: gaps.flatMap((gap) => atWorst(gap, adjusted.get(gap), strength)) }))
    .filter(({ gaps }) => gaps.length > 0);
  if (bounded.length === 0) {
    return {
      ...LABEL,
      skipped: "There is no recorded cause to compare one with, or nobody who is alike in them.",
      groups: [],
    };
  }
  const benchmarks = bounded.flatMap(({ group, gaps }) =>
    gaps.map(({ hiddenCause }) => {
      const unbounded = hiddenCause?.bound === null ? ", which has no bound and could erase any effect" : "";
      return `${quote(hiddenCause?.control)} for ${quote(group)}${unbounded}`;
    }),
  );
  const note = `each effect at its worst, if an unrecorded cause of group and outcome is as strong as the strongest recorded one: ${[...new Set(benchmarks)].join("; ")}.`;
  return { ...LABEL, note, groups: bounded };
}

/** The row of a hidden cause, if there is a gap, and the margins of the assumed effects. */
export async function boundHiddenCause(
  assumed: Assumed,
  { groups }: Scenario,
): Promise<{ scenarios: Scenario[]; marginOf: Margins }> {
  const { options, problem } = assumed;
  const { outcome, strength = 1 } = problem.layout;
  const skip = (skipped: string): Scenario => ({ ...LABEL, skipped, groups: [] });
  const step = problem.steps.find(({ variable }) => variable === outcome);
  if (!step) {
    const scenarios = outcome === undefined ? [] : [skip("The outcome has no mechanism that moves.")];
    return { scenarios, marginOf: () => undefined };
  }
  const allowed = new AllowedCauses(options.graph, [options.protectedAttribute].flat(), problem.steps);
  const held = allowed.of(step).flatMap(({ name, asAdapted }) => (asAdapted ? [] : name));
  try {
    const removed = await adjustFor(assumed, groups, held);
    const direct = allowed.keepsOwnGroup(step) ? undefined : await adjustFor(assumed, groups, step.given);
    const marginOf = (gap: ScenarioGap, effect: Effect): number | undefined => {
      const interval = { removed, direct }[effect]?.get(gap)?.adjusted?.interval;
      return interval && ((effect === "removed" ? strength : 1) * (interval[1] - interval[0])) / 2;
    };
    const kept = "The outcome keeps its own group's mechanism, so whatever such a cause adds is left in.";
    return { scenarios: [direct ? rowOf(groups, direct, strength) : skip(kept)], marginOf };
  } catch (error) {
    if (!isFairError(error)) throw error;
    return { scenarios: [skip(error.message)], marginOf: () => undefined };
  }
}
