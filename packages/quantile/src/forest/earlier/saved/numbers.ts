// What the checks of a saved forest ask of its numbers.
import { isListOf } from "@fair/core/internal";
import { isIncreasing, isTyped } from "../../../saved-state.js";
import type { ContinuousModel } from "../latent/continuous.js";
import type { Ruler } from "../ruler.js";
import { sum } from "../vectors.js";

/** Far above any fitted number in standard units, and small enough that products of several stay finite. */
export const LARGEST = 1e30;

export function isBetween(value: unknown, least: number, most: number): boolean {
  return typeof value === "number" && value >= least && value <= most;
}

export function areBetween(values: unknown, length: number, least: number, most: number): values is Float64Array {
  return (
    isTyped(values, "Float64Array", length) &&
    (values as Float64Array).every((value) => value >= least && value <= most)
  );
}

export function areAll<Item>(items: readonly Item[] | undefined, holds: (item: Item) => boolean): boolean {
  return Array.isArray(items) && isListOf(items, (item) => item !== null && item !== undefined && holds(item));
}

/** Whether these are `count` sets of `size` positive shares, each summing to 1. */
export function areShares(shares: unknown, count: number, size: number): boolean {
  if (!areBetween(shares, count * size, Number.MIN_VALUE, 1)) return false;
  for (let from = 0; from < shares.length; from += size) {
    if (Math.abs(sum(shares.subarray(from, from + size)) - 1) > 1e-6) return false;
  }
  return true;
}

/** Whether these are the corners of a broken line that rises, and so can be inverted. */
export function isRisingLine(from: unknown, to: unknown): boolean {
  return (
    isIncreasing(from) &&
    isIncreasing(to) &&
    from.length > 1 &&
    [from, to].every((values) => areBetween(values, from.length, -LARGEST, LARGEST))
  );
}

export function isRuler(ruler: Ruler | undefined): boolean {
  return (
    Number.isFinite(ruler?.origin) &&
    isBetween(ruler?.unit, Number.MIN_VALUE, Number.MAX_VALUE) &&
    isBetween(ruler?.bend, 0, LARGEST)
  );
}

export function areNoises(
  { noises, choices }: Pick<ContinuousModel, "noises" | "choices">,
  strataCount: number,
): boolean {
  return (
    areAll(noises, ({ values, logOdds }) => isRisingLine(values, logOdds)) &&
    isTyped(choices, "Int32Array", strataCount) &&
    choices.every((choice) => choice in noises)
  );
}
