// A smooth learner gives a spike, such as a 40-hour week, almost no probability. A warp of the axis, fitted so that
// the learner's overall distribution matches the group's, widens each spike's cell until it holds its true share.

import { createRandom } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import type { QuantileModel } from "@fair/quantile";
import { takeFeatures } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import type { VariableData } from "./fit-jobs.js";
import { isAtom, type Support } from "./support.js";

/** An increasing, piecewise linear map between a variable's values and the learner's scale. */
export interface Warp {
  readonly values: Float64Array;
  readonly learned: Float64Array;
}

const SAMPLES = 4000;
/** The share from which a tie is a spike, and by which the learner must miss it. */
const NOTABLE_SHARE = 0.02;
const EVEN_KNOTS = 20;

/** Evenly spaced rows of a group, each taken in proportion to its weight. */
function systematicSample(rows: Int32Array, weights: Float64Array | undefined): Int32Array {
  const weightOf = (row: number): number => weights?.[row] ?? 1;
  const stride = rows.reduce((sum, row) => sum + weightOf(row), 0) / SAMPLES;
  let [index, covered] = [0, weightOf(rows[0])];
  return Int32Array.from({ length: SAMPLES }, (_, i) => {
    while (covered < (i + 0.5) * stride && index < rows.length - 1) covered += weightOf(rows[++index]);
    return rows[index];
  });
}

function shuffledLevels(seed: number): Float64Array {
  const random = createRandom(seed);
  const levels = new Float64Array(SAMPLES);
  for (let i = 0; i < SAMPLES; i++) {
    const other = random.below(i + 1);
    levels[i] = levels[other];
    levels[other] = (i + 0.5) / SAMPLES;
  }
  return levels;
}

/** The share of a sorted sample in an atom's cell, which at the two ends takes in everything beyond. */
function shareInCell(sample: Float64Array, support: Support, atom: number): number {
  const from = support.atoms[atom] === support.min ? 0 : countBelow(sample, support.cellLow[atom]);
  const to = support.atoms[atom] === support.max ? sample.length : countBelow(sample, support.cellHigh[atom]);
  return (to - from) / sample.length;
}

function matchKnots(observed: Float64Array, simulated: Float64Array, support: Support, spikes: number[]): Warp | null {
  const even = Array.from({ length: EVEN_KNOTS - 1 }, (_, i) => observed[((i + 1) * SAMPLES) / EVEN_KNOTS]);
  const untied = even.filter((value) => !isAtom(support, value));
  const edges = spikes.flatMap((atom) => [support.cellLow[atom], support.cellHigh[atom]]);
  const [values, learned]: number[][] = [[], []];
  for (const value of Float64Array.from([...untied, ...edges]).sort()) {
    const below = countBelow(observed, value);
    if (below === 0 || below === SAMPLES || value === support.max) continue;
    // A cut cannot divide a value that the learner itself ties.
    if (simulated[below - 1] === simulated[below]) continue;
    const cut = (simulated[below - 1] + simulated[below]) / 2;
    if (values.length > 0 && (value <= values[values.length - 1] || cut <= learned[learned.length - 1])) continue;
    values.push(value);
    learned.push(cut);
  }
  return values.length === 0 ? null : { values: Float64Array.from(values), learned: Float64Array.from(learned) };
}

/** The warp for one group, or null when the learner already gives its spikes their share. */
export function fitWarp(
  model: QuantileModel,
  data: VariableData,
  support: Support,
  group: number,
  seed: number,
): Warp | null {
  const members = rowsWhere(data.y.length, (row) => data.x.strata[row] === group);
  const rows = systematicSample(members, data.weights);
  const observed = Float64Array.from(rows, (row) => data.y[row]).sort();
  const spikes = Array.from(support.atoms.keys()).filter(
    (atom) => shareInCell(observed, support, atom) >= NOTABLE_SHARE,
  );
  if (spikes.length === 0) return null;
  const simulated = model.quantile(takeFeatures(data.x, rows), shuffledLevels(seed)).sort();
  const isMissed = (atom: number): boolean => {
    const share = shareInCell(observed, support, atom);
    const noise = Math.sqrt((share * (1 - share)) / Math.min(members.length, SAMPLES));
    return Math.abs(shareInCell(simulated, support, atom) - share) > Math.max(NOTABLE_SHARE / 2, 2 * noise);
  };
  return spikes.some(isMissed) ? matchKnots(observed, simulated, support, spikes) : null;
}
