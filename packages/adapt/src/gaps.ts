import { cellNumber } from "@fair/core/internal";
import type { People, Twins, WalkProblem } from "@fair/transport/internal";

/** The baseline's mean outcome minus one group's: the total variation. */
export interface Gap {
  /** The group's label. */
  readonly group: string;
  /** The level whose share is compared, when the outcome is not compared by its mean. */
  readonly level?: string;
  /** The gap in the data as given. */
  readonly before: number;
  /** The gap once the group is adapted. */
  readonly after: number;
}

/** One number that an outcome is compared by. */
export interface Measure {
  readonly level?: string;
  readonly of: (value: number) => number;
}

/** How the outcome is compared: by its mean, by the share of its positive level, or by the share of each level. */
export function measuresOf({ training, layout, positive }: WalkProblem): Measure[] {
  const { kind, levels } = training.column(layout.outcome as string);
  if (!levels) return [{ of: (value) => value }];
  const share = (code: number): Measure => ({ level: levels[code], of: (value) => Number(value === code) });
  if (positive !== undefined) return [share(positive)];
  if (levels.join() === "false,true") return [share(1)];
  const numbers = levels.map(cellNumber);
  if (kind === "nominal" || numbers.some(Number.isNaN)) return levels.map((_, code) => share(code));
  return [{ of: (code) => numbers[code] }];
}

/** Each group's weighted mean of a measure, over the rows that have a value. */
function groupMeans(groups: number, { group, weights }: People, values: Float64Array, measure: Measure): Float64Array {
  const [means, totals] = [0, 1].map(() => new Float64Array(groups));
  for (let row = 0; row < group.length; row++) {
    const weight = weights?.[row] ?? 1;
    if (Number.isNaN(values[row]) || weight === 0) continue;
    totals[group[row]] += weight;
    means[group[row]] += (weight * (measure.of(values[row]) - means[group[row]])) / totals[group[row]];
  }
  return means.map((mean, index) => (totals[index] > 0 ? mean : Number.NaN));
}

/** The gaps among some of a problem's people, whose twins have the outcomes `adapted`. */
export function measureGaps(problem: WalkProblem, people: People, adapted: Float64Array): Gap[] {
  const { groups, layout } = problem;
  const outcome = people.column(layout.outcome as string);
  const measures = measuresOf(problem);
  const means = measures.map((measure) =>
    [outcome.values, adapted].map((values) => groupMeans(groups.length, people, values, measure)),
  );
  const sizes = groups.map(() => 0);
  const { values: all } = problem.training.column(layout.outcome as string);
  for (const [row, group] of problem.training.group.entries()) sizes[group] += Number(!Number.isNaN(all[row]));
  return groups.flatMap((group, index) => {
    // The gap of one person would tell their outcome.
    if (index === layout.target || sizes[index] < 2) return [];
    return measures.map(({ level }, i): Gap => {
      const [before, after] = means[i].map((mean) => mean[layout.target] - mean[index]);
      return { group, ...(level !== undefined && { level }), before, after };
    });
  });
}

/** The gaps among people and among their twins. There are none without an outcome. */
export function gapsOf(problem: WalkProblem, { people, column }: Twins): Gap[] {
  const { outcome } = problem.layout;
  return outcome === undefined ? [] : measureGaps(problem, people, column(outcome).values);
}
