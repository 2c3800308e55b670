// How far to go by the leaves' ratios, judged on rows that a tree has not seen.
import { runKernel } from "../../kernels/kernels.js";
import { belief, COSTS, mix } from "../evidence.js";
import type { Problem } from "../problem.js";
import { dot } from "../vectors.js";
import { OWN_SCALE, type Ratios, type Trust } from "./ratios.js";

function gainOf({ heldOut, used }: Ratios, weights: Float64Array, { leaves, own }: Trust): number {
  return runKernel("gainOf", {
    heldOut,
    weights: weights.subarray(0, heldOut.length / 4),
    floor: 1 - leaves,
    forShared: (leaves * (1 - own)) / used,
    forOwn: (OWN_SCALE * leaves * own) / used,
  }).returned;
}

const LEAF_TRUSTS = [0.1, 0.25, 0.45, 0.65, 0.8, 0.9, 0.96, 0.99];
const OWN_TRUSTS = [0.1, 0.25, 0.5, 0.75, 0.95];
/** Plain forests go by each stratum's own rows, wherever a leaf has any. */
const PLAIN: Trust = { leaves: 0.999, own: 0.99 };

/** The posterior mean trust, with the leaves' odds times `caution`. A stratum's own counts must bring `ownCost`. */
export function weighRatios({ sample, settings }: Problem, ratios: Ratios, ownCost: number, caution: number): Trust {
  const hasStrata = sample.strataCount > 1;
  if (settings.smooth === false) return { ...PLAIN, own: hasStrata ? PLAIN.own : 0 };
  const gain = (leaves: number, own: number): number => gainOf(ratios, sample.weights, { leaves, own });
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
