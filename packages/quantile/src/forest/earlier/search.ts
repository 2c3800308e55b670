export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** Counts, ages and level codes lie below this, and repeat so much that each is worth working out only once. */
export const SMALL_WHOLES = 128;

export function isSmallWhole(value: number): boolean {
  return (value & (SMALL_WHOLES - 1)) === value;
}
