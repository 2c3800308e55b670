import { formatPercent } from "../drawing/numbers.js";
import type { Sample } from "./sample.js";

/** One variable in the baseline, and in another group before and after adaptation. */
export type Trio = readonly [baseline: Sample, before: Sample, after: Sample];

export function missingNote([baseline, before, after]: Trio): string {
  if (baseline.missing === 0 && before.missing === 0) return "";
  return ` Missing: ${formatPercent(before.missing)} → ${formatPercent(after.missing)} (baseline ${formatPercent(baseline.missing)}).`;
}
