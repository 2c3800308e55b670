// A difference between the groups that changes with a cause, as when it has opposite signs in two sites. It may
// cancel on average, and a test of the whole then sees nothing.
import { normalCdf } from "@fair/quantile/internal";
import { contrastOf, shareDistance } from "./contrast.js";
import { type Cells, centerInCells, formCells } from "./independence/cells.js";
import { NOTHING_LEFT, type Remainder, type Sample, type Variable } from "./independence/sample.js";
import type { Scored } from "./independence/scores.js";

/** Of a number with many values: enough for a difference that turns twice. */
const RANGES = 4;
/** Beyond this many causes, their pairs are too many to test. */
const MOST_PAIRED = 8;
/** With a p-value below this, one cause explains enough, and no pair is tried. */
const CLEAR = 1e-5;

/** Rows are compared only with a few like them, which takes out what the adjustment missed within a part. */
const LONGEST_RUN = 8;

interface Runs extends Cells {
  readonly parts: readonly number[];
}

export interface Unevenness {
  /** The places, among the sample's given variables, of those that the difference changes with. */
  readonly by: readonly number[];
  /** Corrected for the number of ways that were tried. */
  readonly pValue: number;
  /** The parts of the sample, and how many standard errors the group lies above the baseline in each. */
  readonly runs: Runs;
  readonly scores: readonly number[];
}

/** Each row's level, or its range. */
function partsOf({ codes, scores, distinct, isOrdered }: Scored): Float64Array {
  if (!isOrdered || distinct <= 2 * RANGES) return Float64Array.from(codes);
  return scores.map((score) => Math.floor(RANGES * normalCdf(score)));
}

function partitionsOf({ given, rows }: Sample): { by: number[]; parts: Float64Array }[] {
  const singles = given.flatMap((one, place) => (one.distinct > 1 ? { by: [place], parts: partsOf(one) } : []));
  const pairs = (singles.length > MOST_PAIRED ? [] : singles).flatMap((second, k) =>
    singles.slice(0, k).map((first) => ({
      by: [...first.by, ...second.by],
      parts: first.parts.map((part, i) => part * rows.length + second.parts[i]),
    })),
  );
  return [...singles, ...pairs];
}

/** Wilson and Hilferty's approximation to the upper tail of a chi-square. */
function chiSquareTail(statistic: number, degrees: number): number {
  const variance = 2 / (9 * degrees);
  return normalCdf((1 - variance - Math.cbrt(statistic / degrees)) / Math.sqrt(variance));
}

/** The rows of each part, kept in `order` and cut into runs. `parts` has the part of each run. */
function runsOf(partOfRow: Float64Array, order: Int32Array): Runs {
  const members = new Map<number, number[]>();
  for (const row of order) {
    if (!members.has(partOfRow[row])) members.set(partOfRow[row], []);
    members.get(partOfRow[row])?.push(row);
  }
  const lists = [...members.values()];
  const [ends, parts]: number[][] = [[], []];
  for (const [part, { length }] of lists.entries()) {
    const [start, count] = [ends.at(-1) ?? 0, Math.ceil(length / LONGEST_RUN)];
    for (let run = 1; run <= count; run++) {
      ends.push(start + Math.round((run * length) / count));
      parts.push(part);
    }
  }
  return { order: Int32Array.from(lists.flat()), ends, parts };
}

/** Each part's difference, in its own standard errors. Of two estimates of an error it takes the larger, as `associate` does. */
function scoreParts(runs: Runs, weights: Float64Array, membership: Float64Array, residuals: Float64Array): number[] {
  const [x, y] = [membership, residuals].map((values) => centerInCells(runs, values, weights));
  const [sums, robust, shuffled] = [0, 1, 2].map(() => new Float64Array((runs.parts.at(-1) ?? 0) + 1));
  for (const [run, end] of runs.ends.entries()) {
    const [start, part] = [runs.ends[run - 1] ?? 0, runs.parts[run]];
    let [products, xx, yy] = [0, 0, 0];
    for (let i = start; i < end; i++) {
      const weighted = weights[runs.order[i]] * x[i];
      sums[part] += weighted * y[i];
      products += (weighted * y[i]) ** 2;
      xx += weighted ** 2;
      yy += y[i] ** 2;
    }
    const spare = Math.max(1, end - start - 1);
    robust[part] += (products * (end - start)) / spare;
    shuffled[part] += (xx * yy) / spare;
  }
  return Array.from(sums, (sum, part) => sum / Math.sqrt(Math.max(robust[part], shuffled[part], NOTHING_LEFT)));
}

/** The clearest such change, over each given variable and each pair. The sample's rows must be in random order. */
export function findUnevenness(
  sample: Sample,
  contrast: Float64Array,
  { aspects, explained }: Remainder,
): Unevenness | undefined {
  const { weights } = sample;
  const partitions = partitionsOf(sample);
  const size = contrastOf(contrast, contrast);
  const membership = contrast.map((weight, i) => weight / weights[i] / size);
  const { order } = formCells([explained, ...sample.given.map(({ scores }) => scores)], weights.length);
  let clearest: Unevenness | undefined;
  for (const { by, parts } of partitions) {
    if (clearest && clearest.by.length < by.length && clearest.pValue < CLEAR) break;
    const runs = runsOf(parts, order);
    for (const { residuals, share } of aspects) {
      const scores = scoreParts(runs, weights, membership, residuals);
      const statistic = scores.reduce((sum, score) => sum + score * score, 0);
      const pValue = (chiSquareTail(statistic, scores.length) * partitions.length) / share;
      if (pValue < (clearest?.pValue ?? Infinity)) clearest = { by, pValue, runs, scores };
    }
  }
  return clearest;
}

/** The mean of the groups' distances on the two sides, in which opposite differences do not cancel. */
export function distanceOnSides(
  { rows, weights }: Sample,
  contrast: Float64Array,
  variable: Variable,
  { runs, scores }: Unevenness,
): number {
  const centered = centerInCells(
    runs,
    contrast.map((weight, i) => weight / weights[i]),
    weights,
  );
  const sides = [0, 1].map(() => new Float64Array(rows.length));
  for (const [run, end] of runs.ends.entries()) {
    const side = sides[Number(scores[runs.parts[run]] > 0)];
    for (let i = runs.ends[run - 1] ?? 0; i < end; i++) side[runs.order[i]] = centered[i] * weights[runs.order[i]];
  }
  return Math.min(1, shareDistance(rows, sides[0], variable) + shareDistance(rows, sides[1], variable));
}
