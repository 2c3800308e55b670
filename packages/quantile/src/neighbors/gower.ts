// Gower (1971), "A general coefficient of similarity and some of its properties", as a distance.
import { type Column, FairError } from "@fair/core";
import { quote, suggest } from "@fair/core/internal";
import { extent } from "../design-matrix.js";

/** One variable's part in the distance. */
export interface GowerVariable {
  readonly name: string;
  /** Whether values are only equal or different, as opposed to near or far. */
  readonly nominal: boolean;
  /** The span of its training values; 0 for a constant, which then adds no distance. */
  readonly range: number;
  readonly weight: number;
}

/** A Gower distance, as plain data. */
export type Gower = readonly GowerVariable[];

function rangeOf(values: Float64Array): number {
  const { low, high } = extent(values);
  return high > low ? high - low : 0;
}

/** Refuses weights that are not finite numbers of at least 0, and returns them by name. */
export function readVariableWeights(variableWeights: Readonly<Record<string, number>> = {}): Map<string, number> {
  const weights = new Map(Object.entries(variableWeights));
  for (const [name, weight] of weights) {
    if (Number.isFinite(weight) && weight >= 0) continue;
    const message = `The weight of the variable ${quote(name)} must be a number of at least 0, but is ${quote(weight)}.`;
    throw new FairError("invalid-option", message, { column: name });
  }
  return weights;
}

/** Takes the ranges from the given columns. A variable's weight is 1 unless stated; an unknown name is an error. */
export function fitGower(columns: readonly Column[], variableWeights?: Readonly<Record<string, number>>): Gower {
  const weights = readVariableWeights(variableWeights);
  const names = columns.map(({ name }) => name);
  for (const name of weights.keys()) {
    if (names.includes(name)) continue;
    const message = `A weight is given for ${quote(name)}, which is not one of the variables.${suggest(name, names)}`;
    throw new FairError("unknown-column", message, { column: name });
  }
  return columns.map(({ name, kind, values }) => ({
    name,
    nominal: kind === "nominal",
    range: kind === "nominal" || kind === "binary" ? 1 : rangeOf(values),
    weight: weights.get(name) ?? 1,
  }));
}

/**
 * The distance between row i of `left` and row j of `right`: the weighted mean, over the variables that both rows
 * have, of each difference as a share of the range. Rows with no variable in common are at distance 1.
 */
export function gowerDistance(
  gower: Gower,
  left: readonly Column[],
  i: number,
  right: readonly Column[],
  j: number,
): number {
  let sum = 0;
  let total = 0;
  for (let v = 0; v < gower.length; v++) {
    const { nominal, range, weight } = gower[v];
    const gap = Math.abs(left[v].values[i] - right[v].values[j]);
    if (Number.isNaN(gap)) continue;
    total += weight;
    if (gap > 0 && range > 0) sum += nominal ? weight : (weight * gap) / range;
  }
  return total > 0 ? sum / total : 1;
}
