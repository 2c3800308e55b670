// What the baseline's mechanism gives for each person's controls, by a model that has not seen that person.

import type { Column } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import { type Features, forest } from "@fair/quantile";
import { takeFeatures, takeValues } from "@fair/quantile/internal";
import { designOf, mixOf } from "./estimator/design.js";
import { readPair } from "./estimator/pair.js";
import { partitionBy } from "./estimator/partition.js";
import { byName, type Study } from "./study.js";

/** A mean is that of this many evenly spread quantiles. What it misses of the tails is put back on average. */
const QUANTILES = 8;

export interface Expectations {
  readonly expected: Float64Array;
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** The fewest people in the baseline from whom a range at this level can be told. */
export function fewestForRange(level: number): number {
  return Math.ceil((1 + level) / (1 - level) - 1e-9);
}

/** The conformal margin (Romano, Patterson and Candès 2019): no more than the share `tail` of new misses exceed it. */
function marginOf(misses: Float64Array, tail: number): number {
  return misses.sort()[Math.min(misses.length, Math.ceil((misses.length + 1) * (1 - tail) - 1e-9)) - 1];
}

/**
 * The controls, and each cell's share of people outside the baseline. A model shrinks small
 * cells towards the rest, and without that share (Mundlak 1978) it would take a group's low-paid jobs for underpayment.
 */
function featuresOf({ people, controls, baseline }: Study): Features {
  const rows = people.group.map((_, row) => row);
  const isMember = Float64Array.from(people.group, (group) => Number(group !== baseline));
  const pair = readPair(people, { rows, isMember }, byName(controls));
  const { cells } = designOf(pair.controls, pair);
  const columns = byName(controls).map((column, j): Column => ({ ...column, name: `control ${j}` }));
  for (const mix of mixOf(cells, isMember)) columns.push({ name: "mix", ...mix });
  return { rowCount: rows.length, columns };
}

export async function expectationsOf(study: Study, signal: AbortSignal | undefined): Promise<Expectations> {
  const { people, rows, outcome, seed, level } = study;
  const { group, weights } = people;
  // The people of a counted row are the same record, and would give each other away.
  const clusters = people.counts ? people.kept : people.clusters;
  const everyone = featuresOf(study);
  const { codes: strata } = partitionBy({ values: new Float64Array(group) }, rows);
  const model = await forest().fit(
    {
      x: { ...takeFeatures(everyone, rows), strata },
      y: takeValues(outcome, rows),
      weights: weights && takeValues(weights, rows),
      clusters: takeValues(clusters, rows),
    },
    { seed, signal },
  );
  const baseline = rows.filter((row) => group[row] === study.baseline);
  const asBaseline = { ...everyone, strata: group.map(() => strata[rows.indexOf(baseline[0])]), leaveOut: clusters };
  const tail = (1 - level) / 2;
  const quantiles: Float64Array[] = [];
  for (const u of [tail, 1 - tail, ...Array.from({ length: QUANTILES }, (_, k) => (k + 0.5) / QUANTILES)]) {
    await checkpoint(signal);
    quantiles.push(model.quantile(asBaseline, new Float64Array(group.length).fill(u)));
  }
  const [lows, highs, ...inner] = quantiles;
  const means = lows.map((_, row) => inner.reduce((total, values) => total + values[row], 0) / QUANTILES);
  const ofBaseline = (of: (row: number) => number): Float64Array => Float64Array.from(baseline, of);
  const total = (of: (row: number) => number): number =>
    baseline.reduce((sum, row) => sum + (weights?.[row] ?? 1) * of(row), 0);
  const shift = total((row) => outcome[row] - means[row]) / total(() => 1);
  const under = marginOf(
    ofBaseline((row) => lows[row] - outcome[row]),
    tail,
  );
  const over = marginOf(
    ofBaseline((row) => outcome[row] - highs[row]),
    tail,
  );
  const expected = means.map((mean) => mean + shift);
  return {
    expected,
    low: lows.map((low, row) => Math.min(low - under, expected[row])),
    high: highs.map((high, row) => Math.max(high + over, expected[row])),
  };
}
