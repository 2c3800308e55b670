// Checks that a model's answers form a distribution, and the right one.
import { cdf } from "../cdf.js";
import type { Features, QuantileModel } from "../learner.js";
import { slicesOf, trueRank } from "./simulation.js";
import { demand, examine, finiteAnswer, meanWhere, quantilesAt, type Trial } from "./trial.js";

const INNER_LEVELS = Array.from({ length: 39 }, (_, step) => (step + 1) / 40);
const LEVELS = [1e-9, 1e-4, 0.005, ...INNER_LEVELS, 0.995, 1 - 1e-4, 1 - 1e-9];
/** Each is about four standard errors of a sound learner on these rows. */
const OVERALL_TOLERANCE = 0.075;
export const SLICE_TOLERANCE = 0.13;
const INVERSE_TOLERANCE = 1e-3;

export async function checkAnswers({ model, test }: Trial): Promise<void> {
  await examine(await model(), (fitted) => [test.u, 1e-9, 1 - 1e-9].map((u) => quantilesAt(fitted, test.x, u)));
}

export function demandMonotone(model: QuantileModel, x: Features): void {
  const curves = LEVELS.map((level) => quantilesAt(model, x, level));
  for (let step = 1; step < LEVELS.length; step++) {
    const [lower, upper] = [curves[step - 1], curves[step]];
    const row = upper.findIndex((value, i) => value < lower[i] - 1e-12 * Math.abs(value));
    const fall = `from ${lower[row]} at u = ${LEVELS[step - 1]} to ${upper[row]} at u = ${LEVELS[step]}`;
    demand(row < 0, `the quantiles of row index ${row} fall ${fall}.`);
  }
}

export async function checkMonotone({ model, test }: Trial): Promise<void> {
  await examine(await model(), (fitted) => demandMonotone(fitted, test.x));
}

/** `rankOf` gives the true probability of at most a value, for a row of `x`. */
export function demandCalibrated(
  model: QuantileModel,
  x: Features,
  rankOf: (value: number, row: number) => number,
  slices: readonly [string, (row: number) => boolean][],
  tolerance: number = OVERALL_TOLERANCE,
): void {
  for (const level of [0.1, 0.25, 0.5, 0.75, 0.9]) {
    const ranks = quantilesAt(model, x, level).map(rankOf);
    const compare = (rows: string, share: number, most: number): void => {
      const found = `${(100 * share).toFixed(0)}% of values lie below the ${level}-quantile`;
      demand(Math.abs(share - level) <= most, `among ${rows}, ${found}.`);
    };
    compare("new rows", meanWhere(ranks), tolerance);
    for (const [rows, includes] of slices) compare(rows, meanWhere(ranks, includes), SLICE_TOLERANCE);
  }
}

export async function checkCalibration({ model, test }: Trial): Promise<void> {
  await examine(await model(), (fitted) =>
    demandCalibrated(fitted, test.x, (value, row) => trueRank(test, row, value), slicesOf(test)),
  );
}

function ranksAt(model: QuantileModel, x: Features, y: Float64Array): Float64Array {
  const ranks = finiteAnswer("cdf", cdf(model, structuredClone(x), y.slice()), x.rowCount);
  const outside = ranks.find((rank) => rank < 0 || rank > 1);
  demand(outside === undefined, `cdf returned ${outside}, which is not a probability.`);
  return ranks;
}

/** A distribution may have steps, so u need only lie between the cdf just below its quantile and just above. */
export function demandInverse(model: QuantileModel, x: Features, u: Float64Array): void {
  const values = quantilesAt(model, x, u);
  const [low, high] = [-1e-7, 1e-7].map((offset) => values.map((value) => value + offset));
  const ranks = [ranksAt(model, x, low), ranksAt(model, x, high)];
  const row = u.findIndex((at, i) => ranks[0][i] > at + INVERSE_TOLERANCE || ranks[1][i] < at - INVERSE_TOLERANCE);
  demand(row < 0, `the ${u[row]}-quantile of row index ${row} is ${values[row]}, where cdf gives ${ranks[1][row]}.`);
  const pair = model.cdfPair?.(x, low, high);
  for (const side of pair ? [0, 1] : []) {
    const paired = finiteAnswer("cdfPair", pair?.[side], x.rowCount);
    const agrees = paired.every((rank, i) => Math.abs(rank - ranks[side][i]) <= INVERSE_TOLERANCE);
    demand(agrees, "cdfPair disagrees with cdf.");
  }
}

export async function checkCdf({ model, test }: Trial): Promise<void> {
  await examine(await model(), (fitted) => {
    demandInverse(fitted, test.x, test.u);
    const [below, above] = [-1e6, 1e6].map((far) => ranksAt(fitted, test.x, new Float64Array(test.u.length).fill(far)));
    demand(meanWhere(below) < 0.05 && meanWhere(above) > 0.95, "cdf does not run from 0 to 1.");
  });
}
