// Whether two sets of counts over the same bins come from one distribution.
import { normalTails } from "@fair/quantile/internal";
import { totalOf } from "./tally.js";

/** With fewer rows on a side, a mean is not yet normal enough for the small p-values that are asked of it. */
export const FEWEST_FOR_MEANS = 30;

/** The share that changed most, among those compared. */
export interface Shift {
  /** Its bin; for ordered bins, the last of those that it adds up. */
  readonly bin: number;
  readonly training: number;
  readonly now: number;
  /** Cohen's h, which gives a change in a small share its due. */
  readonly size: number;
  /** Of the whole comparison. */
  readonly pValue: number;
}

/** The likelihood-ratio test of two shares. Unlike Pearson's, it does not overrate one row in a rare bin. */
function testShares(p: number, m: number, q: number, n: number): number {
  const pooled = (p * m + q * n) / (m + n);
  const term = (share: number, expected: number): number =>
    share > 0 && expected > 0 ? share * Math.log(share / expected) : 0;
  const divergence = (share: number): number => term(share, pooled) + term(1 - share, 1 - pooled);
  return normalTails(Math.sqrt(Math.max(0, 2 * (m * divergence(p) + n * divergence(q)))));
}

/** Wilcoxon's test, which finds a small shift of all values sooner than any one share does. */
function testLocation(first: readonly number[], second: readonly number[], rowsPerPerson: number): number {
  const [m, n] = [first, second].map(totalOf);
  const pooled = first.map((count, bin) => (count + second[bin]) / (m + n));
  // Scores that are mostly one value are too skewed for the normal approximation.
  if (Math.min(m, n) < FEWEST_FOR_MEANS * rowsPerPerson || pooled.some((share) => share > 0.5)) return 1;
  let [below, difference, variance] = [0, 0, 0];
  for (const [bin, share] of pooled.entries()) {
    const score = below + share / 2 - 0.5;
    difference += score * (first[bin] / m - second[bin] / n);
    variance += share * score * score;
    below += share;
  }
  return normalTails(Math.abs(difference) / Math.sqrt(variance * rowsPerPerson * (1 / m + 1 / n)));
}

function sharesOf(counts: readonly number[], isOrdered: boolean): number[] {
  const total = totalOf(counts);
  let sum = 0;
  const shares = counts.map((count) => {
    sum = isOrdered ? sum + count : count;
    return sum / total;
  });
  return isOrdered ? shares.slice(0, -1) : shares;
}

/** Undefined when there is nothing to compare. */
export function compareCounts(
  training: readonly number[],
  now: readonly number[],
  { isOrdered, rowsPerPerson, tolerance }: { isOrdered: boolean; rowsPerPerson: number; tolerance: number },
): Shift | undefined {
  const [m, n] = [training, now].map((counts) => totalOf(counts) / rowsPerPerson);
  if (m === 0 || n === 0 || training.length < 2) return undefined;
  const [before, after] = [training, now].map((counts) => sharesOf(counts, isOrdered));
  const angle = (share: number): number => 2 * Math.asin(Math.sqrt(share));
  const shifts = before.map((p, bin): Shift => {
    const q = after[bin];
    return { bin, training: p, now: q, size: Math.abs(angle(p) - angle(q)), pValue: testShares(p, m, q, n) };
  });
  // Or a trifling change in a common bin would lend its significance to a chance one in a rare bin.
  const large = shifts.filter(({ size }) => size >= tolerance);
  const surest = (large.length > 0 ? large : shifts).reduce((a, b) =>
    b.pValue < a.pValue || (b.pValue === a.pValue && b.size > a.size) ? b : a,
  );
  const anyShare = surest.pValue * shifts.length;
  const pValue = isOrdered ? 2 * Math.min(anyShare, testLocation(training, now, rowsPerPerson)) : anyShare;
  return { ...surest, pValue: Math.min(1, pValue) };
}
