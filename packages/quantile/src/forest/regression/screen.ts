// Finds, in one pass over a column, which function of it would best explain the residuals when multiplied by a
// given term. The gains are chi-squared statistics that ignore the model's other terms, so they only nominate.
import { type Axis, ascendingRows } from "./inputs.js";

/** A step, a kink or a level needs this many rows on each side. */
const LEAST_ROWS = 8;

/** Per row or per cell: the multiplier times the residual, and the multiplier squared, both weighted. */
export interface Pull {
  readonly scores: Float64Array;
  readonly information: Float64Array;
}

export interface Find {
  gain: number;
  at: number;
}

export interface Finds {
  readonly line: number;
  readonly step: Find;
  readonly kink: Find;
}

export function pullByCell({ cells, counts }: Axis, { scores, information }: Pull): Pull {
  const cellScores = new Float64Array(counts.length);
  const cellInformation = new Float64Array(counts.length);
  for (let i = 0; i < cells.length; i++) {
    cellScores[cells[i]] += scores[i];
    cellInformation[cells[i]] += information[i];
  }
  return { scores: cellScores, information: cellInformation };
}

function offer(best: Find, score: number, information: number, floor: number, at: number): void {
  if (!(information > floor) || score * score <= best.gain * information * (1 + 1e-6)) return;
  best.gain = (score * score) / information;
  best.at = at;
}

/** The best straight line, and the best step and kink beyond it, over points in ascending order of x. */
function scan(x: Float64Array, counts: Float64Array, { scores, information }: Pull): Finds {
  let [rows, total, center, level, spread, tilt] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < x.length; i++) {
    rows += counts[i];
    total += information[i];
    center += information[i] * x[i];
    level += scores[i];
  }
  center /= total;
  for (let i = 0; i < x.length; i++) {
    spread += information[i] * (x[i] - center) * (x[i] - center);
    tilt += scores[i] * (x[i] - center);
  }
  const step = { gain: 0, at: 0 };
  const kink = { gain: 0, at: 0 };
  if (!(spread > 1e-12 * total)) return { line: 0, step, kink };
  // Sums over the points to the right of the cut: information times 1, x and x², and what the line leaves times 1 and x.
  let [right, i0, i1, i2, s0, s1] = [0, 0, 0, 0, 0, 0];
  for (let i = x.length - 1; i > 0; i--) {
    const here = x[i] - center;
    const left = scores[i] - information[i] * (level / total + (tilt / spread) * here);
    right += counts[i];
    i0 += information[i];
    i1 += information[i] * here;
    i2 += information[i] * here * here;
    s0 += left;
    s1 += left * here;
    if (x[i] === x[i - 1] || right < LEAST_ROWS || rows - right < LEAST_ROWS) continue;
    offer(step, s0, i0 - (i0 * i0) / total - (i1 * i1) / spread, 1e-4 * total, x[i - 1] + 0.49 * (x[i] - x[i - 1]));
    const cut = x[i - 1] - center;
    const mean = i1 - cut * i0;
    const trend = i2 - cut * i1;
    const own = trend - cut * mean - (mean * mean) / total - (trend * trend) / spread;
    if (right > 3 * LEAST_ROWS && rows - right > 3 * LEAST_ROWS)
      offer(kink, s1 - cut * s0, own, 1e-5 * spread, x[i - 1]);
  }
  return { line: (tilt * tilt) / spread, step, kink };
}

export function scanCells(axis: Axis, pull: Pull): Finds {
  return scan(axis.centers, axis.counts, pullByCell(axis, pull));
}

/** Slower than `scanCells`, but it places a step between the very two rows where it lies. */
export function scanRows(axis: Axis, { scores, information }: Pull): Finds {
  const order = ascendingRows(axis);
  const [x, counts, groupScores, groupInformation] = Array.from({ length: 4 }, () => new Float64Array(order.length));
  let last = -1;
  for (let i = 0; i < order.length; i++) {
    const row = order[i];
    if (last < 0 || axis.values[row] !== x[last]) x[++last] = axis.values[row];
    counts[last]++;
    groupScores[last] += scores[row];
    groupInformation[last] += information[row];
  }
  return scan(x.subarray(0, last + 1), counts, { scores: groupScores, information: groupInformation });
}

/** The level that stands out most from the others. */
export function scanLevels(axis: Axis, pull: Pull): Find {
  const { scores, information } = pullByCell(axis, pull);
  const total = information.reduce((all, part) => all + part, 0);
  const mean = scores.reduce((all, part) => all + part, 0) / total;
  const best = { gain: 0, at: 0 };
  for (let level = 0; level < scores.length; level++) {
    const own = information[level];
    if (axis.counts[level] >= LEAST_ROWS)
      offer(best, scores[level] - mean * own, own * (1 - own / total), 1e-9 * total, level);
  }
  return best;
}
