// The table's figures, from the twins of each scenario.
import { measuresOf } from "../gaps.js";
import { averageOver, shiftMeasurer, valuesIn } from "./compare-twins.js";
import type { Decisions } from "./decisions.js";
import type { Scenario, ScenarioDecisions, ScenarioGap, ScenarioGroup } from "./results.js";
import type { Assumed, Trial, Walked } from "./trials.js";

export interface Figures {
  readonly scenarios: Scenario[];
  /** The standard error of a gap's change from the assumed one, and that of the gain in decisions. */
  readonly errors: ReadonlyMap<ScenarioGap | ScenarioDecisions, number>;
  /** Each group's share of those who move. */
  readonly shares: ReadonlyMap<string, number>;
  readonly steady?: number;
}

export function measureFigures(
  { problem, options }: Assumed,
  trials: readonly Trial[],
  decisions?: Decisions,
): Figures {
  const { training: people, layout } = problem;
  const walks = trials.flatMap(({ walked }) => walked ?? []);
  const [assumed] = walks;
  const moving = people.group
    .map((_, row) => row)
    .filter((row) => layout.shares || people.group[row] !== layout.target);
  const everMoves = (name: string): boolean => {
    const observed = people.column(name);
    return walks.some((walked) => {
      const values = valuesIn(walked, observed);
      return moving.some((row) => walked.places[row] >= 0 && !Object.is(values[row], observed.values[row]));
    });
  };
  const measurers = options.graph
    .topologicalOrder()
    .filter((name) => ![options.protectedAttribute].flat().includes(name) && everMoves(name))
    .map((name) => shiftMeasurer(assumed, name));
  const all = layout.outcome === undefined ? [] : measuresOf(problem);
  const measures = all.length === 2 ? all.slice(1) : all;
  const errors = new Map<ScenarioGap | ScenarioDecisions, number>();

  const gapsIn = (walked: Walked, group: string, rows: Int32Array): ScenarioGap[] =>
    measures.flatMap(({ level, of }) => {
      const found = walked.gaps.find((gap) => gap.group === group && gap.level === level);
      if (!found) return [];
      const parts = Object.fromEntries(found.parts.map(({ kind, value }) => [kind, value]));
      const gap = {
        ...(level !== undefined && { level }),
        removed: found.before - found.after,
        after: found.after,
        parts,
      };
      const [before, after] = [assumed, walked].map((one) => valuesIn(one, people.column(layout.outcome as string)));
      errors.set(gap, averageOver(people, rows, (row) => of(after[row]) - of(before[row])).error);
      return [gap];
    });

  const decisionsIn = ({ own, ofTwins }: Decisions, walked: Walked, rows: Int32Array): ScenarioDecisions => {
    const [before, after] = [assumed, walked].map((one) => ofTwins.get(one) as Float64Array);
    const differing = (other: Float64Array): number =>
      averageOver(people, rows, (row) => Math.abs(after[row] - other[row])).mean;
    const gain = averageOver(people, rows, (row) => after[row] - own[row]);
    const found = { gain: gain.mean, flipped: differing(own), changed: differing(before) };
    errors.set(found, gain.error);
    return found;
  };

  const members = problem.groups
    .map((group, index) => ({ group, rows: moving.filter((row) => people.group[row] === index), index }))
    .filter(({ rows }) => rows.length > 0);
  const groupsIn = (walked: Walked): ScenarioGroup[] =>
    members.map(({ group, rows: everyone }) => {
      const rows = everyone.filter((row) => walked.places[row] >= 0);
      const variables = measurers.map((measure) => measure(walked, rows));
      const shift = Math.hypot(...variables.map((one) => one.shift)) / Math.sqrt(variables.length || 1);
      const decided = decisions && { decisions: decisionsIn(decisions, walked, rows) };
      return { group, gaps: gapsIn(walked, group, rows), shift, variables, ...decided };
    });
  const shareOf = (holds: (row: number) => boolean): number => averageOver(people, moving, (row) => +holds(row)).mean;
  const decisionOf = (walked: Walked, row: number): number | undefined => decisions?.ofTwins.get(walked)?.[row];
  return {
    scenarios: trials.map(({ label, walked }) => ({ ...label, groups: walked ? groupsIn(walked) : [] })),
    errors,
    shares: new Map(members.map(({ group, index }) => [group, shareOf((row) => people.group[row] === index)])),
    steady:
      decisions &&
      shareOf((row) => walks.every((one) => one.places[row] < 0 || decisionOf(one, row) === decisionOf(assumed, row))),
  };
}
