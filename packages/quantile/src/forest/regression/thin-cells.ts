import type { Design } from "./design.js";
import { ALL_STRATA, type Term } from "./selection.js";

/**
 * A cell is thin for a stratum that has less than this part of its overall share there. Its twins then rest on few
 * rows, which cannot prove a difference, and pooling would replace it by that of the cells where the stratum is common.
 */
const THIN = 0.5;
/** A thin cell matters if it holds this share of all rows, and can be measured from this many of the stratum's. */
const LEAST_CELL_SHARE = 0.05;
const FEWEST_IN_CELL = 10;

/** The terms that give a stratum its own level in each cell that is thin for it, or for the others. */
export function thinCells({ sample, inputs, sparse, contrasts, others }: Design): Term[] {
  const { count, strata, strataCount, weights } = sample;
  if (others.length === 0) return [];
  const [sizes, cells] = [new Float64Array(strataCount), new Float64Array(inputs.length * strataCount)];
  for (let row = 0; row < count; row++) {
    sizes[strata[row]] += weights[row];
    for (let at = sparse.starts[row]; at < sparse.starts[row + 1]; at++) {
      cells[sparse.indices[at] * strataCount + strata[row]] += weights[row];
    }
  }
  const everyone = sizes.reduce((total, size) => total + size);
  return inputs.flatMap((input, index) => {
    if (input.as === "number") return [];
    const held = cells.subarray(index * strataCount, (index + 1) * strataCount);
    const cell = held.reduce((total, size) => total + size);
    const isThin = (own: number, all: number): boolean => own >= FEWEST_IN_CELL && own / cell < (THIN * all) / everyone;
    const thin = contrasts.filter(
      ({ stratum }) => isThin(held[stratum], sizes[stratum]) || isThin(cell - held[stratum], everyone - sizes[stratum]),
    );
    if (cell < LEAST_CELL_SHARE * everyone || thin.length === 0) return [];
    return [ALL_STRATA, ...thin.map(({ stratum }) => stratum)].map((stratum) => ({ feature: index + 1, stratum }));
  });
}
