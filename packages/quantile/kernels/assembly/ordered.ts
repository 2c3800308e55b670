// Where the training rows of an ordered target lie in their own distributions. `src/forest/ordered` explains the model.
import { clamp, List } from "./list";

/** As in `numeric/normal.ts` and `ordered/noise.ts`, whose arrays these kernels read. */
const REACH: f64 = 8;
const STEPS_PER_UNIT: f64 = 128;
const NOISE_POINTS: i32 = 21;
const SCORE_STEP: f64 = 0.5;
const MIDDLE: f64 = 10;

/** The normal distribution function and the density, from a table of such pairs. */
function normalAt(normal: List<f64>, score: f64): v128 {
  const position: f64 = (clamp(score, -REACH, REACH) + REACH) * STEPS_PER_UNIT;
  const index: i32 = i32(position);
  const below: v128 = v128.load(normal.address(2 * index));
  const rise: v128 = f64x2.sub(v128.load(normal.address(2 * index), 16), below);
  return f64x2.add(below, f64x2.mul(rise, f64x2.splat(position - f64(index))));
}

function cdfAt(normal: List<f64>, score: f64): f64 {
  return f64x2.extract_lane(normalAt(normal, score), 0);
}

function searchScore(quantiles: List<f64>, noise: f64): f64 {
  let point: i32 = i32(clamp(noise / SCORE_STEP + MIDDLE, 0, NOISE_POINTS - 2));
  while (quantiles[point] > noise && point > 0) point--;
  while (quantiles[point + 1] < noise && point < NOISE_POINTS - 2) point++;
  const below: f64 = quantiles[point];
  return (f64(point) - MIDDLE + (noise - below) / (quantiles[point + 1] - below)) * SCORE_STEP;
}

/** Whether every noise is its own score, as for a target with few values. */
function areNormal(noises: List<f64>): bool {
  for (let at: i32 = 0; at < noises.length; at++) {
    if (noises[at] !== (f64(at % NOISE_POINTS) - MIDDLE) * SCORE_STEP) return false;
  }
  return true;
}

function scoreOf(quantiles: List<f64>, isNormal: bool, noise: f64): f64 {
  return isNormal ? noise : searchScore(quantiles, noise);
}

/** The hidden value of a row whose value is not tied. */
function hiddenOf(cuts: List<f64>, reaches: List<f64>, last: i32, code: i32, fraction: f64): f64 {
  if (code === 0) return cuts[0] + fraction / reaches[0];
  if (code === last) return cuts[last - 1] + fraction / reaches[1];
  return cuts[code - 1] + fraction * (cuts[code] - cuts[code - 1]);
}

/** Writes the normal scores between which each row lies. They are equal unless its value is tied. */
export function findSpans(
  lows: List<f64>,
  highs: List<f64>,
  codes: List<i32>,
  fractions: List<f64>,
  strata: List<i32>,
  locations: List<f64>,
  scales: List<f64>,
  cuts: List<f64>,
  reaches: List<f64>,
  noises: List<f64>,
): void {
  const isNormal: bool = areNormal(noises);
  const last: i32 = (2 * cuts.length) / reaches.length;
  for (let row: i32 = 0, count: i32 = codes.length; row < count; row++) {
    const stratum: i32 = strata[row];
    const own: List<f64> = cuts.from(stratum * last);
    const noise: List<f64> = noises.from(stratum * NOISE_POINTS);
    const code: i32 = codes[row];
    const inverse: f64 = 1 / scales[row];
    const top: f64 = code & 1 ? own[code] : hiddenOf(own, reaches.from(2 * stratum), last, code, fractions[row]);
    highs[row] = scoreOf(noise, isNormal, (top - locations[row]) * inverse);
    lows[row] = code & 1 ? scoreOf(noise, isNormal, (own[code - 1] - locations[row]) * inverse) : highs[row];
  }
}

/** A row further out than this pulls no harder. */
const FARTHEST: f64 = 3;
/** A span narrower than this counts as a point. */
const POINT: f64 = 0.05;

/** Turns each row's span into the first two derivatives of its log likelihood: in its location, or in its log scale. */
export function scoreRows(
  firsts: List<f64>,
  seconds: List<f64>,
  normal: List<f64>,
  leastCurvature: f64,
  isForScale: bool,
): void {
  for (let row: i32 = 0, count: i32 = firsts.length; row < count; row++) {
    const bottom: f64 = clamp(firsts[row], -f64.MAX_VALUE, f64.MAX_VALUE);
    const top: f64 = clamp(seconds[row], -f64.MAX_VALUE, f64.MAX_VALUE);
    const low: f64 = top < -FARTHEST ? clamp(bottom - top - FARTHEST, -REACH, 0) : clamp(bottom, -REACH, FARTHEST);
    const high: f64 = bottom > FARTHEST ? clamp(top - bottom + FARTHEST, 0, REACH) : clamp(top, -FARTHEST, REACH);
    if (high - low < POINT) {
      const score: f64 = (low + high) / 2;
      firsts[row] = isForScale ? score * score - 1 : score;
      seconds[row] = isForScale ? score * score + 1 : 1;
      continue;
    }
    const below: v128 = normalAt(normal, low);
    const upTo: v128 = normalAt(normal, high);
    const inverse: f64 = 1 / (f64x2.extract_lane(upTo, 0) - f64x2.extract_lane(below, 0));
    const atLow: f64 = f64x2.extract_lane(below, 1) * inverse;
    const atHigh: f64 = f64x2.extract_lane(upTo, 1) * inverse;
    const pull: f64 = atLow - atHigh;
    const stretch: f64 = low * atLow - high * atHigh;
    const curvature: f64 = clamp(pull * pull - stretch, leastCurvature, 1);
    const observed: f64 = stretch * (stretch + 1) - low * low * low * atLow + high * high * high * atHigh;
    firsts[row] = isForScale ? stretch : pull;
    seconds[row] = isForScale ? clamp(observed / 2 + curvature, abs(stretch), Infinity) : curvature;
  }
}

function gridAbove(score: f64, points: i32, step: f64): i32 {
  return i32(ceil(clamp(score / step + f64(points - 1) / 2, 0, points)));
}

/**
 * Spreads each row's weight evenly over its ranks. For each stratum and each of `points` scores and one more, it gives
 * the changes in the offset and the slope of the weight at or below a rank.
 */
export function countRanks(
  lows: List<f64>,
  highs: List<f64>,
  strata: List<i32>,
  normal: List<f64>,
  offsets: List<f64>,
  slopes: List<f64>,
  weights: List<f64>,
  points: i32,
  step: f64,
): void {
  for (let row: i32 = 0, count: i32 = lows.length; row < count; row++) {
    const from: i32 = strata[row] * (points + 1) + gridAbove(lows[row], points, step);
    const to: i32 = strata[row] * (points + 1) + gridAbove(highs[row], points, step);
    offsets[to] += weights[row];
    if (from >= to) continue;
    const below: f64 = cdfAt(normal, lows[row]);
    const mass: f64 = cdfAt(normal, highs[row]) - below;
    if (!(mass > 1e-7)) continue;
    const slope: f64 = weights[row] / mass;
    slopes[from] += slope;
    slopes[to] -= slope;
    offsets[from] -= slope * below;
    offsets[to] += slope * below;
  }
}

/**
 * Each row adds `draws` of its own quantiles to its stratum's running `masses`. `scores` are sets of that many rising
 * scores, a power of two of them, and become the noise there. `ranges` gets each stratum's least value and bin width.
 */
export function findMargins(
  masses: List<f64>,
  ranges: List<f64>,
  scores: List<f64>,
  noise: List<f64>,
  strata: List<i32>,
  keys: List<i32>,
  locations: List<f64>,
  scales: List<f64>,
  weights: List<f64>,
  draws: i32,
  bins: i32,
): void {
  const count: i32 = strata.length;
  for (let i: i32 = 0; i < scores.length; i++) {
    const place: f64 = scores[i] / SCORE_STEP + MIDDLE;
    const point: i32 = i32(clamp(place, 0, NOISE_POINTS - 2));
    scores[i] = noise[point] + (place - f64(point)) * (noise[point + 1] - noise[point]);
  }
  for (let at: i32 = 0; at < ranges.length; at++) ranges[at] = at & 1 ? -Infinity : Infinity;
  for (let row: i32 = 0, least: f64 = scores[0], most: f64 = scores[scores.length - 1]; row < count; row++) {
    const range: List<f64> = ranges.from(2 * strata[row]);
    const low: f64 = locations[row] + scales[row] * least;
    const high: f64 = locations[row] + scales[row] * most;
    if (low < range[0]) range[0] = low;
    if (high > range[1]) range[1] = high;
  }
  for (let at: i32 = 0; at < ranges.length; at += 2)
    ranges[at + 1] = ((ranges[at + 1] - ranges[at]) * (1 + 1e-9)) / bins;
  for (let row: i32 = 0, lastSet: i32 = scores.length / draws - 1, share: f64 = 1 / f64(draws); row < count; row++) {
    const own: List<f64> = masses.from(strata[row] * (bins + 2));
    const inverse: f64 = 1 / ranges[2 * strata[row] + 1];
    const start: v128 = f64x2.splat(1 + (locations[row] - ranges[2 * strata[row]]) * inverse);
    const stretch: v128 = f64x2.splat(scales[row] * inverse);
    const weight: f64 = weights[row] * share;
    for (let at: i32 = draws * (keys[row] & lastSet), end: i32 = at + draws; at < end; at += 2) {
      const places: v128 = f64x2.add(start, f64x2.mul(stretch, v128.load(scores.address(at))));
      const two: v128 = i32x4.min_u(i32x4.trunc_sat_f64x2_s_zero(places), i32x4.splat(bins + 1));
      own[i32x4.extract_lane(two, 0)] += weight;
      own[i32x4.extract_lane(two, 1)] += weight;
    }
  }
  for (let at: i32 = 0; at < masses.length; at++) if (at % (bins + 2)) masses[at] += masses[at - 1];
}

/** Each row's chance of each cell, and the cell's part of its mean normal score. Each stratum has `size` − 1 `borders`. */
export function expectCells(
  chances: List<f32>,
  pulls: List<f32>,
  strata: List<i32>,
  locations: List<f64>,
  scales: List<f64>,
  borders: List<f64>,
  noises: List<f64>,
  normal: List<f64>,
  size: i32,
  stride: i32,
): void {
  const isNormal: bool = areNormal(noises);
  for (let row: i32 = 0, count: i32 = strata.length; row < count; row++) {
    const noise: List<f64> = noises.from(strata[row] * NOISE_POINTS);
    const own: List<f64> = borders.from(strata[row] * (size - 1));
    const inverse: f64 = 1 / scales[row];
    let below: v128 = f64x2.splat(0);
    for (let cell: i32 = 0; cell < size; cell++) {
      const upTo: v128 = normalAt(
        normal,
        cell + 1 < size ? scoreOf(noise, isNormal, (own[cell] - locations[row]) * inverse) : REACH,
      );
      const rise: v128 = f32x4.demote_f64x2_zero(f64x2.sub(upTo, below));
      chances[row * stride + cell] = f32x4.extract_lane(rise, 0);
      pulls[row * stride + cell] = -f32x4.extract_lane(rise, 1);
      below = upTo;
    }
  }
}

/**
 * Takes each of several lists of `ranks` from the smooth model's to those that have the leaves' factors too, or back. It
 * does the arithmetic of `ordered/answers.ts` in the same order, for the same bits. `smooth` and `corrected` are zeros to work in.
 */
export function correctRanks(
  ranks: List<f64>,
  smooth: List<f64>,
  corrected: List<f64>,
  sums: List<i32>,
  units: List<f64>,
  strata: List<i32>,
  locations: List<f64>,
  scales: List<f64>,
  borders: List<f64>,
  noises: List<f64>,
  normal: List<f64>,
  floor: f64,
  perLeaf: f64,
  isBack: bool,
): void {
  const count: i32 = strata.length;
  const last: i32 = units.length - 1;
  const from: List<f64> = isBack ? corrected : smooth;
  const to: List<f64> = isBack ? smooth : corrected;
  for (let row: i32 = 0, stride: i32 = sums.length / count; row < count; row++) {
    const quantiles: List<f64> = noises.from(strata[row] * NOISE_POINTS);
    const inverse: f64 = 1 / scales[row];
    let total: f64 = 0;
    for (let k: i32 = 0, point: i32 = 0; k <= last; k++) {
      let upTo: f64 = 1;
      if (k < last) {
        const noise: f64 = (borders[strata[row] * last + k] - locations[row]) * inverse;
        while (point < NOISE_POINTS - 2 && quantiles[point + 1] < noise) point++;
        const place: f64 = f64(point) + (noise - quantiles[point]) / (quantiles[point + 1] - quantiles[point]);
        const score: f64 = (place - MIDDLE) * SCORE_STEP;
        upTo = cdfAt(normal, score > -REACH ? score : -REACH);
      }
      total += (floor + f64(sums[row * stride + k]) * units[k] * perLeaf) * (upTo - smooth[k]);
      smooth[k + 1] = upTo;
      corrected[k + 1] = total;
    }
    for (let k: i32 = 1, share: f64 = 1 / total; k <= last; k++) corrected[k] *= share;
    corrected[last + 1] = 1;
    for (let at: i32 = row; at < ranks.length; at += count) {
      let k: i32 = 1;
      while (k <= last && from[k] < ranks[at]) k++;
      const width: f64 = from[k] - from[k - 1];
      ranks[at] = width > 0 ? to[k - 1] + ((ranks[at] - from[k - 1]) / width) * (to[k] - to[k - 1]) : to[k];
    }
  }
}
