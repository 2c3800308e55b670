// Weighted sums of products of columns, for a block of rows that fits in the cache.

function addLanes(at: usize, first: v128, second: v128): void {
  const both: v128 = f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3));
  v128.store(at, f64x2.add(v128.load(at), both));
}

/**
 * Adds to the lower triangle of `sums`, and to a little of the upper one. There are `size` columns, a multiple of 4,
 * which start `stride` numbers apart and have an even number of `rows`. `weighted` is room for one more.
 */
export function addProducts(
  sums: usize,
  columns: usize,
  size: usize,
  stride: usize,
  rows: usize,
  weights: usize,
  weighted: usize,
): void {
  const step: usize = 8 * stride;
  const end: usize = 8 * rows;
  for (let a: usize = 0; a < size; a++) {
    for (let at: usize = 0; at < end; at += 16) {
      v128.store(weighted + at, f64x2.mul(v128.load(weights + at), v128.load(columns + a * step + at)));
    }
    for (let b: usize = 0; b <= a; b += 4) {
      let first: v128 = f64x2.splat(0);
      let second: v128 = first;
      let third: v128 = first;
      let fourth: v128 = first;
      for (let at: usize = 0, other: usize = columns + b * step; at < end; at += 16, other += 16) {
        const own: v128 = v128.load(weighted + at);
        first = f64x2.add(first, f64x2.mul(own, v128.load(other)));
        second = f64x2.add(second, f64x2.mul(own, v128.load(other + step)));
        third = f64x2.add(third, f64x2.mul(own, v128.load(other + 2 * step)));
        fourth = f64x2.add(fourth, f64x2.mul(own, v128.load(other + 3 * step)));
      }
      addLanes(sums + 8 * (a * size + b), first, second);
      addLanes(sums + 8 * (a * size + b + 2), third, fourth);
    }
  }
}
