// Comparisons between groups. A group whose rate is undefined makes the comparison undefined: it is never skipped.
import { quote } from "@fair/core/internal";
import { RATES } from "../confusion.js";
import { type Measured, type Recorder, ratio, type Size } from "../estimates.js";
import type { Disparities, Estimate, GroupGap, GroupRatio } from "../results.js";
import { type Performance, sumOfSizes } from "./performance.js";

export type Labeled = Performance & { readonly label: string };
type Compared = Exclude<keyof GroupGap | keyof GroupRatio, "group"> | "calibrationError";

const range = (parts: readonly number[]): number => Math.max(...parts) - Math.min(...parts);

/** Each group's numbers for a metric, or why some group has none. */
function collect(groups: readonly Labeled[], metric: Compared): number[] | string {
  if (groups.length === 0) return "No group is large enough.";
  const lacking = groups.filter((group) => typeof group[metric] === "string");
  if (lacking.length === groups.length) return lacking[0][metric] as string;
  if (lacking.length > 0) return `Undefined in the group ${quote(lacking[0].label)}. ${lacking[0][metric]}`;
  return groups.flatMap(({ [metric]: value }) => (typeof value === "object" ? value.parts : (value as number)));
}

function sizeOf(parts: number[] | string, norm: Size["norm"]): Size | string {
  return typeof parts === "string" ? parts : { parts, norm };
}

/** The largest norm among `count` equal runs of the parts. */
function largestOf(count: number, norm: Size["norm"]): Size["norm"] {
  return (parts) => {
    const length = parts.length / count;
    return Math.max(...Array.from({ length: count }, (_, k) => norm(parts.slice(k * length, (k + 1) * length))));
  };
}

function lowestOverHighest(rates: number[] | string): Size | string {
  if (typeof rates === "string") return rates;
  if (Math.max(...rates) === 0) return "No group has a positive decision.";
  // The value is divided out directly, so that a ratio of exactly four fifths is not rounded to just below it.
  const value = Math.min(...rates) / Math.max(...rates);
  return { parts: rates.map(Math.log), norm: range, scale: { value, at: (size) => Math.exp(-size) } };
}

/** The largest share of one group that would need another decision, to match some other group. */
function classDistance(groups: readonly Labeled[]): Size {
  const count = groups[0].shares?.length as number;
  const norm = (parts: readonly number[]): number => {
    let most = 0;
    for (let a = 0; a < parts.length; a += count) {
      for (let b = 0; b < a; b += count) {
        let sum = 0;
        for (let k = 0; k < count; k++) sum += Math.abs(parts[a + k] - parts[b + k]);
        most = Math.max(most, sum / 2);
      }
    }
    return most;
  };
  const parts = groups.flatMap(({ shares = [] }) => shares);
  return { parts, norm, scale: { value: norm(parts), at: (size) => Math.min(1, size) } };
}

export function measureDisparities(groups: readonly Labeled[], record: Recorder): Disparities {
  const selected = collect(groups, "selectionRate");
  const [hits, falseAlarms] = [collect(groups, "truePositiveRate"), collect(groups, "falsePositiveRate")];
  const odds =
    typeof hits === "string" ? hits : typeof falseAlarms === "string" ? falseAlarms : [...hits, ...falseAlarms];
  // One group would otherwise look perfectly fair.
  const between = (size: Size | string): Estimate =>
    record(groups.length === 1 ? "There is only one group to compare." : size);
  return {
    totalVariation: between(groups[0]?.shares ? classDistance(groups) : sizeOf(collect(groups, "meanScore"), range)),
    demographicParityDifference: between(sizeOf(selected, range)),
    demographicParityRatio: between(lowestOverHighest(selected)),
    equalOpportunity: between(sizeOf(hits, range)),
    equalizedOdds: between(sizeOf(odds, largestOf(2, range))),
    calibration: record(sizeOf(collect(groups, "calibrationError"), largestOf(groups.length, sumOfSizes))),
  };
}

export function measureGap(baseline: Labeled, group: Labeled, record: Recorder): GroupGap {
  const gap = (metric: Compared): Measured => {
    const values = collect([baseline, group], metric);
    return typeof values === "string" ? values : values[0] - values[1];
  };
  return {
    group: group.label,
    meanScore: record(gap("meanScore")),
    meanOutcome: record(gap("meanOutcome")),
    selectionRate: record(gap("selectionRate")),
    truePositiveRate: record(gap("truePositiveRate")),
    falsePositiveRate: record(gap("falsePositiveRate")),
  };
}

export function measureRatios(baseline: Labeled, group: Labeled, record: Recorder): GroupRatio {
  const ratios = RATES.map((rate) => {
    const values = collect([baseline, group], rate);
    return [
      rate,
      record(typeof values === "string" ? values : ratio(values[1], values[0], "The baseline's rate is 0.")),
    ];
  });
  return { group: group.label, ...Object.fromEntries(ratios) };
}
