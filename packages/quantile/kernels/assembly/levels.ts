// Lines a parent's levels up by their mean score, so that a tree can split them like a number.
import { List } from "./list";

/** A level's mean score is shrunk as if this many ordinary rows had joined it. */
const LEVEL_PRIOR: f32 = 5;
/** Levels are put at this many positions. */
export const MOST_POSITIONS: i32 = 64;

/** `sums` has each level's weight and three weighted scores, and is left empty. Code 0 stays at the mean. */
export function placeLevels(places: List<u8>, sums: List<f32>, size: i32, score: i32): void {
  let mass: f64 = 0;
  let total: f64 = 0;
  for (let code: i32 = 0; code < size; code++) {
    mass += sums[4 * code];
    total += sums[4 * code + 1 + score];
  }
  const mean: f32 = mass > 0 ? f32(total / mass) : 0;
  let low: f32 = 0;
  let high: f32 = 0;
  sums[0] = 0;
  for (let at: i32 = 4; at < 4 * size; at += 4) {
    sums[at] = (sums[at + 1 + score] - mean * sums[at]) / (sums[at] + LEVEL_PRIOR);
    low = min(low, sums[at]);
    high = max(high, sums[at]);
  }
  for (let code: i32 = 0; code < size; code++) {
    places[code] = high > low ? u8(nearest(f32(MOST_POSITIONS - 1) * ((sums[4 * code] - low) / (high - low)))) : 0;
    v128.store(sums.address(4 * code), f32x4.splat(0));
  }
}
