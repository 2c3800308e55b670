import { normalTails } from "@fair/quantile/internal";
import type { Comparison, Pending } from "./comparison.js";
import { type Moments, varianceOf } from "./moments.js";
import type { DriftGap } from "./results.js";
import type { Cell } from "./tally.js";
import { FEWEST_FOR_MEANS } from "./two-samples.js";

/** The baseline's moments, and one group's. */
type Sides = readonly Moments[];

const gapOf = ([baseline, group]: Sides): number => baseline[1] - group[1];

/** Without a reference, the summary still has the outcome's gap, though no variances. */
function sidesInSummary({ summary }: Comparison, pair: number[], name: string, level?: string): Sides | undefined {
  const [baseline, group] = pair.map((index) => summary.groups[index]);
  const gap = summary.gaps.find((gap) => gap.group === group.label && gap.level === level);
  if (!gap || name !== summary.outcome || summary.weights !== undefined) return undefined;
  return [
    [baseline.rows, gap.after, 0],
    [group.rows, 0, 0],
  ];
}

function compareGap(comparison: Comparison, index: number, pair: number[], measure: number): Pending<DriftGap>[] {
  const { summary, variables, reference, seen, tolerance } = comparison;
  const { name, measures } = variables[index];
  const { level } = measures[measure];
  const sidesOf = (cells: readonly Cell[], key: "observed" | "twins"): Sides =>
    pair.map((group) => cells[group][key][measure]);
  const now = sidesOf(seen.cells[index], "twins");
  const then = reference
    ? sidesOf(reference.tally.cells[index], "twins")
    : sidesInSummary(comparison, pair, name, level);
  if (!then || then.some(([count]) => count === 0) || now.some(([count]) => count < FEWEST_FOR_MEANS)) return [];
  // A sample that misses a long tail understates both its mean and its variance, so the largest variance stands for all.
  const variance = Math.max(...[...now, ...then].map(varianceOf));
  const scarcity = [...now, ...then].reduce((sum, [count]) => sum + 1 / count, 0) * (reference?.rowsPerPerson ?? 1);
  const [before, after, training] = [sidesOf(seen.cells[index], "observed"), now, then].map(gapOf);
  const size = after === training ? 0 : Math.min(Number.MAX_VALUE, Math.abs(after - training) / Math.sqrt(variance));
  // Values near the largest number overflow a variance.
  if (Number.isNaN(size)) return [];
  const isWorse =
    Math.abs(after) > Math.abs(training) || -Math.sign(training) * after > tolerance * Math.sqrt(variance);
  const subject = { group: summary.groups[pair[1]].label, variable: name, ...(level !== undefined && { level }) };
  const pValue = normalTails(size / Math.sqrt(scarcity));
  return [{ ...subject, before, after, training, size, pValue, matters: isWorse && size >= tolerance }];
}

/** The gaps between twins now, beside those that the fit left. */
export function compareGaps(comparison: Comparison): Pending<DriftGap>[] {
  const { groups, baseline: label } = comparison.summary;
  const baseline = groups.findIndex((group) => group.label === label);
  return comparison.variables.flatMap(({ measures }, index) =>
    groups.flatMap((_, group) =>
      group === baseline ? [] : measures.flatMap((_, i) => compareGap(comparison, index, [baseline, group], i)),
    ),
  );
}
