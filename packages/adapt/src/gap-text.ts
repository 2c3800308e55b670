export function signed(value: number): string {
  if (!Number.isFinite(value)) return "undefined";
  const size = Math.abs(value);
  const digits = size >= 1000 ? size.toFixed(0) : size >= 5e-4 || size === 0 ? size.toFixed(3) : size.toExponential(1);
  return `${value < 0 ? "-" : "+"}${digits}`;
}

export function bracketed([low, high]: readonly [number, number]): string {
  return `[${signed(low)}, ${signed(high)}]`;
}

/** What a gap compares. */
export function measureName(level: string | undefined): string {
  return level === undefined ? "mean" : `share of ${level}`;
}
