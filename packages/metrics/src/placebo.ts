// What the counterfactual metrics come to when the groups are dealt again, so that nothing truly differs.
import { CHANGES, measureChanges } from "./counterfactual-metrics.js";
import type { Outputs } from "./inputs/decisions.js";
import type { Stratum } from "./inputs/groups.js";
import type { Study } from "./inputs/study.js";
import { mean } from "./intervals.js";
import type { CounterfactualChange, CounterfactualComparison, CounterfactualMetrics, Members } from "./results.js";

/** The size of one metric, without its sign, under groups that were dealt again. Null where no placebo defines it. */
export interface Floor {
  /** The mean over the placebos. */
  readonly value: number | null;
  /** The largest among them. */
  readonly most: number | null;
}

/** The floor of each counterfactual metric, for a group with the size and the causes of this one. */
export type GroupFloor = Members & Readonly<Record<Exclude<keyof CounterfactualChange, keyof Members>, Floor>>;

/** The floors among everyone, or within one stratum. */
export interface PlaceboComparison {
  /** Everyone together. In a stratum, it has the stratum's label. */
  readonly overall: GroupFloor;
  /** Each group that occurs. */
  readonly groups: readonly GroupFloor[];
}

/** How much of the counterfactual metrics the noise of the twins explains. */
export interface PlaceboFloor extends PlaceboComparison {
  /** The number of placebos. */
  readonly count: number;
  /** The same in each stratum of `within`. */
  readonly within: readonly PlaceboComparison[];
}

/**
 * One placebo's metrics, from `before` to `after`. `own` and `dealt` give each row's group in the data and in the placebo.
 * In each stratum, a group's stand-ins are the rows that were dealt what its own members have.
 */
export function measurePlacebo(
  study: Study,
  { own, dealt }: Record<"own" | "dealt", ArrayLike<unknown>>,
  before: Outputs,
  after: Outputs,
): CounterfactualMetrics {
  const dealAll = ({ everyone, groups }: Stratum): Stratum => ({
    everyone,
    groups: groups.map(({ label, rows }) => {
      const held = new Set(Array.from(rows, (row) => own[row]));
      return { label, rows: everyone.rows.filter((row) => held.has(dealt[row])) };
    }),
  });
  const world = { ...before, decisions: before.scores.map(study.decide), strata: study.strata.map(dealAll) };
  const settings = { ...study.settings, replicates: 0 };
  return measureChanges({ ...study, ...dealAll(study), ...world, settings }, after, {});
}

function groupFloor(placebos: readonly CounterfactualChange[]): GroupFloor {
  const floors = CHANGES.map((name) => {
    const sizes = placebos.flatMap(({ [name]: { value } }) => (value === null ? [] : Math.abs(value)));
    return [name, sizes.length > 0 ? { value: mean(sizes), most: Math.max(...sizes) } : { value: null, most: null }];
  });
  return { label: placebos[0].label, rows: placebos[0].rows, ...Object.fromEntries(floors) };
}

function comparison(placebos: readonly CounterfactualComparison[]): PlaceboComparison {
  return {
    overall: groupFloor(placebos.map(({ overall }) => overall)),
    groups: placebos[0].groups.map((_, k) => groupFloor(placebos.map(({ groups }) => groups[k]))),
  };
}

export function placeboFloor(placebos: readonly CounterfactualMetrics[]): PlaceboFloor {
  const within = placebos[0].within.map((_, k) => comparison(placebos.map(({ within }) => within[k])));
  return { count: placebos.length, ...comparison(placebos), within };
}
