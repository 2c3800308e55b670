// Chooses the questions of one oblivious tree. Bin 0 of a parent has the rows that answer no to all its questions.

/** A row, or a cell of a histogram, holds a weight and a weighted residual. */
const PAIR: usize = 16;
/** Cells from one node's histogram to the next: 64 bins, and a few more so that they do not share cache lines. */
const HISTOGRAM: usize = 68;
/** This many parents are summed in one pass over the rows, so that their histograms stay in the cache. */
const GROUP: i32 = 4;

let bestExplained: f64 = 0;
let bestParent: i32 = 0;
let bestQuestion: i32 = 0;

/** Tries each question about one parent in all `nodes` at once, and leaves its histograms empty again. */
function scan(parent: i32, sums: usize, nodes: i32, size: i32, areLevels: bool, prior: f64, explained: usize): void {
  const none: v128 = f64x2.splat(0);
  for (let node: i32 = 0; node < nodes; node++) {
    const first: usize = sums + usize(node) * HISTOGRAM * PAIR;
    let all: v128 = none;
    for (let bin: i32 = 0; bin < size; bin++) all = f64x2.add(all, v128.load(first + usize(bin) * PAIR));
    let yes: v128 = none;
    for (let bin: i32 = size - 1; bin > 0; bin--) {
      yes = f64x2.add(areLevels ? none : yes, v128.load(first + usize(bin) * PAIR));
      v128.store(first + usize(bin) * PAIR, none);
      const no: v128 = f64x2.sub(all, yes);
      const totals: v128 = f64x2.shuffle(yes, no, 1, 3);
      const masses: v128 = f64x2.add(f64x2.shuffle(yes, no, 0, 2), f64x2.splat(prior));
      const at: usize = explained + usize(bin) * PAIR;
      v128.store(at, f64x2.add(v128.load(at), f64x2.div(f64x2.mul(totals, totals), masses)));
    }
    v128.store(first, none);
  }
  for (let bin: i32 = 1; bin < size; bin++) {
    const at: usize = explained + usize(bin) * PAIR;
    const both: f64 = load<f64>(at) + load<f64>(at, 8);
    v128.store(at, none);
    if (!(both > bestExplained)) continue;
    bestExplained = both;
    bestParent = parent;
    bestQuestion = bin - 1;
  }
}

/**
 * Writes a parent and a question for each level to `asked`. `bins` has `width` bytes a row, `kinds` each parent's number
 * of bins and whether they are levels, and `drawn` the `choices` parents of each level. `places` starts as zeros, and so
 * does `work`: histograms of 68 pairs, for one total and for 4 parents in each node of the last level.
 */
export function askQuestions(
  asked: usize,
  depth: i32,
  rows: i32,
  pairs: usize,
  bins: usize,
  places: usize,
  width: i32,
  kinds: usize,
  drawn: usize,
  choices: i32,
  prior: f64,
  work: usize,
): void {
  const sums: usize = work + HISTOGRAM * PAIR;
  for (let level: i32 = 0; level < depth; level++) {
    const parents: usize = drawn + 4 * usize(level * choices);
    const perParent: usize = (HISTOGRAM * PAIR) << usize(level);
    bestExplained = -1;
    bestParent = load<i32>(parents);
    bestQuestion = 0;
    for (let from: i32 = 0; from < choices; from += GROUP) {
      const first: usize = parents + 4 * usize(from);
      const last: usize = parents + 4 * usize(min(choices, from + GROUP));
      for (let row: usize = 0; row < usize(rows); row++) {
        const pair: v128 = v128.load(pairs + row * PAIR);
        const own: usize = bins + row * usize(width);
        let histogram: usize = sums + usize(load<u8>(places + row)) * HISTOGRAM * PAIR;
        for (let next: usize = first; next < last; next += 4, histogram += perParent) {
          const at: usize = histogram + usize(load<u8>(own + load<u32>(next))) * PAIR;
          v128.store(at, f64x2.add(v128.load(at), pair));
        }
      }
      for (let next: usize = first, histogram: usize = sums; next < last; next += 4, histogram += perParent) {
        const parent: i32 = load<i32>(next);
        const kind: usize = kinds + 8 * usize(parent);
        scan(parent, histogram, 1 << level, load<i32>(kind), load<i32>(kind, 4) !== 0, prior, work);
      }
    }
    store<i32>(asked + 8 * usize(level), bestParent);
    store<i32>(asked + 8 * usize(level), bestQuestion, 4);
    const yesBins: u32 = load<i32>(kinds + 8 * usize(bestParent), 4) !== 0 ? 1 : 255;
    for (let row: usize = 0; row < usize(rows); row++) {
      const beyond: u32 = u32(load<u8>(bins + row * usize(width) + usize(bestParent))) - u32(bestQuestion + 1);
      store<u8>(places + row, 2 * u32(load<u8>(places + row)) + u32(beyond < yesBins));
    }
  }
}
