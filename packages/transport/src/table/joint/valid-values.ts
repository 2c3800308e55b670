// A joint map averages, and an average need not be a value that the column can take.
import type { Column } from "@fair/core";
import { mergeDuplicates } from "../../discrete/distinct-points.js";
import { measureSupport, type Support } from "../../walk/mechanism/support.js";

const LEAST_SPIKE_SHARE = 0.01;
/** A spike is this many times as common as any of the `NEIGHBORS` values on each side of it. */
const LEAST_SPIKE_RATIO = 4;
const NEIGHBORS = 5;

/** The values of a continuous column that stand out, such as zero income; not the ties that rounding leaves. */
export function findSpikes(column: Column): number[] {
  if (column.kind !== "continuous") return [];
  const { columns, weights: counts } = mergeDuplicates({ columns: [column], weights: column.values.map(() => 1) });
  const isSpike = (count: number, i: number): boolean =>
    count >= Math.max(LEAST_SPIKE_RATIO, LEAST_SPIKE_SHARE * column.values.length) &&
    counts.every((other, j) => j === i || Math.abs(j - i) > NEIGHBORS || count >= LEAST_SPIKE_RATIO * other);
  return Array.from(columns[0].values.filter((_, i) => isSpike(counts[i], i)));
}

/** The least and greatest values of a column in both groups, and those of the two that are tied, like a top grade. */
export interface Ends {
  readonly min: number;
  readonly max: number;
  readonly tied: readonly number[];
}

export function measureEnds(source: Column, target: Column): Ends {
  const { min, max, atoms } = measureSupport(source, Float64Array.from([...source.values, ...target.values]));
  return { min, max, tied: Array.from(atoms.filter((atom) => atom === min || atom === max)) };
}

/** A numeric column's sign, wholeness and bounds as the walk keeps them, without its rounding to every tied value. */
export function supportOf({ kind }: Column, { min, max, tied }: Ends): Support {
  const atoms = Float64Array.from(tied);
  return { min, max, isWhole: kind === "integer", isClosed: false, atoms, cellLow: atoms, cellHigh: atoms };
}

/** Whether a column's twins must be drawn from the target's own values, at least some of the time. */
export function needsDraw({ kind }: Pick<Column, "kind">, spikes: readonly number[]): boolean {
  return kind !== "continuous" || spikes.length > 0;
}
