import { formatPercent } from "../drawing/numbers.js";
import type { Sample } from "./sample.js";

/** One variable in the baseline, and in another group before and after adaptation. */
export type Trio<Item = Sample> = readonly [baseline: Item, before: Item, after: Item];

export function mapTrio<Item, Result>(trio: Trio<Item>, change: (item: Item) => Result): Trio<Result> {
  return [change(trio[0]), change(trio[1]), change(trio[2])];
}

export function missingNote([baseline, before]: Trio): string {
  if (baseline.missing === 0 && before.missing === 0) return "";
  return ` Missing: ${formatPercent(before.missing)} (baseline ${formatPercent(baseline.missing)}).`;
}
