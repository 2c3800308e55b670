// Whether the strata differ is decided here, for all variables together. One variable cannot tell a small real
// difference from chance, but ten weak proxies add up, and noise does not.
import { exp, log } from "../portable-math.js";
import { belief, logFactor, mix } from "./evidence.js";
import type { ForestState, Training } from "./state.js";
import { addScaled, scaled } from "./vectors.js";

/** Any variable may differ plainly, by a variance of this many squared standard errors. That says nothing of the others. */
const PLAIN = { share: 0.15, sizes: [16, 128] };
/** Of the rest, either none or nearly all differ weakly, with these prior odds. */
const WEAK = { shares: [0, 0.97], odds: [1.35, 1], sizes: [1.5, 4] };
/** A level is what closes the gap, so it is kept whole soon after it becomes likely: for a lone variable, at 2 standard errors. */
const STEEPNESS = 2;
/** Beyond this, more evidence changes no weight. */
const CERTAIN = 100;

/** The weight of each difference, from their squared normal scores. */
export function weighTogether(squares: readonly number[]): number[] {
  const factors = (size: number): number[] => squares.map((square) => logFactor(Math.min(square, CERTAIN), size));
  const large = PLAIN.sizes.map(factors);
  const plain = squares.map((_, v) => PLAIN.share * exp(mix(large.map((all) => all[v])).merit));
  const worlds = WEAK.shares.flatMap((share, k) =>
    WEAK.sizes.map((size) => {
      const none = (1 - PLAIN.share) * (1 - share);
      const totals = factors(size).map((factor, v) => none + plain[v] + (1 - PLAIN.share) * share * exp(factor));
      const merit = totals.reduce((sum, total) => sum + log(total), log(WEAK.odds[k]));
      return { merit, nulls: totals.map((total) => none / total) };
    }),
  );
  const { shares } = mix(worlds.map(({ merit }) => merit));
  return squares.map((_, v) => {
    const none = worlds.reduce((sum, { nulls }, w) => sum + shares[w] * nulls[v], 0);
    return belief(STEEPNESS * log((1 - none) / none));
  });
}

function withWeight(state: Required<Pick<ForestState, "training">> & ForestState, weight: number): ForestState {
  const { target } = state;
  const training: Training = { ...state.training, weight };
  const differences = scaled(training.differences, weight);
  if ("tilts" in target) return { ...state, training, target: { ...target, tilts: differences } };
  const location = target.location.slice();
  addScaled(location.subarray(0, training.explained.length), state.training.weight - weight, training.explained);
  return { ...state, training, target: { ...target, location, levels: differences } };
}

/** States that were just fitted, with their strata's levels or tilts weighed by the evidence of them all. */
export function weighStates(states: readonly ForestState[]): ForestState[] {
  const fitted = states as readonly Required<ForestState>[];
  // Strata that differ in a finer way keep their levels, and count as plainly different.
  const weights = weighTogether(
    fitted.map(({ training }) => Math.max(training.square, training.fineWeight * PLAIN.sizes[0])),
  );
  return fitted.map((state, v) => withWeight(state, Math.max(state.training.fineWeight, weights[v])));
}
