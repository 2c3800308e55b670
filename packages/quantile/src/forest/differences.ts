// Whether strata plainly differ, which decides how freely a model may let them differ further.
import { countBelow } from "@fair/core/internal";
import type { Sample } from "./sample.js";
import { cutPoints } from "./search.js";
import { sum } from "./vectors.js";

/** A number is compared in this many bins. */
const BINS = 8;
/** Pearson's statistic must exceed its degrees of freedom by this many of their roots: for one, 3.5 standard errors. */
const PLAIN_MARGIN = 11;

function crossTabulate(
  { strata, weights }: Sample,
  codes: Int32Array,
  cells: Float64Array,
  sizes: Float64Array,
  totals: Float64Array,
): void {
  for (let row = 0; row < codes.length; row++) {
    cells[strata[row] * totals.length + codes[row]] += weights[row];
    sizes[strata[row]] += weights[row];
    totals[codes[row]] += weights[row];
  }
}

/** A missing level counts as one more. */
function levelCodes(values: Float64Array, levels: number): Int32Array {
  const codes = new Int32Array(values.length);
  for (let row = 0; row < codes.length; row++) codes[row] = Number.isNaN(values[row]) ? levels : values[row];
  return codes;
}

function binCodes(values: Float64Array, cuts: Float64Array): Int32Array {
  const codes = new Int32Array(values.length);
  for (let row = 0; row < codes.length; row++) codes[row] = countBelow(cuts, values[row]);
  return codes;
}

/** Whether the strata's shares of some codes differ. */
function differInCodes(sample: Sample, codes: Int32Array, size: number): boolean {
  const cells = new Float64Array(sample.strataCount * size);
  const [sizes, totals] = [new Float64Array(sample.strataCount), new Float64Array(size)];
  crossTabulate(sample, codes, cells, sizes, totals);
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
  if (levels) return differInCodes(sample, levelCodes(values, levels), levels + 1);
  const cuts = cutPoints(values, BINS);
  return differInCodes(sample, binCodes(values, cuts), cuts.length + 1);
}

export function differInParents(sample: Sample): boolean {
  return sample.columns.some(({ values, levels }) => differIn(sample, values, levels?.length));
}
