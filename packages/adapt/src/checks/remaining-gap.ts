// How much of a gap is left among people who are alike in whatever the graph lets the groups differ by.
import type { Warning } from "@fair/core";
import { checkpoint, quote, quoteList } from "@fair/core/internal";
import { normalTails, takeValues } from "@fair/quantile/internal";
import type { People, Twins, WalkProblem } from "@fair/transport/internal";
import { measureName, signed } from "../gap-text.js";
import { gapsOf, measuresOf } from "../gaps.js";
import type { AdaptOptions } from "../options.js";
import { adviceOn } from "./advice.js";
import { AllowedCauses, readCause } from "./allowed-causes.js";
import { type Pairing, pairWithBaseline, shuffledRows, withoutGaps } from "./cohort.js";
import { contrastWeights, type Difference, differenceIn } from "./contrast.js";
import { correctByHolm, DEFAULT_ALPHA } from "./holm.js";
import { completeRows } from "./independence/conditioning.js";
import { takeSample, type Variable } from "./independence/sample.js";

/** In standard deviations of the outcome. Many rows make any flaw significant, and the regression's own too. */
const TOLERANCE = 0.05;
/** From each side. They measure a gap to a third of the tolerance. */
const MOST_ROWS = 10_000;

interface Remaining extends Difference {
  /** The standard deviation of what is compared. */
  readonly spread: number;
}

/** One entry for each measure of the outcome. It is undefined where the causes leave no comparable rows. */
export function gapsBeyond(
  problem: WalkProblem,
  { rows, isMember }: Pairing,
  { weights }: People,
  outcomes: Float64Array,
  causes: readonly Variable[],
): (Remaining | undefined)[] {
  const given = causes.flatMap((cause) => withoutGaps(cause, rows));
  const sample = takeSample(
    rows.map((_, i) => i),
    given,
    weights && takeValues(weights, rows),
    true,
  );
  const contrast = contrastWeights(sample, { kind: "binary", values: isMember });
  return measuresOf(problem).map((measure) => {
    if (!contrast) return undefined;
    const values = takeValues(outcomes, rows).map(measure.of);
    const average = (terms: Float64Array): number =>
      terms.reduce((sum, term, i) => sum + sample.weights[i] * term, 0) / rows.length;
    const mean = average(values);
    const { value, error } = differenceIn(sample, contrast, values);
    return { value: -value, error, spread: Math.sqrt(average(values.map((one) => (one - mean) ** 2))) };
  });
}

/** Warns of a gap that neither a confounder, a resolving variable nor a fair edge accounts for. */
export async function remainingGapWarnings(
  problem: WalkProblem,
  twins: Twins,
  options: AdaptOptions,
): Promise<Warning[]> {
  const { layout, steps, groups } = problem;
  const allowed = new AllowedCauses(options.graph, [options.protectedAttribute].flat(), steps);
  const step = steps.find(({ variable }) => variable === layout.outcome);
  if (!step || allowed.keepsOwnGroup(step)) return [];
  const { people } = twins;
  const outcome = twins.column(step.variable);
  const inputs = allowed.of(step);
  const differing = allowed.differingInGroups(inputs);
  const causes = differing.map((cause) => readCause(cause, people.column, twins.column));
  const rows = completeRows(shuffledRows(people, [outcome, ...causes]), [outcome]);
  const measured: (Remaining | undefined)[] = [];
  for (const pairing of pairWithBaseline(people, rows, { groups: groups.length, baseline: layout.target }, MOST_ROWS)) {
    await checkpoint(options.signal);
    measured.push(...gapsBeyond(problem, pairing, people, outcome.values, causes));
  }
  const tests = gapsOf(problem, twins).flatMap((gap, i) => {
    const found = measured[i];
    if (!found?.spread) return [];
    const left = causes.length > 0 ? found.value : gap.after;
    return [
      {
        ...gap,
        left,
        size: Math.abs(left) / found.spread,
        pValue: left === 0 ? 1 : normalTails(Math.abs(left) / found.error),
      },
    ];
  });
  const failed = correctByHolm(tests).filter(({ pValue, size }) => pValue < DEFAULT_ALPHA && size > TOLERANCE);
  if (failed.length === 0) return [];
  const { group, level, left } = failed.reduce((a, b) => (b.size > a.size ? b : a));
  const more = failed.length > 1 ? `, the largest of ${failed.length} such gaps` : "";
  const unlinked = inputs.filter((cause) => !differing.includes(cause));
  const advice =
    unlinked.length > 0
      ? `The graph says that the groups are alike in ${quoteList(unlinked.map(({ name }) => name))}. Check that against the data, and then try another learner.`
      : adviceOn(options.graph, problem, [step.variable]);
  const message = `A gap of ${signed(left)} in ${quote(step.variable)} (${measureName(level)}) remains for ${quote(group)} that the graph does not allow${more}. ${advice}`;
  return [{ code: "gap-remains", message, column: step.variable }];
}
