// Grows one tree, breadth first. A node is a range of `order`, whose rows stay in their random order.
import { MOST_POSITIONS, placeLevels } from "./levels";
import { addFour, List } from "./list";
import { split } from "./split";

/** A row holds its weight and three weighted scores, as floats. A histogram cell sums them. */
const CELL: usize = 16;
const THRESHOLD_BITS: i32 = 8;
/** Cells from one parent's histogram to the next. A power of two would crowd them into the same cache lines. */
const HISTOGRAM: usize = 272;
/** Nodes above this depth are split even without evidence, since an interaction may show only further down. */
const FORCED_DEPTH: i32 = 2;
/** In a large node, this many rows find a split that is clear, in variances of the node, as well as all would. */
const ENOUGH_ROWS: i32 = 512;
const CLEAR_GAIN: f32 = 30;
/** From this many rows on, marking the cells afterwards is quicker than marking them row by row. */
const MANY_ROWS: i32 = 96;
/** Below this share of the mean square, a variance is only the rounding of floats. */
const ROUNDING: f64 = 1e-5;
/** A later split must be this many times as good, so that rounding never chooses between equal ones. */
const BETTER: f32 = 1.0001;

let cells: usize = 0;
let squares: usize = 0;
let keys: usize = 0;
let bins: usize = 0;
let places: usize = 0;
let placeOffsets: usize = 0;
let order: usize = 0;
let sizes: usize = 0;
let candidates: usize = 0;
let histograms: usize = 0;
let occupied: usize = 0;
let width: i32 = 0;
let featuresPerSplit: i32 = 0;
let leafSize: f32 = 0;
let randomState: u32 = 0;

// The node that is being searched, and its best split so far.
let total: f32 = 0;
let firstMean: f32 = 0;
let secondMean: f32 = 0;
let thirdMean: f32 = 0;
let bestGain: f32 = 0;
let bestParent: i32 = 0;
let bestThreshold: i32 = 0;

function rowAt(place: i32): usize {
  return load<u32>(order + 4 * usize(place));
}

function candidateAt(place: i32): usize {
  return load<u32>(candidates + 4 * usize(place));
}

/** Totals the rows and returns the mean variance of their scores. */
function measure(start: i32, end: i32): f32 {
  let front: v128 = f64x2.splat(0);
  let back: v128 = f64x2.splat(0);
  let square: f64 = 0;
  for (let i: i32 = start; i < end; i++) {
    const at: usize = cells + rowAt(i) * CELL;
    front = f64x2.add(front, f64x2.promote_low_f32x4(v128.load64_zero(at)));
    back = f64x2.add(back, f64x2.promote_low_f32x4(v128.load64_zero(at, 8)));
    square += load<f32>(squares + 4 * rowAt(i));
  }
  const weight: f64 = f64x2.extract_lane(front, 0);
  const first: f64 = f64x2.extract_lane(front, 1) / weight;
  const second: f64 = f64x2.extract_lane(back, 0) / weight;
  const third: f64 = f64x2.extract_lane(back, 1) / weight;
  total = f32(weight);
  firstMean = f32(first);
  secondMean = f32(second);
  thirdMean = f32(third);
  const variance: f64 = square / weight - first * first - second * second - third * third;
  return variance > (ROUNDING * square) / weight ? f32(variance / 3) : 0;
}

/** Shuffles unused parents into these places of `candidates`. */
function draw(from: i32, to: i32): void {
  for (let k: i32 = from; k < to; k++) {
    // The generator of Numerical Recipes, whose high bits are good enough to pick among parents.
    randomState = randomState * 1664525 + 1013904223;
    const pick: i32 = k + i32((u64(randomState) * u64(width - k)) >> 32);
    const parent: usize = candidateAt(pick);
    store<u32>(candidates + 4 * usize(pick), candidateAt(k));
    store<u32>(candidates + 4 * usize(k), parent);
  }
}

/** Adds rows to the histograms of the candidates from `from` to `to`, and marks the cells that have any. */
function fill(start: i32, end: i32, from: i32, to: i32): void {
  // A global is read from memory at each use.
  const sums: usize = histograms;
  const marks: usize = occupied;
  const first: usize = candidates + 4 * usize(from);
  const last: usize = candidates + 4 * usize(to);
  let i: i32 = start;
  if (end - start >= MANY_ROWS) {
    for (; i + 3 <= end; i += 3) {
      const a: usize = bins + rowAt(i) * usize(width);
      const b: usize = bins + rowAt(i + 1) * usize(width);
      const c: usize = bins + rowAt(i + 2) * usize(width);
      const cellA: v128 = v128.load(cells + rowAt(i) * CELL);
      const cellB: v128 = v128.load(cells + rowAt(i + 1) * CELL);
      const cellC: v128 = v128.load(cells + rowAt(i + 2) * CELL);
      for (let next: usize = first; next < last; next += 4) {
        const parent: usize = load<u32>(next);
        const own: usize = sums + parent * HISTOGRAM * CELL;
        addFour(own + load<u8>(a + parent) * CELL, cellA);
        addFour(own + load<u8>(b + parent) * CELL, cellB);
        addFour(own + load<u8>(c + parent) * CELL, cellC);
      }
    }
    for (let next: usize = first; next < last; next += 4) {
      const parent: usize = load<u32>(next);
      for (
        let slot: usize = parent * HISTOGRAM, past: usize = slot + load<u32>(sizes + 4 * parent);
        slot < past;
        slot++
      ) {
        store<i8>(marks + slot, -i32(load<f32>(sums + slot * CELL) > 0));
      }
    }
  }
  for (; i < end; i++) {
    const own: usize = bins + rowAt(i) * usize(width);
    const cell: v128 = v128.load(cells + rowAt(i) * CELL);
    for (let next: usize = first; next < last; next += 4) {
      const parent: usize = load<u32>(next);
      const slot: usize = parent * HISTOGRAM + load<u8>(own + parent);
      store<i8>(marks + slot, -1);
      addFour(sums + slot * CELL, cell);
    }
  }
}

/** Where a parent's positions are listed by bin, or 0 if its bins are its positions. */
function placesOf(parent: usize): usize {
  const offset: i32 = load<i32>(placeOffsets + 4 * parent);
  return offset < 0 ? 0 : places + usize(offset);
}

/** Moves a parent's histogram by level to the spare one, by position. */
function regroup(parent: usize): void {
  const first: usize = parent * HISTOGRAM;
  const spare: usize = usize(width) * HISTOGRAM;
  const own: usize = placesOf(parent);
  for (let block: usize = 0, size: usize = load<u32>(sizes + 4 * parent); block < size; block += 16) {
    let filled: i32 = i8x16.bitmask(v128.load(occupied + first + block));
    v128.store(occupied + first + block, f32x4.splat(0));
    for (; filled !== 0; filled &= filled - 1) {
      const code: usize = block + ctz(filled);
      const slot: usize = spare + load<u8>(own + code);
      store<i8>(occupied + slot, -1);
      addFour(histograms + slot * CELL, v128.load(histograms + (first + code) * CELL));
      v128.store(histograms + (first + code) * CELL, f32x4.splat(0));
    }
  }
}

/** Tries a threshold between each two positions that have rows, and leaves the parent's histogram empty again. */
function scan(parent: usize): void {
  const hasPlaces: bool = placesOf(parent) !== 0;
  if (hasPlaces) regroup(parent);
  const first: usize = (hasPlaces ? usize(width) : parent) * HISTOGRAM;
  const sums: usize = histograms + first * CELL;
  const marks: usize = occupied + first;
  const size: i32 = hasPlaces ? MOST_POSITIONS : load<i32>(sizes + 4 * parent);
  const means: v128 = f32x4(0, firstMean, secondMean, thirdMean);
  const none: v128 = f32x4.splat(0);
  const whole: f32 = total;
  const least: f32 = leafSize;
  let gain: f32 = bestGain;
  let left: v128 = none;
  let previous: i32 = 0;
  for (let block: i32 = 0; block < size; block += 16) {
    let filled: i32 = i8x16.bitmask(v128.load(marks + block));
    v128.store(marks + block, none);
    for (; filled !== 0; filled &= filled - 1) {
      const position: i32 = block + ctz(filled);
      const weight: f32 = f32x4.extract_lane(left, 0);
      const parts: v128 = f32x4.mul(left, left);
      const explained: f32 =
        (f32x4.extract_lane(parts, 1) + f32x4.extract_lane(parts, 2) + f32x4.extract_lane(parts, 3)) * whole;
      const balance: f32 = weight * (whole - weight);
      if (i32(explained > gain * balance) & i32(weight >= least) & i32(whole - weight >= least)) {
        gain = (BETTER * explained) / balance;
        bestParent = i32(parent);
        bestThreshold = (previous + position - 1) >> 1;
      }
      const at: usize = sums + usize(position) * CELL;
      left = f32x4.add(left, f32x4.sub(v128.load(at), f32x4.mul(v128.load32_splat(at), means)));
      v128.store(at, none);
      previous = position;
    }
  }
  bestGain = gain;
}

/** Looks among `most` parents for a split of these rows that gains `leastGain` variances. */
function search(start: i32, end: i32, most: i32, leastGain: f32, seed: u32): bool {
  const needed: f32 = leastGain * measure(start, end);
  if (!(needed > 0) || total < 2 * leafSize) return false;
  bestGain = needed;
  // The draws follow from the node's first row, so that a change elsewhere in the tree leaves them alone.
  randomState = (load<u32>(keys + 4 * rowAt(start)) ^ seed) * 0x9e3779b1;
  randomState ^= randomState >> 15;
  for (let k: i32 = 0; k < width; k++) store<i32>(candidates + 4 * usize(k), k);
  // Stopping because the useful parents were not drawn would flatten real effects, so the rest get a turn.
  for (let from: i32 = 0; from < most && bestGain === needed; from += featuresPerSplit) {
    const to: i32 = min(width, from + featuresPerSplit);
    draw(from, to);
    fill(start, end, from, to);
    for (let k: i32 = from; k < to; k++) scan(candidateAt(k));
  }
  return bestGain > needed;
}

/** Moves the rows that go left to the front of a range of `order`, and returns where the others start. */
function partition(start: i32, end: i32, spare: usize): i32 {
  const column: List<u8> = changetype<List<u8>>(bins + usize(bestParent));
  return split<u8>(changetype<List<i32>>(order), start, end, column, width, placesOf(bestParent), bestThreshold, spare);
}

/** Lists the rows of the folds whose bits are set and then the others, and returns the number of the first. */
function dealRows(starts: List<i32>, folds: i32): i32 {
  let filled: i32 = 0;
  let seen: i32 = 0;
  for (let bit: i32 = 1; bit >= 0; bit--) {
    seen = filled;
    for (let fold: i32 = 0; fold + 1 < starts.length; fold++) {
      if (((folds >> fold) & 1) !== bit) continue;
      for (let row: i32 = starts[fold]; row < starts[fold + 1]; row++) store<i32>(order + 4 * usize(filled++), row);
    }
  }
  return seen;
}

/** Places the levels of each parent whose codes are its bins. */
function placeNarrow(seen: i32, score: i32): void {
  let count: i32 = 0;
  for (let j: i32 = 0; j < width; j++) if (placesOf(j)) store<i32>(candidates + 4 * usize(count++), j);
  if (count > 0) fill(0, seen, 0, count);
  for (let k: i32 = 0; k < count; k++) {
    const parent: usize = candidateAt(k);
    const sums: List<f32> = changetype<List<f32>>(histograms + parent * HISTOGRAM * CELL);
    placeLevels(changetype<List<u8>>(placesOf(parent)), sums, load<i32>(sizes + 4 * parent), score);
  }
  memory.fill(occupied, 0, usize(width) * HISTOGRAM);
}

/** Places the levels of a parent that has too many for a histogram, and makes their positions its bins. */
function placeWide(parent: usize, codes: List<i32>, sums: List<f32>, count: i32, seen: i32, score: i32): void {
  const own: List<u8> = changetype<List<u8>>(placesOf(parent));
  for (let i: i32 = 0; i < seen; i++)
    addFour(sums.address(4 * codes[i32(rowAt(i))]), v128.load(cells + rowAt(i) * CELL));
  placeLevels(own, sums, load<i32>(sizes + 4 * parent), score);
  for (let row: i32 = 0; row < count; row++) store<u8>(bins + usize(row * width) + parent, own[codes[row]]);
  store<i32>(sizes + 4 * parent, MOST_POSITIONS);
  store<i32>(placeOffsets + 4 * parent, -1);
}

/**
 * Grows a tree on the rows of `seenFolds`, and returns the number of its nodes. Each is four numbers: the range of
 * `rowOrder` that it is grown on, and the range that only rides along. A split becomes the complement of its test, and
 * its left child. The arguments from `spare` to `levelSums` are room to work in, and `work` holds a histogram of 272
 * cells for each parent and one more, then as many bytes.
 */
export function growTree(
  nodes: usize,
  rowOrder: usize,
  levelPlaces: usize,
  spare: usize,
  parentOrder: usize,
  work: usize,
  levelSums: List<f32>,
  rowCells: usize,
  rowSquares: usize,
  rowKeys: List<i32>,
  rowBins: usize,
  wideParents: List<i32>,
  wideCodes: List<i32>,
  parentSizes: List<i32>,
  offsets: usize,
  foldStarts: List<i32>,
  seenFolds: i32,
  levelScore: i32,
  parentsPerSplit: i32,
  leafWeight: f32,
  leastGain: f32,
  maxDepth: i32,
  seed: u32,
): i32 {
  cells = rowCells;
  squares = rowSquares;
  keys = rowKeys.address(0);
  bins = rowBins;
  places = levelPlaces;
  placeOffsets = offsets;
  order = rowOrder;
  width = parentSizes.length;
  sizes = parentSizes.address(0);
  candidates = parentOrder;
  histograms = work;
  occupied = work + usize(width + 1) * HISTOGRAM * CELL;
  featuresPerSplit = parentsPerSplit;
  leafSize = leafWeight;
  const rows: i32 = rowKeys.length;
  const seen: i32 = dealRows(foldStarts, seenFolds);
  for (let k: i32 = 0; k < wideParents.length; k++) {
    placeWide(wideParents[k], wideCodes.from(k * rows), levelSums, rows, seen, levelScore);
  }
  placeNarrow(seen, levelScore);
  v128.store(nodes, i32x4(0, seen, seen, rows));
  let count: i32 = 1;
  for (let depth: i32 = 0, node: i32 = 0; depth < maxDepth && node < count; depth++) {
    const salt: u32 = seed + u32(depth) * 0x85ebca6b;
    for (const nextDepth: i32 = count; node < nextDepth; node++) {
      const at: usize = nodes + 16 * usize(node);
      const start: i32 = load<i32>(at);
      const end: i32 = load<i32>(at, 4);
      const isClear: bool = end - start > 2 * ENOUGH_ROWS && search(start, start + ENOUGH_ROWS, 1, CLEAR_GAIN, salt);
      if (!isClear && !search(start, end, width, depth < FORCED_DEPTH ? 1e-3 : leastGain, salt)) continue;
      const first: i32 = load<i32>(at, 8);
      const last: i32 = load<i32>(at, 12);
      const middle: i32 = partition(start, end, spare);
      const border: i32 = partition(first, last, spare);
      store<i32>(at, ~((bestParent << THRESHOLD_BITS) | bestThreshold));
      store<i32>(at, count, 4);
      v128.store(nodes + 16 * usize(count), i32x4(start, middle, first, border));
      v128.store(nodes + 16 * usize(count), i32x4(middle, end, border, last), 16);
      count += 2;
    }
  }
  return count;
}
