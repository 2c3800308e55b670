// A smooth learner gives a spike, such as a 40-hour week, almost no probability. A warp of the axis, fitted so that
// the learner's overall distribution matches the group's, widens each spike's cell until it holds its true share.

import { createRandom } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import type { QuantileModel } from "@fair/quantile";
import { takeFeatures, tally } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import { findHeaps } from "../values/measure-support.js";
import { isAmong, type Support } from "../values/support.js";
import { systematicSample } from "./balance.js";
import type { VariableData } from "./fit-jobs.js";

/** An increasing, piecewise linear map between a variable's values and the learner's scale. */
export interface Warp {
  readonly values: Float64Array;
  readonly learned: Float64Array;
}

/** Draws from the learner: enough to see a heap of a quarter of a percent, in a group large enough to have one. */
const FEWEST_SAMPLES = 4000;
const MOST_SAMPLES = 16_000;
/** The share from which a tie is a spike, and by which the learner must miss it. */
const NOTABLE_SHARE = 0.02;
const EVEN_KNOTS = 20;
/** Where the learner misses the heaps, every value that this many of the group have gets its share. */
const FEWEST_IN_HEAP = 2;
/** A miss of this many standard errors is no accident. */
const NOISE_FACTOR = 2;

function shuffledLevels(seed: number, samples: number): Float64Array {
  const random = createRandom(seed);
  const levels = new Float64Array(samples);
  for (let i = 0; i < samples; i++) {
    const other = random.below(i + 1);
    levels[i] = levels[other];
    levels[other] = (i + 0.5) / samples;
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
  const even = Array.from(
    { length: EVEN_KNOTS - 1 },
    (_, i) => observed[Math.floor(((i + 1) * observed.length) / EVEN_KNOTS)],
  );
  const untied = even.filter((value) => !isAmong(support.atoms, value));
  const edges = spikes.flatMap((atom) => [support.cellLow[atom], support.cellHigh[atom]]);
  const [values, learned]: number[][] = [[], []];
  for (const value of Float64Array.from([...untied, ...edges]).sort()) {
    const below = countBelow(observed, value);
    if (below === 0 || below === observed.length || value === support.max) continue;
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
  const samples = Math.min(Math.max(members.length, FEWEST_SAMPLES), MOST_SAMPLES);
  const rows = systematicSample(members, data.weights, samples);
  const observed = Float64Array.from(rows, (row) => data.y[row]).sort();
  const people = Math.min(members.length, samples);
  const atomsFrom = (share: number): number[] =>
    Array.from(support.atoms.keys()).filter((atom) => shareInCell(observed, support, atom) >= share);
  const spikes = atomsFrom(NOTABLE_SHARE);
  const heaped = findHeaps(tally(Float64Array.from(members, (row) => data.y[row])));
  const heaps = Array.from(support.atoms.keys()).filter((atom) => isAmong(heaped, support.atoms[atom]));
  if (spikes.length + heaps.length === 0) return null;
  const simulated = model.quantile(takeFeatures(data.x, rows), shuffledLevels(seed, samples)).sort();
  const areMissed = (atoms: readonly number[], least: number): boolean => {
    const [share, learned] = [observed, simulated].map((sample) =>
      atoms.reduce((sum, atom) => sum + shareInCell(sample, support, atom), 0),
    );
    return Math.abs(learned - share) > Math.max(least, NOISE_FACTOR * Math.sqrt((share * (1 - share)) / people));
  };
  const [largest = 0] = heaps.toSorted((a, b) => shareInCell(observed, support, b) - shareInCell(observed, support, a));
  const lesser = heaps.filter((atom) => atom !== largest);
  // Half a person less, since a systematic sample gives each only about their share.
  if (areMissed(lesser, 0)) return matchKnots(observed, simulated, support, atomsFrom((FEWEST_IN_HEAP - 0.5) / people));
  const isNeeded = areMissed(heaps, 0) || spikes.some((atom) => areMissed([atom], NOTABLE_SHARE / 2));
  return isNeeded ? matchKnots(observed, simulated, support, [...spikes, ...heaps]) : null;
}
