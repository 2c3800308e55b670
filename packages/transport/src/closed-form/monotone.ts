// In one dimension the increasing map, the target's quantile at the source's rank, is optimal for every convex cost.
import { FairError } from "@fair/core";
import { checkOptions, is, quote } from "@fair/core/internal";
import { interpolate } from "@fair/quantile/internal";
import { mergeDuplicates } from "../discrete/distinct-points.js";
import { checkNumbers, isList, numbersRule, readPointWeights, type SampleWeights, sharesOf } from "../points.js";

/** A normal distribution in one dimension. */
export interface Normal {
  /** Its mean. */
  readonly mean: number;
  /** Its standard deviation, above 0. */
  readonly standardDeviation: number;
}

/** The increasing map between two distributions of one number. */
export interface MonotoneMap {
  /** The 2-Wasserstein distance (not its square) between the two distributions. */
  readonly distance: number;
  /**
   * Where a value goes. A value of a source sample goes to the mean of the target over the ranks that it occupies.
   * Between such values the map is linear, and beyond them its slope is 1.
   */
  map(value: number): number;
}

interface Atoms {
  readonly values: Float64Array;
  readonly shares: Float64Array;
}

function readAtoms(sample: ArrayLike<number>, side: "source" | "target", options: SampleWeights): Atoms {
  checkNumbers(sample, `The ${side}`);
  if (sample.length === 0) throw new FairError("invalid-numbers", `The ${side} needs at least one value.`);
  const { columns, weights } = mergeDuplicates({
    columns: [{ name: side, kind: "continuous", values: Float64Array.from(sample) }],
    weights: readPointWeights(options[`${side}Weights`], sample.length, `${side}Weights`),
  });
  return { values: columns[0].values, shares: sharesOf(weights) };
}

function betweenSamples(source: Atoms, target: Atoms): MonotoneMap {
  const last = target.values.length - 1;
  let j = 0;
  let room = target.shares[0];
  let cost = 0;
  const images = source.values.map((value, i) => {
    const start = target.values[j];
    let rise = 0;
    for (let left = source.shares[i]; left > 0; ) {
      const mass = j === last ? left : Math.min(left, room);
      rise += mass * (target.values[j] - start);
      cost += mass * (target.values[j] - value) ** 2;
      left -= mass;
      room -= mass;
      if (room <= 0 && j < last) room = target.shares[++j];
    }
    return rise > 0 ? start + rise / source.shares[i] : start;
  });
  return { distance: Math.sqrt(cost), map: (value) => interpolate(source.values, images, value) };
}

function betweenNormals(source: Normal, target: Normal): MonotoneMap {
  const rules = { mean: is.required(is.number), standardDeviation: is.required(is.positive) };
  checkOptions("The source of monotoneMap", source, rules);
  checkOptions("The target of monotoneMap", target, rules);
  const slope = target.standardDeviation / source.standardDeviation;
  return {
    distance: Math.hypot(target.mean - source.mean, target.standardDeviation - source.standardDeviation),
    map: (value) => target.mean + slope * (value - source.mean),
  };
}

/** The optimal map in one dimension, between two samples (with weights, of any sizes) or two normal distributions. */
export function monotoneMap(
  source: ArrayLike<number> | Normal,
  target: ArrayLike<number> | Normal,
  options: SampleWeights = {},
): MonotoneMap {
  checkOptions("monotoneMap", options, { sourceWeights: numbersRule, targetWeights: numbersRule });
  let found: MonotoneMap;
  if (isList(source) && isList(target)) {
    found = betweenSamples(readAtoms(source, "source", options), readAtoms(target, "target", options));
  } else if (isList(source) || isList(target) || options.sourceWeights || options.targetWeights) {
    const message =
      "monotoneMap takes two samples, which may have weights, or two normal distributions, and not a mix.";
    throw new FairError("invalid-option", message);
  } else found = betweenNormals(source, target);
  const map = (value: number): number => {
    if (Number.isFinite(value)) return found.map(value);
    throw new FairError("invalid-numbers", `The value to map must be a finite number, but is ${quote(value)}.`);
  };
  return { distance: found.distance, map };
}
