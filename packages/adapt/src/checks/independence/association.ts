// Shah and Peters' generalised covariance measure, within cells: given independence, residuals are uncorrelated
// if either variable's mean is adjusted for well, whatever the distribution of the noise.
import { normalTails, takeValues } from "@fair/quantile/internal";
import { type Fit, innerProduct } from "./adjustment.js";
import { type Cells, centerInCells, differBetweenCells, formCells, oneCell } from "./cells.js";
import { leadingDirection } from "./leading-direction.js";
import { NOTHING_LEFT, type Remainder, type Sample } from "./sample.js";

export interface Association {
  /** The first partial canonical correlation, from 0 to 1. */
  readonly effect: number;
  readonly pValue: number;
}

/** Rows that must be left once the adjustment has had its share, for the normal approximation to hold. */
export const FEWEST_SPARE_ROWS = 20;
const LARGE_CELL = 20;

/**
 * When the large products lie against the covariance, a sample that is short of them overstates it and understates
 * its error at once. Hall's transformation (1992) takes that out. It is used only to lower a score.
 */
function discountSkew(score: number, skew: number): number {
  // Cubes are written as products, since `** 3` differs in its last bit between versions of Node.
  const corrected = score + (skew * score ** 2) / 3 + (skew ** 2 * score ** 2 * score) / 27 + skew / 6;
  return Math.max(0, Math.min(score, corrected));
}

/**
 * The covariance in standard errors. Of two estimates of the error it takes the larger: the rows' own products allow
 * for unequal variances, and shuffling within cells allows for rare classes that happen never to meet.
 */
function standardScore({ ends }: Cells, x: Float64Array, y: Float64Array, weights: Float64Array): number {
  let [covariance, robust, shuffled, third, start] = [0, 0, 0, 0, 0];
  for (const end of ends) {
    let [total, squares, xx, yy, xy, products, cubes] = [0, 0, 0, 0, 0, 0, 0];
    for (let i = start; i < end; i++) {
      const product = weights[i] * x[i] * y[i];
      xy += product;
      products += product * product;
      cubes += product * product * product;
      total += weights[i];
      squares += weights[i] * weights[i];
      xx += weights[i] * x[i] * x[i];
      yy += weights[i] * y[i] * y[i];
    }
    // Centering divided by the cell's own total weight, and so a few rows' weights no longer undo a biased selection.
    // Multiplying it back gives a sum over pairs of rows, each with both its weights, which does.
    const meanWeight = total / (end - start);
    const scale = (meanWeight * meanWeight * (end - start)) / Math.max(1, end - start - 1);
    covariance += meanWeight * xy;
    robust += scale * products;
    third += scale * meanWeight * cubes;
    shuffled += (scale * squares * xx * yy) / (total * total);
    start = end;
  }
  const error = Math.sqrt(Math.max(robust, shuffled, NOTHING_LEFT ** 2));
  return discountSkew(Math.abs(covariance) / error, (Math.sign(covariance) * third) / (error ** 2 * error));
}

function orthonormal(vectors: readonly Float64Array[], weights: Float64Array): Float64Array[] {
  const units: Float64Array[] = [];
  for (const vector of vectors) {
    const rest = vector.slice();
    for (const unit of units) {
      const along = innerProduct(rest, unit, weights);
      for (let i = 0; i < rest.length; i++) rest[i] -= along * unit[i];
    }
    const square = innerProduct(rest, rest, weights);
    if (!(square > NOTHING_LEFT)) continue;
    const length = Math.sqrt(square);
    for (let i = 0; i < rest.length; i++) rest[i] /= length;
    units.push(rest);
  }
  return units;
}

/** Small cells cost a third of the rows' information, so they are used only where the adjustment missed something. */
function chooseCells({ given, weights }: Sample, x: Remainder, y: Remainder): Cells {
  const cells = formCells([x.explained, y.explained, ...given.map((one) => one.scores)], weights.length);
  const areLarge = cells.ends.length * LARGE_CELL <= weights.length;
  const isMissed = ({ residuals }: Fit): boolean => differBetweenCells(cells, residuals, weights);
  return areLarge || [...x.aspects, ...y.aspects].some(isMissed) ? cells : oneCell(weights.length);
}

/** Undefined when either variable has nothing left to vary, or the rows are too few. */
export function associate(sample: Sample, x: Remainder, y: Remainder): Association | undefined {
  const count = sample.rows.length;
  if (count - sample.rank < Math.max(FEWEST_SPARE_ROWS, count / 3)) return undefined;
  const cells = chooseCells(sample, x, y);
  const weights = takeValues(sample.weights, cells.order);
  const [xs, ys] = [x, y].map(({ aspects }) =>
    aspects.map((one) => centerInCells(cells, one.residuals, sample.weights)),
  );
  const [xUnits, yUnits] = [xs.slice(0, x.freedom), ys.slice(0, y.freedom)].map((some) => orthonormal(some, weights));
  if (xUnits.length === 0 || yUnits.length === 0) return undefined;
  const pValues = x.aspects.flatMap((a, i) =>
    y.aspects.map((b, j) => {
      // Fitted residuals are smaller than true ones, which would understate the error.
      const shrinkage = Math.sqrt(Math.max(0, 1 - Math.max(a.rank, b.rank) / count));
      return normalTails(shrinkage * standardScore(cells, xs[i], ys[j], weights)) / (a.share * b.share);
    }),
  );
  const { stretch } = leadingDirection(xUnits.map((a) => yUnits.map((b) => innerProduct(a, b, weights))));
  return { effect: Math.min(1, stretch), pValue: Math.min(1, ...pValues) };
}
