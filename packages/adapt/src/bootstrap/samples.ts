// What each replicate is fitted on. It depends only on the rows, the seeds and the replicate's own index.
import { deriveSeed } from "@fair/core";
import { is, type OptionRule } from "@fair/core/internal";
import { fewestReplicates, resampleWithinGroups } from "@fair/metrics/internal";
import type { Samples, WalkProblem } from "@fair/transport/internal";

/** What varies between replicates: the training "sample", the "quantile" draws, or "both". */
export type BootstrapMode = "sample" | "quantile" | "both";

const USUAL_REPLICATES = 50;
export const DEFAULT_LEVEL = 0.95;
export const replicatesRule: OptionRule = is.whole(1, 100_000);

/** Each is a refit, so a level that needs more than this must be asked for with its replicates. */
const MOST_DEFAULT_REPLICATES = 2000;

export function defaultReplicates(level: number): number {
  return Math.min(MOST_DEFAULT_REPLICATES, Math.max(USUAL_REPLICATES, fewestReplicates(level)));
}

/**
 * Draws people within groups, each with all their rows, in ascending order. Rows without weight take no part in any
 * fit, so drawing them would only shrink the sample.
 */
function createResampler({ groups, training }: WalkProblem): (seed: number) => Int32Array {
  const people = training.clusters as Int32Array;
  const hasWeight = (row: number): boolean => training.weights?.[row] !== 0;
  const members = groups.map(() => new Set<number>());
  for (const [row, person] of people.entries()) if (hasWeight(row)) members[training.group[row]].add(person);
  const pools = members.map((group) => Int32Array.from(group).sort());
  return (seed) => {
    const copies = new Int32Array(people.length);
    for (const person of resampleWithinGroups(pools, seed)) copies[person]++;
    const rows: number[] = [];
    for (const [row, person] of people.entries()) {
      for (let copy = 0; hasWeight(row) && copy < copies[person]; copy++) rows.push(row);
    }
    return Int32Array.from(rows);
  };
}

/** The samples of `count` replicates, from index `first`. */
export function bootstrapSamples(problem: WalkProblem, mode: BootstrapMode, count: number, first: number = 0): Samples {
  const { seed, drawSeed } = problem;
  const resample = createResampler(problem);
  const sampleOf: Samples["at"] = (index) => ({
    ...(mode !== "quantile" && {
      resampled: { rows: resample(deriveSeed(seed, "resample", index)), seed: deriveSeed(seed, "refit", index) },
    }),
    drawSeed: mode === "sample" ? drawSeed : deriveSeed(drawSeed, "redraw", index),
  });
  return { count, at: (place) => sampleOf(first + place) };
}
