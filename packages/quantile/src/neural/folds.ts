// Several networks are trained side by side, each without one fold of the clusters. A training row is answered by the
// network that never saw it, and a new row by the average of them all.
import { keyedUniform, type Random } from "@fair/core";
import { countAtMost } from "@fair/core/internal";

export const FOLDS = 5;
/** The share of the next fold on which a network decides when to stop. It is not trained on those rows either. */
const VALIDATION_SHARE = 0.75;
const MOST_VALIDATION_ROWS = 1500;

/** The rows of one network. */
export interface Split {
  readonly training: readonly number[];
  /** The total weight up to and including each training row. */
  readonly cumulativeWeights: Float64Array;
  readonly validation: readonly number[];
}

/** A cluster's fold is the whole part of this. It depends on nothing else, so a model need not keep the clusters. */
function placeOf(foldSeed: number, cluster: number): number {
  return FOLDS * keyedUniform(foldSeed, cluster);
}

export function foldOf(foldSeed: number, cluster: number): number {
  return Math.floor(placeOf(foldSeed, cluster));
}

export function splitRows(foldSeed: number, clusters: Int32Array | undefined, weights: Float64Array): Split[] {
  const rows = [...weights.keys()];
  const places = rows.map((row) => placeOf(foldSeed, clusters?.[row] ?? row));
  const validationShare = Math.min(VALIDATION_SHARE, (FOLDS * MOST_VALIDATION_ROWS) / rows.length);
  return Array.from({ length: FOLDS }, (_, fold) => {
    const pastFold = (row: number): number => (places[row] - fold + FOLDS) % FOLDS;
    const outside = rows.filter((row) => pastFold(row) >= 1);
    // With only a handful of clusters a part may be empty, and then borrows rows.
    const orElse = (part: number[]): number[] => [part, outside, rows].find(({ length }) => length > 0) ?? rows;
    const training = orElse(outside.filter((row) => pastFold(row) >= 1 + validationShare));
    const validation = orElse(outside.filter((row) => pastFold(row) < 1 + validationShare));
    const cumulativeWeights = Float64Array.from(training, (row) => weights[row]);
    for (let i = 1; i < training.length; i++) cumulativeWeights[i] += cumulativeWeights[i - 1];
    return { training, cumulativeWeights, validation };
  });
}

/** Draws a training row in proportion to its weight, from the given one of some equal slices of the total. */
export function drawRow({ training, cumulativeWeights }: Split, slice: number, slices: number, random: Random): number {
  const wanted = ((slice + random.uniform()) / slices) * cumulativeWeights[training.length - 1];
  return training[Math.min(training.length - 1, countAtMost(cumulativeWeights, wanted))];
}
