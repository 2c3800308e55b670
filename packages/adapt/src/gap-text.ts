/** Numbers that are read together take the largest of them as `size`, and so have the same decimals. */
export function signed(value: number, size: number = Math.abs(value)): string {
  if (!Number.isFinite(value)) return "undefined";
  const decimals = size >= 1000 ? 0 : 3;
  const digits =
    size > 0 && size < 5e-4
      ? Math.abs(value).toExponential(1)
      : Math.abs(value).toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return `${value < 0 && /[1-9]/.test(digits) ? "-" : "+"}${digits}`;
}

export function sizeOf(values: readonly number[]): number {
  return values.reduce((size, value) => (Number.isFinite(value) ? Math.max(size, Math.abs(value)) : size), 0);
}

export function bracketed([low, high]: readonly [number, number], size: number): string {
  return `[${signed(low, size)}, ${signed(high, size)}]`;
}

interface Compared {
  readonly group: string;
  readonly level?: string;
}

/** Of an outcome with two levels, the gaps in the second's share: the first's mirror them. */
export function withoutMirrored<Gap extends Pick<Compared, "level">>(gaps: readonly Gap[]): readonly Gap[] {
  const levels = [...new Set(gaps.map(({ level }) => level))];
  return levels.length === 2 ? gaps.filter(({ level }) => level === levels[1]) : gaps;
}

/** The sentence that opens a summary, on the first of `count` gaps by size. */
export function gapSentence(
  { outcome, baseline }: { readonly outcome?: string; readonly baseline: string },
  { group, level }: Compared,
  [before, after]: readonly string[],
  count: number,
): string {
  const what = level === undefined ? `mean ${outcome}` : `the share with ${outcome} = ${level}`;
  const which = count > 1 ? `the largest of ${count} gaps, in` : "the gap in";
  return `Adapting takes ${which} ${what} (${baseline} minus ${group})${count > 1 ? "," : ""} from ${before} to ${after}.`;
}

/** What a gap compares. */
export function measureName(level: string | undefined): string {
  return level === undefined ? "mean" : `share of ${level}`;
}
