/** A double has no more digits than this that arithmetic keeps. */
const MOST_DIGITS = 15;

/** The number with the fewest digits from `low` to `high`. It goes through text, which every engine reads alike. */
export function roundestBetween(low: number, high: number): number {
  if (low <= 0 && high >= 0) return 0;
  const magnitude = Number(Math.max(-low, high).toExponential().split("e")[1]);
  for (let power = magnitude; power > magnitude - MOST_DIGITS; power--) {
    const units = Math.ceil(low / Number(`1e${power}`));
    const found = [units - 1, units].map((whole) => Number(`${whole}e${power}`)).find((value) => value >= low);
    if (found !== undefined && found <= high) return found;
  }
  return low;
}
