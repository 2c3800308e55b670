// What the counterfactual metrics come to when the groups are dealt at random, so that nothing truly differs.
import { CHANGES, measureChanges } from "./counterfactual-metrics.js";
import type { Group, Stratum } from "./inputs/groups.js";
import type { Study } from "./inputs/study.js";
import { mean } from "./intervals.js";
import type { CounterfactualChange, CounterfactualComparison, CounterfactualMetrics, Members } from "./results.js";

/** The size of one metric, without its sign, under random groups. Null where no placebo defines it. */
export interface Floor {
  /** The mean over the placebos. */
  readonly value: number | null;
  /** The largest among them. */
  readonly most: number | null;
}

/** The floor of each counterfactual metric, for a random group of the same size as this one. */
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

/** One placebo's metrics. `standIns` names, for each row, the row that takes its place in its group and stratum. */
export function measureStandIns(study: Study, standIns: Int32Array, twinScores: Float64Array): CounterfactualMetrics {
  const deal = ({ label, rows }: Group): Group => ({ label, rows: rows.map((row) => standIns[row]) });
  const dealAll = ({ everyone, groups }: Stratum): Stratum => ({ everyone: deal(everyone), groups: groups.map(deal) });
  const settings = { ...study.settings, replicates: 0 };
  return measureChanges({ ...study, ...dealAll(study), strata: study.strata.map(dealAll), settings }, twinScores, {});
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
