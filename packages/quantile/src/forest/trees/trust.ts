// How far to go by the leaves' ratios, judged on rows that a tree has not seen.
import { log } from "../../portable-math.js";
import { belief, COSTS, mix } from "../evidence.js";
import type { Problem } from "../problem.js";
import type { Sample } from "../sample.js";
import { dot } from "../vectors.js";
import type { Grown } from "./grow.js";
import { type Expected, OWN_SCALE, type Ratios, type Trust } from "./ratios.js";

/** Rows are judged until this many entries have been read, or this many rows. */
const JUDGED = { entries: 2e7, rows: 10_000 };

/** Four numbers for each of the first rows: the shared ratio of its cell and the mean of all, and the same for its stratum. */
function heldOutRatios(
  ratios: Ratios,
  unseen: Int32Array,
  { count, strata }: Sample,
  { cells, size, chances, isByRow }: Expected,
): Float64Array {
  const { starts, shared, own, cells: entryCells, strata: entryStrata } = ratios;
  const used = (unseen.length / count) | 0;
  const sums = new Float64Array(4 * Math.min(count, JUDGED.rows));
  let row = 0;
  for (let read = 0; 4 * row < sums.length && read < JUDGED.entries; row++) {
    const from = size * (isByRow ? row : strata[row]);
    const cell = cells[row];
    const stratum = strata[row];
    let sharedHit = 0;
    let sharedMean = 0;
    let ownHit = 0;
    let ownMean = 0;
    for (let k = row * used; k < (row + 1) * used; k++) {
      const end = starts[unseen[k] + 1];
      read += end - starts[unseen[k]];
      for (let entry = starts[unseen[k]]; entry < end; entry++) {
        const mine = own[entry] * Number(entryStrata[entry] === stratum);
        const chance = chances[from + entryCells[entry]];
        sharedMean += chance * shared[entry];
        ownMean += chance * mine;
        if (entryCells[entry] !== cell) continue;
        sharedHit += shared[entry];
        ownHit += mine;
      }
    }
    sums[4 * row] = sharedHit / used;
    sums[4 * row + 1] = sharedMean / used;
    sums[4 * row + 2] = ownHit / used;
    sums[4 * row + 3] = ownMean / used;
  }
  return sums.subarray(0, 4 * row);
}

function gainOf(sums: Float64Array, weights: Float64Array, { leaves, own }: Trust): number {
  const [floor, forShared, forOwn] = [1 - leaves, leaves * (1 - own), OWN_SCALE * leaves * own];
  let gain = 0;
  for (let at = 0; at < sums.length; at += 4) {
    const hit = floor + forShared * sums[at] + forOwn * sums[at + 2];
    gain += weights[at >> 2] * log(hit / (floor + forShared * sums[at + 1] + forOwn * sums[at + 3]));
  }
  return gain;
}

const LEAF_TRUSTS = [0.1, 0.25, 0.45, 0.65, 0.8, 0.9, 0.96, 0.99];
const OWN_TRUSTS = [0.1, 0.25, 0.5, 0.75, 0.95];
/** Plain forests go by each stratum's own rows, wherever a leaf has any. */
const PLAIN: Trust = { leaves: 0.999, own: 0.99 };

/** The posterior mean trust, with the leaves' odds times `caution`. A stratum's own counts must bring `ownCost`. */
export function weighRatios(
  { sample, settings }: Problem,
  ratios: Ratios,
  { unseen }: Grown,
  expected: Expected,
  ownCost: number,
  caution: number,
): Trust {
  const hasStrata = sample.strataCount > 1;
  if (settings.smooth === false) return { ...PLAIN, own: hasStrata ? PLAIN.own : 0 };
  const sums = heldOutRatios(ratios, unseen, sample, expected);
  const gain = (leaves: number, own: number): number => gainOf(sums, sample.weights, { leaves, own });
  const bestLeaves = (own: number): { leaves: number; merit: number } => {
    const { merit, shares } = mix(LEAF_TRUSTS.map((leaves) => gain(leaves, own)));
    return { leaves: dot(shares, LEAF_TRUSTS), merit };
  };
  const shared = bestLeaves(0);
  const tried = hasStrata && mix(OWN_TRUSTS.map((own) => gain(shared.leaves, own)));
  const own = tried ? belief(tried.merit - gain(shared.leaves, 0) - ownCost) * dot(tried.shares, OWN_TRUSTS) : 0;
  const { leaves, merit } = own > 0 ? bestLeaves(own) : shared;
  return { leaves: (belief(merit - COSTS.shared) * caution * leaves) / (1 - leaves + caution * leaves), own };
}
