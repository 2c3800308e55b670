import { normalQuantile } from "@fair/quantile/internal";

/** A figure, and how sure it is. */
export interface Estimate {
  /** The best estimate. */
  readonly value: number;
  /** Its confidence interval. */
  readonly interval: readonly [number, number];
}

/** One side's weighted mean. */
export interface Mean {
  readonly value: number;
  readonly variance: number;
  /** Kish's effective number of independent people. */
  readonly people: number;
  /** The degrees of freedom of the variance. */
  readonly freedom: number;
}

/** The baseline's mean, for people like the group's, and the group's. */
export interface Means {
  readonly baseline: Mean;
  readonly group: Mean;
  /** Whether the outcome is 0 or 1. */
  readonly isShare: boolean;
}

const STEPS = 4000;

/** The t that |T| stays below with the given chance. With T = √ν tan θ, the density of θ is proportional to cos^(ν − 1). */
export function studentReach(level: number, freedom: number): number {
  const nu = Math.max(1, freedom);
  const step = Math.min(Math.PI / 2, 10 / Math.sqrt(nu)) / STEPS;
  const masses = new Float64Array(STEPS).map((_, k) => Math.cos((k + 0.5) * step) ** (nu - 1));
  let left = level * masses.reduce((total, mass) => total + mass);
  let k = 0;
  while (k < STEPS - 1 && left > masses[k]) left -= masses[k++];
  return Math.sqrt(nu) * Math.tan((k + left / masses[k]) * step);
}

/** Wilson's limits for a share, which stay apart where everyone had the same answer. */
function shareMargins({ value, variance, people }: Mean, level: number): [number, number] {
  const z = normalQuantile((1 + level) / 2);
  const added = (z * z) / people;
  const shift = (added * (0.5 - Math.max(0, Math.min(1, value)))) / (1 + added);
  const half = Math.sqrt(z * z * variance + (added * added) / 4) / (1 + added);
  return [Math.max(0, half - shift), Math.max(0, half + shift)];
}

/** How far each side's mean may lie below and above its estimate. Amounts share Welch's degrees of freedom. */
function marginsOf({ baseline, group, isShare }: Means, level: number): [number, number][] {
  const sides = [baseline, group];
  if (isShare) return sides.map((side) => shareMargins(side, level));
  const whole = baseline.variance + group.variance;
  const freedom = 1 / sides.reduce((total, side) => total + (side.variance / whole) ** 2 / side.freedom, 0);
  const reach = whole > 0 ? studentReach(level, freedom) : 0;
  return sides.map(({ variance }) => [reach * Math.sqrt(variance), reach * Math.sqrt(variance)]);
}

/** The baseline minus the group. The sides' margins add in squares (Newcombe 1998). */
export function differenceOf(means: Means, level: number): Estimate {
  const [baseline, group] = marginsOf(means, level);
  const value = means.baseline.value - means.group.value;
  return { value, interval: [value - Math.hypot(baseline[0], group[1]), value + Math.hypot(baseline[1], group[0])] };
}

/** The same in percent of the baseline's mean, after Fieller, so that both intervals hold 0 or neither does. */
export function percentOf(means: Means, level: number): Estimate | null {
  const [baseline, group] = marginsOf(means, level);
  const [b, g] = [means.baseline.value, means.group.value];
  if (!(b > Math.max(...baseline))) return null;
  // The ratios r at which g − r b is just within its margin of 0.
  const limit = (sign: number, ofBaseline: number, ofGroup: number): number => {
    const square = b * b - ofBaseline * ofBaseline;
    return (g * b + sign * Math.sqrt((g * ofBaseline) ** 2 + square * ofGroup * ofGroup)) / square;
  };
  const percent = (ratio: number): number => 100 * (1 - ratio);
  return {
    value: percent(g / b),
    interval: [percent(limit(1, baseline[0], group[1])), percent(limit(-1, baseline[1], group[0]))],
  };
}
