// Whether strata plainly differ, which decides how freely a model may let them differ further.
import { countBelow } from "@fair/core/internal";
import { type Sample, sum } from "./sample.js";
import { cutPoints } from "./search.js";

/** A number is compared in this many bins. */
const BINS = 8;
/** Pearson's statistic must exceed its degrees of freedom by this many of their roots: for one, 3.5 standard errors. */
const PLAIN_MARGIN = 11;

/** Whether the strata's shares of some codes differ. A missing code counts as one more. */
function differInCodes(
  { strata, strataCount, weights }: Sample,
  codeAt: (row: number) => number,
  size: number,
): boolean {
  const cells = new Float64Array(strataCount * size);
  const [sizes, totals] = [new Float64Array(strataCount), new Float64Array(size)];
  for (let row = 0; row < strata.length; row++) {
    const code = codeAt(row);
    cells[strata[row] * size + code] += weights[row];
    sizes[strata[row]] += weights[row];
    totals[code] += weights[row];
  }
  const everyone = sum(sizes);
  let [pearson, freedom] = [0, 0];
  for (const [at, seen] of cells.entries()) {
    const [stratumShare, codeShare] = [sizes[Math.floor(at / size)] / everyone, totals[at % size] / everyone];
    const due = everyone * stratumShare * codeShare;
    // One more row in each cell keeps the nearly empty ones from deciding.
    pearson += ((seen - due) * (seen - due)) / (due + 1);
    freedom += (due * (1 - stratumShare) * (1 - codeShare)) / (due + 1);
  }
  return freedom > 0 && pearson > freedom + PLAIN_MARGIN * Math.sqrt(Math.max(1, freedom));
}

/** `levels` is the number of a category's levels, if the values are their codes. */
export function differIn(sample: Sample, values: Float64Array, levels?: number): boolean {
  if (sample.strataCount < 2) return false;
  if (levels) return differInCodes(sample, (row) => (Number.isNaN(values[row]) ? levels : values[row]), levels + 1);
  const cuts = cutPoints(values, BINS);
  return differInCodes(sample, (row) => countBelow(cuts, values[row]), cuts.length + 1);
}

export function differInParents(sample: Sample): boolean {
  return sample.columns.some(({ values, levels }) => differIn(sample, values, levels?.length));
}
