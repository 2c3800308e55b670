// One step down a tree, for growing it and for answering.
import { List } from "./list";

/**
 * Puts the rows from `from` to `to` whose position is at most `threshold` first, and returns where the others start. Rows'
 * codes are `stride` apart. A code is its position, unless `places` lists them.
 */
export function split<Code>(
  rows: List<i32>,
  from: i32,
  to: i32,
  codes: List<Code>,
  stride: i32,
  places: usize,
  threshold: i32,
  spare: usize,
): i32 {
  let left: usize = rows.address(from);
  let right: usize = spare;
  for (let next: usize = left, last: usize = rows.address(to); next < last; next += 4) {
    const row: i32 = load<i32>(next);
    const code: i32 = i32(codes[row * stride]);
    // Writing to both sides avoids a branch that cannot be predicted.
    const step: usize = 4 * usize((places ? i32(load<u8>(places + usize(code))) : code) > threshold);
    store<i32>(left, row);
    store<i32>(right, row);
    left += 4 - step;
    right += step;
  }
  for (let next: usize = spare; next < right; next += 4) store<i32>(left + next - spare, load<i32>(next));
  return to - i32((right - spare) / 4);
}
