// Says where a simpler method beats twins, and whether the test rows are enough to tell.
import type { Estimate } from "@fair/metrics";
import type { Alternative } from "./results.js";

const MEASURES: Record<keyof Alternative["lead"], string> = {
  accuracy: "accuracy",
  parity: "parity",
  errorRates: "equal error rates",
  flipped: "flips",
};

/** Half of the last digit that is shown. */
const LEAST_SHOWN = 0.0005;

const isAhead = ({ interval }: Estimate): boolean => interval !== undefined && interval[0] > 0;
const isBehind = ({ interval }: Estimate): boolean => interval !== undefined && interval[1] < 0;
const listed = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

function describeOne({ label, lead }: Alternative, chosen: string): string {
  const on = (holds: (value: number) => boolean): string[] =>
    (Object.keys(MEASURES) as (keyof typeof MEASURES)[]).flatMap((name) => {
      const { value } = lead[name];
      if (value === null || !holds(value)) return [];
      const noise = isAhead(lead[name]) || isBehind(lead[name]) ? "" : ", within noise";
      return `${MEASURES[name]} (${(100 * Math.abs(value)).toFixed(1)} points${noise})`;
    });
  const [better, worse] = [on((value) => value >= LEAST_SHOWN), on((value) => value <= -LEAST_SHOWN)];
  const parts = [better.length > 0 && `better on ${listed(better)}`, worse.length > 0 && `worse on ${listed(worse)}`];
  return `"${label}" against "${chosen}": ${parts.filter(Boolean).join("; ") || "the same"}.`;
}

/** A method wins if it is ahead on accuracy or parity, and behind on neither. */
function verdictOf(simpler: readonly Alternative[], chosen: string): string {
  const where = (holds: (leads: Estimate[]) => boolean): string =>
    listed(simpler.filter(({ lead }) => holds([lead.accuracy, lead.parity])).map(({ label }) => `"${label}"`));
  const wins = (leads: Estimate[]): boolean =>
    leads.every(({ value }) => Number(value) > -LEAST_SHOWN) && leads.some(({ value }) => Number(value) >= LEAST_SHOWN);
  const [clear, narrow, near] = [
    where((leads) => wins(leads) && leads.some(isAhead)),
    where(wins),
    where((leads) => !leads.some(isBehind)),
  ];
  const rival = `"${chosen}" on accuracy and parity`;
  if (clear) return `A simpler method wins against ${rival}: ${clear}.`;
  if (narrow) return `A simpler method wins against ${rival}, though within noise: ${narrow}.`;
  if (near) return `A simpler method may do as well as ${rival}, for all that these test rows show: ${near}.`;
  return `No simpler method does as well as ${rival}.`;
}

export function describeComparison(simpler: readonly Alternative[], chosen: string): string[] {
  return [verdictOf(simpler, chosen), ...simpler.map((alternative) => describeOne(alternative, chosen))];
}
