// What the leaves say of the target's cells. Each leaf has four `ranges` into `rows`: where the rows that it was grown
// on start and end, and those that only rode along. A row's or a stratum's chances take `stride` floats, a multiple of 4.
import { addFour, clamp, List, sumOfFour } from "./list";

/** Rows that are due in a leaf's cells together in any case, so that one surprising row makes no huge ratio. */
const DUE_ANYWAY: f32 = 0.25;

function dot(first: List<f32>, second: List<f32>, stride: i32): f32 {
  let sum: v128 = f32x4.splat(0);
  for (let at: i32 = 0; at < stride; at += 4) {
    sum = f32x4.add(sum, f32x4.mul(v128.load(first.address(at)), v128.load(second.address(at))));
  }
  return sumOfFour(sum);
}

function addScaled(sums: List<f32>, factor: f32, added: List<f32>, stride: i32): void {
  for (let at: i32 = 0; at < stride; at += 4) {
    addFour(sums.address(at), f32x4.mul(f32x4.splat(factor), v128.load(added.address(at))));
  }
}

function clear(values: List<f32>, stride: i32): void {
  for (let at: i32 = 0; at < stride; at += 4) v128.store(values.address(at), f32x4.splat(0));
}

/** The same as `dot`, for values that are 0 but in the cells of the entries from `from` to `to`. */
function dotEntries(chances: List<f32>, cells: List<i32>, values: List<f32>, from: i32, to: i32): f32 {
  let sum: f32 = 0;
  for (let entry: i32 = from; entry < to; entry++) sum += values[entry] * chances[cells[entry]];
  return sum;
}

/**
 * Lists an entry for each leaf, stratum and cell that has rows, with its `shared` and `own` ratio. Each row that rode
 * along and has room in `heldOut` gets four sums over its leaves: the shared ratio of its cell and the mean of all, and
 * the same for its stratum. The arguments from `places` to `means` are room to work in.
 */
export function countRatios(
  starts: List<i32>,
  entryCells: List<i32>,
  entryStrata: List<i32>,
  shared: List<f32>,
  own: List<f32>,
  heldOut: List<f32>,
  places: List<i32>,
  present: List<i32>,
  stamps: List<i32>,
  masses: List<f32>,
  dues: List<f32>,
  sharedByCell: List<f32>,
  ownByCell: List<f32>,
  means: List<f32>,
  rows: List<i32>,
  ranges: List<i32>,
  cells: List<i32>,
  strata: List<i32>,
  weights: List<f32>,
  chances: List<f32>,
  size: i32,
  stride: i32,
  isByRow: bool,
): void {
  const judged: i32 = heldOut.length / 4;
  for (let leaf: i32 = 0, count: i32 = 0; leaf + 1 < starts.length; leaf++) {
    const first: i32 = count;
    let total: f32 = 0;
    let kinds: i32 = 0;
    for (let i: i32 = ranges[4 * leaf], end: i32 = ranges[4 * leaf + 1]; i < end; i++) {
      const row: i32 = rows[i];
      const stratum: i32 = strata[row];
      const at: i32 = stratum * stride + cells[row];
      const weight: f32 = weights[row];
      // A place is one more than its entry, so that 0 is none.
      if (places[at] <= first) {
        entryCells[count] = cells[row];
        entryStrata[count] = stratum;
        places[at] = ++count;
        if (masses[stratum] === 0) present[kinds++] = stratum;
      }
      shared[places[at] - 1] += weight;
      masses[stratum] += weight;
      total += weight;
      if (isByRow) addScaled(dues.from(stratum * stride), weight, chances.from(row * stride), stride);
    }
    for (let entry: i32 = first, anyway: f32 = DUE_ANYWAY / f32(size); entry < count; entry++) {
      const cell: i32 = entryCells[entry];
      let all: f32 = 0;
      for (let k: i32 = 0; k < kinds; k++) {
        const at: i32 = present[k] * stride + cell;
        all += isByRow ? dues[at] : masses[present[k]] * chances[at];
      }
      const at: i32 = entryStrata[entry] * stride + cell;
      own[entry] = shared[entry] / (total * (isByRow ? dues[at] / masses[entryStrata[entry]] : chances[at]) + anyway);
      shared[entry] /= all + anyway;
      sharedByCell[cell] += shared[entry];
      ownByCell[at] = own[entry];
    }
    for (let i: i32 = ranges[4 * leaf + 2], end: i32 = ranges[4 * leaf + 3]; i < end && rows[i] < judged; i++) {
      const row: i32 = rows[i];
      const stratum: i32 = strata[row];
      const mine: List<f32> = ownByCell.from(stratum * stride);
      const mean: List<f32> = means.from(2 * stratum);
      if (isByRow) {
        mean[0] = dot(chances.from(row * stride), sharedByCell, stride);
        mean[1] = dot(chances.from(row * stride), mine, stride);
      } else if (stamps[stratum] <= leaf) {
        stamps[stratum] = leaf + 1;
        mean[0] = dotEntries(chances.from(stratum * stride), entryCells, shared, first, count);
        mean[1] = 0;
        for (let entry: i32 = first; entry < count; entry++) {
          if (entryStrata[entry] === stratum) mean[1] += own[entry] * chances[stratum * stride + entryCells[entry]];
        }
      }
      addFour(heldOut.address(4 * row), f32x4(sharedByCell[cells[row]], mean[0], mine[cells[row]], mean[1]));
    }
    for (let entry: i32 = first; entry < count; entry++) {
      sharedByCell[entryCells[entry]] = 0;
      ownByCell[entryStrata[entry] * stride + entryCells[entry]] = 0;
    }
    for (let k: i32 = 0; k < kinds; k++) {
      masses[present[k]] = 0;
      if (isByRow) clear(dues.from(present[k] * stride), stride);
    }
    starts[leaf + 1] = count;
  }
}

/** Each leaf's weighted mean, shrunk towards 0 by the weight `prior`, and each row's mean of the leaves that it rode to. */
export function meanByLeaf(
  means: List<f64>,
  guesses: List<f64>,
  rows: List<i32>,
  ranges: List<i32>,
  values: List<f64>,
  weights: List<f64>,
  prior: f64,
): void {
  const perLeaf: f64 = (2 * f64(guesses.length)) / f64(rows.length);
  for (let leaf: i32 = 0; leaf < means.length; leaf++) {
    let mass: f64 = prior;
    let total: f64 = 0;
    for (let i: i32 = ranges[4 * leaf], end: i32 = ranges[4 * leaf + 1]; i < end; i++) {
      mass += weights[rows[i]];
      total += weights[rows[i]] * values[rows[i]];
    }
    means[leaf] = total / mass;
    const part: f64 = perLeaf * means[leaf];
    for (let i: i32 = ranges[4 * leaf + 2], end: i32 = ranges[4 * leaf + 3]; i < end; i++) guesses[rows[i]] += part;
  }
}

/** The held-out log likelihood that is gained by factors of `floor`, plus these multiples of the sums of ratios. */
export function gainOf(heldOut: List<f32>, weights: List<f64>, floor: f32, forShared: f32, forOwn: f32): f64 {
  let gain: f64 = 0;
  for (let row: i32 = 0, count: i32 = weights.length; row < count; row++) {
    const sums: List<f32> = heldOut.from(4 * row);
    const hit: f32 = floor + forShared * sums[0] + forOwn * sums[2];
    gain += weights[row] * Mathf.log(hit / (floor + forShared * sums[1] + forOwn * sums[3]));
  }
  return gain;
}

/**
 * For each stratum and class, sums its rows' `weights` times their chance, over the chance before the trees. A factor
 * is `floor` plus `perLeaf` times the sum of the shared ratios. The arguments from `totals` to `parts` are room to work in.
 */
export function sumFactors(
  sums: List<f64>,
  totals: List<f64>,
  stamps: List<i32>,
  present: List<i32>,
  parts: List<f64>,
  starts: List<i32>,
  entryCells: List<i32>,
  shared: List<f32>,
  rows: List<i32>,
  ranges: List<i32>,
  strata: List<i32>,
  weights: List<f64>,
  chances: List<f32>,
  stride: i32,
  floor: f64,
  perLeaf: f64,
): void {
  const leaves: i32 = starts.length - 1;
  const size: i32 = sums.length / parts.length;
  for (let leaf: i32 = 0; leaf < leaves; leaf++) {
    for (let i: i32 = ranges[4 * leaf + 2], end: i32 = ranges[4 * leaf + 3]; i < end; i++) {
      const stratum: i32 = strata[rows[i]];
      if (stamps[stratum] <= leaf) {
        stamps[stratum] = leaf + 1;
        parts[stratum] = dotEntries(chances.from(stratum * stride), entryCells, shared, starts[leaf], starts[leaf + 1]);
      }
      totals[rows[i]] += parts[stratum];
    }
  }
  for (let g: i32 = 0; g < parts.length; g++) parts[g] = 0;
  for (let row: i32 = 0; row < weights.length; row++) {
    weights[row] /= floor + perLeaf * totals[row];
    parts[strata[row]] += floor * weights[row];
  }
  for (let at: i32 = 0; at < sums.length; at++) sums[at] = parts[at / size];
  for (let leaf: i32 = 0; leaf < leaves; leaf++) {
    let kinds: i32 = 0;
    for (let i: i32 = ranges[4 * leaf + 2], end: i32 = ranges[4 * leaf + 3]; i < end; i++) {
      const stratum: i32 = strata[rows[i]];
      if (stamps[stratum] <= leaves + leaf) {
        stamps[stratum] = leaves + leaf + 1;
        present[kinds++] = stratum;
        parts[stratum] = 0;
      }
      parts[stratum] += weights[rows[i]];
    }
    for (let k: i32 = 0; k < kinds; k++) {
      const own: List<f64> = sums.from(present[k] * size);
      const pull: f64 = perLeaf * parts[present[k]];
      for (let entry: i32 = starts[leaf]; entry < starts[leaf + 1]; entry++)
        own[entryCells[entry]] += pull * shared[entry];
    }
  }
}

/** An entry's low 16 bits are a cell, and the others a whole number of its units. */
function addEntry(byCell: List<f32>, entry: i32, sign: f32): void {
  byCell[entry & 0xffff] += sign * f32(entry >> 16);
}

/**
 * Turns the smooth model's scores into those of the model that has the leaves' factors too. `units` are per leaf.
 * `sums` is room for each row's cells, and `byCell` for all strata's and then for each one's.
 */
export function correctScores(
  firsts: List<f64>,
  seconds: List<f64>,
  sums: List<f32>,
  byCell: List<f32>,
  sharedStarts: List<i32>,
  sharedEntries: List<i32>,
  ownStarts: List<i32>,
  ownEntries: List<i32>,
  ownStrata: List<i32>,
  units: List<f64>,
  rows: List<i32>,
  ranges: List<i32>,
  strata: List<i32>,
  chances: List<f32>,
  pulls: List<f32>,
  stride: i32,
  floor: f64,
  untied: f64,
  leastCurvature: f64,
): void {
  for (let leaf: i32 = 0; leaf + 1 < sharedStarts.length; leaf++) {
    for (let sign: f32 = 1; sign >= -1; sign -= 2) {
      for (let at: i32 = sharedStarts[leaf]; at < sharedStarts[leaf + 1]; at++)
        addEntry(byCell, sharedEntries[at], sign);
      for (let at: i32 = ownStarts[leaf]; at < ownStarts[leaf + 1]; at++) {
        addEntry(byCell.from((1 + ownStrata[at]) * stride), ownEntries[at], sign);
      }
      for (let i: i32 = ranges[4 * leaf + 2], end: i32 = ranges[4 * leaf + 3]; i < end && sign > 0; i++) {
        const own: List<f32> = byCell.from((1 + strata[rows[i]]) * stride);
        for (let at: i32 = 0; at < stride; at += 4) {
          addFour(
            sums.address(rows[i] * stride + at),
            f32x4.add(v128.load(byCell.address(at)), v128.load(own.address(at))),
          );
        }
      }
    }
  }
  for (let row: i32 = 0, count: i32 = strata.length; row < count; row++) {
    let total: f64 = 0;
    let mean: f64 = 0;
    let square: f64 = 0;
    let between: f64 = 0;
    for (let cell: i32 = 0, at: i32 = row * stride; cell < units.length; cell++, at++) {
      const factor: f64 = floor + units[cell] * sums[at];
      const explained: f64 = chances[at] > 1e-9 ? (pulls[at] * pulls[at]) / chances[at] : 0;
      total += factor * chances[at];
      mean += factor * pulls[at];
      square += factor * explained;
      between += explained;
    }
    mean /= total;
    firsts[row] -= mean;
    // Values that are not tied also tell where in their cell they lie.
    seconds[row] = clamp(square / total - mean * mean + untied * (1 - between), leastCurvature, Infinity);
  }
}
