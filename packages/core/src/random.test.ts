import { describe, expect, test } from "vitest";
import { createRandom, deriveSeed, evenKey, extendKey, keyedUniform, textKey } from "./random.js";

// Recorded from these functions. A change here changes the twins that every saved model gives.
test("values are pinned", () => {
  const random = createRandom(1);
  expect({
    seeds: [deriveSeed(1), deriveSeed(1, "tree", 7), deriveSeed(-5, "é", 2 ** 40)],
    keyed: [keyedUniform(1, 0), keyedUniform(123, 2 ** 53 - 1)],
    keys: [textKey(""), textKey("00123"), extendKey(0, 1.5), extendKey(2 ** 50, Number.NaN)],
    sequence: [random.uniform(), random.uniform(), random.below(1000)],
  }).toEqual({
    seeds: [284039287, 2913335121, 2568854696],
    keyed: [0.690755384392105, 0.306563918129541],
    keys: [7344442065347197, 304442387790100, 6500182498770749, 7638216242966417],
    sequence: [0.2466410583583638, 0.8588930513942614, 693],
  });
});

const COUNT = 40_000;
const draw = (next) => Array.from({ length: COUNT }, (_, i) => next(i));

describe("pairs of draws fill the unit square evenly", () => {
  const [seed, other] = [deriveSeed(1, "a"), deriveSeed(1, "b")];
  const [first, second] = [createRandom(1), createRandom(2)];
  test.each([
    ["consecutive keys", (i) => [keyedUniform(seed, 2 * i), keyedUniform(seed, 2 * i + 1)]],
    ["one key, two variables", (i) => [keyedUniform(seed, i), keyedUniform(other, i)]],
    [
      "keys that differ in their high bits",
      (i) => [keyedUniform(seed, i * 2 ** 32), keyedUniform(seed, i * 2 ** 32 + 1)],
    ],
    ["similar IDs", (i) => [keyedUniform(seed, textKey(`${i}`)), keyedUniform(seed, textKey(`0${i}`))]],
    ["similar rows", (i) => [0, 1].map((value) => keyedUniform(seed, extendKey(extendKey(0, value), i)))],
    ["consecutive seeds", (i) => [createRandom(2 * i).uniform(), createRandom(2 * i + 1).uniform()]],
    ["one sequence", () => [first.uniform(), first.uniform()]],
    ["whole numbers", () => [second.below(10), second.below(10)].map((whole) => (whole + 0.5) / 10)],
  ])("%s", (_, pair) => {
    const cells = Array(100).fill(0);
    for (const [u, v] of draw(pair)) cells[10 * Math.floor(10 * u) + Math.floor(10 * v)]++;
    const chiSquared = cells.reduce((sum, count) => sum + (count - COUNT / 100) ** 2 / (COUNT / 100), 0);
    // The 0.1% and 99.9% points for 99 degrees of freedom.
    expect(chiSquared).toBeGreaterThan(61.1);
    expect(chiSquared).toBeLessThan(148.2);
  });
});

test("normal draws have the normal distribution", () => {
  const values = draw(createRandom(3).normal);
  for (const [z, share] of [
    [-1.96, 0.025],
    [-1, 0.1587],
    [0, 0.5],
    [1.645, 0.95],
  ]) {
    const error = values.filter((value) => value < z).length / COUNT - share;
    expect(Math.abs(error)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / COUNT));
  }
});

test("a seed depends on the order, type and boundaries of its parts", () => {
  const parts = [[], [1, 2], [2, 1], ["1", 2], ["ab", "c"], ["a", "bc"], [0], [2 ** 32], [-1]];
  expect(new Set(parts.map((list) => deriveSeed(1, ...list))).size).toBe(parts.length);
});

test("keys are distinct safe integers, and equal numbers give equal keys", () => {
  const keys = [...draw((i) => textKey(`id-${i}`)), ...draw((i) => extendKey(7, i / 8))];
  expect(new Set(keys.filter(Number.isSafeInteger)).size).toBe(2 * COUNT);
  const otherNaN = new Float64Array(BigUint64Array.of(0xfff8000000000001n).buffer)[0];
  expect([extendKey(1, -0), extendKey(1, otherNaN)]).toEqual([extendKey(1, 0), extendKey(1, Number.NaN)]);
});

describe("evenly spread draws", () => {
  const drawsOf = (seed, count) => Array.from({ length: count }, (_, i) => keyedUniform(seed, evenKey(i, count)));

  test.each([1, 2, 3, 64, 100, 1000])("take each of %d equal steps once", (count) => {
    const middles = Array.from({ length: count }, (_, i) => (i + 0.5) / count);
    for (const seed of [0, 7, 2 ** 32 - 1]) expect(drawsOf(seed, count).sort((a, b) => a - b)).toEqual(middles);
  });

  test("are as unrelated under two seeds as two shuffles are", () => {
    const count = 128;
    const squares = Array.from({ length: 2000 }, (_, pair) => {
      const [first, second] = ["a", "b"].map((name) => drawsOf(deriveSeed(pair, name), count));
      return ((12 * first.reduce((sum, u, i) => sum + (u - 0.5) * (second[i] - 0.5), 0)) / count) ** 2;
    });
    // The correlation of two shuffles has the variance 1 / (count - 1).
    expect((squares.reduce((a, b) => a + b) / squares.length) * (count - 1)).toBeCloseTo(1, 0.7);
    expect(Math.max(...squares) * (count - 1)).toBeLessThan(4.5 ** 2);
  });

  test("are pinned, since a saved fair score rests on them", () => {
    expect(drawsOf(1, 8).map((u) => 8 * u - 0.5)).toEqual([2, 5, 0, 1, 7, 3, 4, 6]);
  });
});
