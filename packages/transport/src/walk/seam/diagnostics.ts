// What every kind of fit says about itself, so that adaptation, its bootstrap and transport warn of the same things.
import type { Warning } from "@fair/core";
import { plural, quoteList } from "@fair/core/internal";
import { noIdWarnings } from "../draws.js";
import type { Layout } from "../records/layout.js";
import { outsideRows } from "../records/moves.js";
import { movingRows, valuesOf } from "../records/records.js";
import type { MovedRows } from "./people.js";

/** A few rows always lie at the edge of a sample, so only this share of them is worth a warning. */
const NOTABLE_OUTSIDE_SHARE = 0.02;

export interface Diagnostics {
  /** The number of rows whose twins rest on extrapolation. */
  readonly outside: number;
  /** The same number, for each variable that was read or moved. */
  readonly outsideIn: ReadonlyMap<string, number>;
  /** For each variable that moves, the weighted share of moving training rows in which it changed. */
  readonly changed: ReadonlyMap<string, number>;
  readonly warnings: readonly Warning[];
}

const total = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

function changedShare(layout: Layout, { reading: { records }, moves }: MovedRows, name: string): number {
  const [values, twins] = [valuesOf(records, name), valuesOf(moves, name)];
  let [changed, all] = [0, 0];
  for (const row of movingRows(layout, records.group)) {
    const weight = records.weights?.[row] ?? 1;
    all += weight;
    if (!Object.is(values[row] + 0, twins[row] + 0)) changed += weight;
  }
  return changed / all;
}

function overlapWarnings(outsideIn: Diagnostics["outsideIn"], outside: number, moved: number): Warning[] {
  if (outside <= NOTABLE_OUTSIDE_SHARE * moved) return [];
  const worst = [...outsideIn].filter(([, count]) => count > 0).sort(([, a], [, b]) => b - a);
  const message = `Of ${plural(moved, "moved row")}, ${outside} lie outside what was seen in their own group or the one they move to, mostly in ${quoteList(worst.slice(0, 3).map(([name]) => name))}. Their twins rest on extrapolation.`;
  return [{ code: "poor-overlap", message }];
}

/** `sets` are the rows that were fitted on, training rows first. `drawn` names the variables that involve a draw. */
export function diagnose(
  layout: Layout,
  sets: readonly MovedRows[],
  { drawn, warnings }: { readonly drawn: readonly string[]; readonly warnings: readonly Warning[] },
): Diagnostics {
  const { values, outside: flagged } = sets[0].moves;
  const flagCount = (name: string): number =>
    total(sets.map(({ moves }) => moves.outside.get(name)?.reduce((sum, flag) => sum + flag, 0) ?? 0));
  const outsideIn = new Map(Array.from(flagged.keys(), (name) => [name, flagCount(name)]));
  const outside = total(sets.map(({ reading, moves }) => outsideRows(reading, moves).length));
  const moved = total(sets.map(({ reading }) => movingRows(layout, reading.records.group).length));
  return {
    outside,
    outsideIn,
    changed: new Map(Array.from(values.keys(), (name) => [name, changedShare(layout, sets[0], name)])),
    warnings: [...warnings, ...overlapWarnings(outsideIn, outside, moved), ...noIdWarnings(layout, drawn)],
  };
}
