import { readFileSync } from "node:fs";
import { createRandom } from "@fair/core";
import { expect } from "vitest";

/** POT's answers, recorded by fixtures/record-pot.py. */
export const pot = JSON.parse(readFileSync(new URL("../fixtures/pot.json", import.meta.url), "utf8"));

export function normalPoints(seed: number, count: number, dimension: number, shift = 0): number[][] {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => Array.from({ length: dimension }, () => shift + random.normal()));
}

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number): void {
  expect(actual.length).toBe(expected.length);
  for (let i = 0; i < expected.length; i++) expect(Math.abs(actual[i] - expected[i])).toBeLessThanOrEqual(tolerance);
}

export const sum = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** Matches an error by its code and a part of its message. */
export function refusal(code: string, words: RegExp): Error {
  return expect.objectContaining({ code, message: expect.stringMatching(words) });
}
