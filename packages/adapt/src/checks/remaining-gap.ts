// Whether twins close the gap that is due: the adjusted gap among them should be 0.
import type { Warning } from "@fair/core";
import { checkpoint, quote, quoteList } from "@fair/core/internal";
import { standardDeviation } from "@fair/metrics/internal";
import { takeValues } from "@fair/quantile/internal";
import type { Twins, WalkProblem } from "@fair/transport/internal";
import { compareBeyond } from "../gap/beyond-causes.js";
import { differenceOf } from "../gap/estimator/interval.js";
import { measureName, signed } from "../gap-text.js";
import { measuresOf } from "../gaps.js";
import type { AdaptOptions } from "../options.js";
import { adviceOn } from "./advice.js";
import { type AllowedCause, AllowedCauses, readCause } from "./allowed-causes.js";
import { DEFAULT_ALPHA } from "./holm.js";

/** In standard deviations of the outcome. Many rows make any flaw significant, and the estimator's own too. */
const TOLERANCE = 0.05;
/** From each side. They measure a gap to a third of the tolerance. */
const MOST_ROWS = 10_000;

interface Remaining {
  readonly group: string;
  readonly level?: string;
  /** How far the twins closed the gap, and what they left of it. */
  readonly closed: number;
  readonly left: number;
  /** What they left, in standard deviations. */
  readonly size: number;
}

/** The gaps that are left beyond chance and the tolerance, largest first. `looks` is the number of such searches. */
async function findRemaining(
  problem: WalkProblem,
  { people, column }: Twins,
  causes: readonly AllowedCause[],
  looks: number,
  signal: AbortSignal | undefined,
): Promise<Remaining[]> {
  const [observed, adapted] = [people.column, column].map((read) => read(problem.layout.outcome as string).values);
  const held = causes.map((cause) => readCause(cause, people.column, column));
  const measures = measuresOf(problem);
  const confidence = 1 - DEFAULT_ALPHA / (looks * measures.length * (problem.groups.length - 1));
  const found: Remaining[] = [];
  for (const [group, comparison] of compareBeyond(problem, people, adapted, held, MOST_ROWS)) {
    for (const { level, of } of measures) {
      await checkpoint(signal);
      const after = takeValues(adapted, comparison.pair.rows).map(of);
      const size = Math.abs(comparison.gapIn(after)) / standardDeviation(Array.from(after));
      const means = size > TOLERANCE && size < Number.POSITIVE_INFINITY && comparison.meansOf(after);
      if (!means) continue;
      const { value: left, interval } = differenceOf(means, confidence);
      if (interval[0] <= 0 && interval[1] >= 0) continue;
      // A twin may have a value where the person has none.
      const before = takeValues(observed, comparison.pair.rows).map((one, i) =>
        Number.isNaN(one) ? after[i] : of(one),
      );
      found.push({ group, level, closed: comparison.gapIn(before) - left, left, size });
    }
  }
  return found.sort((a, b) => b.size - a.size);
}

/** Warns of a gap that neither a confounder, a resolving variable nor a fair edge accounts for, and says whose fault it is. */
export async function remainingGapWarnings(
  problem: WalkProblem,
  twins: Twins,
  { graph, protectedAttribute, signal }: AdaptOptions,
): Promise<Warning[]> {
  const { layout, steps } = problem;
  const allowed = new AllowedCauses(graph, [protectedAttribute].flat(), steps);
  const step = steps.find(({ variable }) => variable === layout.outcome);
  if (!step || allowed.keepsOwnGroup(step)) return [];
  const inputs = allowed.of(step);
  const differing = allowed.differingInGroups(inputs);
  const unlinked = inputs.filter((cause) => !differing.includes(cause)).map(({ name }) => name);
  const given = (causes: readonly AllowedCause[]): Promise<Remaining[]> =>
    findRemaining(problem, twins, causes, unlinked.length > 0 ? 2 : 1, signal);
  const warn = (all: readonly Remaining[], write: (worst: Remaining, what: string) => string): Warning[] =>
    all.slice(0, 1).map((worst) => {
      const more = all.length > 1 ? `, the largest of ${all.length} such gaps` : "";
      const what = `in ${quote(step.variable)} (${measureName(worst.level)}) for ${quote(worst.group)}${more}`;
      return { code: "gap-remains", message: write(worst, what), column: step.variable };
    });
  const failures = await given(inputs);
  if (failures.length === 0) {
    return warn(
      unlinked.length > 0 ? await given(differing) : [],
      ({ left }, what) =>
        `A gap of ${signed(left)} remains ${what}. The graph says that the groups are alike in ${quoteList(unlinked)}, and among people who are, there is none. Check the graph against the data.`,
    );
  }
  // Where the outcome's twins are right for their own causes, the fault lies before it.
  const direct = allowed.inputsOf(step);
  const mediators = direct.filter(({ name, asAdapted }) => asAdapted && !inputs.some((one) => one.name === name));
  const isInherited = mediators.length > 0 && (await given(direct)).length === 0;
  const names = mediators.map(({ name }) => name);
  return warn(failures, ({ closed, left }, what) =>
    isInherited
      ? `A gap of ${signed(left)} remains ${what}. It comes from the twins in ${quoteList(names)}. ${adviceOn(graph, problem, names)}`
      : `The fit has failed: among comparable people there is a gap of ${signed(closed + left)} to close ${what}, but the twins move by ${signed(closed)}. Do not rely on them. Try another learner, or measure the gap without twins (fair gap).`,
  );
}
