// Small builders for the tests of the built-in learners.
import { readFileSync } from "node:fs";
import { type Column, createRandom, type Random } from "@fair/core";
import type { Features, QuantileModel } from "../src/learner.js";

/** R's answers, as fixtures/record-learners.R wrote them. */
export const recorded = JSON.parse(readFileSync(new URL("../fixtures/learners.json", import.meta.url), "utf8"));

export function numbers(name: string, values: ArrayLike<number>): Column {
  return { name, kind: "continuous", values: Float64Array.from(values) };
}

export function categories(name: string, levels: readonly string[], codes: ArrayLike<number>): Column {
  return { name, kind: "nominal", levels, values: Float64Array.from(codes) };
}

export function features(...columns: Column[]): Features {
  return { rowCount: columns[0].values.length, columns };
}

/** Recorded columns, in which null is a missing value. */
export function recordedFeatures(columns: (Omit<Column, "values"> & { values: (number | null)[] })[]): Features {
  return features(
    ...columns.map((column) => ({
      ...column,
      values: Float64Array.from(column.values, (value) => value ?? Number.NaN),
    })),
  );
}

export function draws(
  count: number,
  seed: number,
  draw: (random: Random, row: number) => number = (random) => random.normal(),
): Float64Array {
  const random = createRandom(seed);
  return Float64Array.from({ length: count }, (_, row) => draw(random, row));
}

export function quantilesAt(model: QuantileModel, x: Features, level: number): Float64Array {
  return model.quantile(x, new Float64Array(x.rowCount).fill(level));
}

export function mean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Array.from(a).reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

export function pinballLoss(y: Float64Array, quantiles: Float64Array, level: number, weights?: Float64Array): number {
  return y.reduce(
    (sum, value, i) => sum + (weights?.[i] ?? 1) * (value - quantiles[i]) * (level - Number(value < quantiles[i])),
    0,
  );
}
