import { createRandom } from "@fair/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import r from "../../fixtures/r.json";
import { stabilityMetrics } from "../index.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const closeTo = (values) => values.map((value) => expect.closeTo(value, 10));

test("inversions, intervals and spread agree with R", () => {
  const { overall, people } = stabilityMetrics({ scores: r.replicates, level: 0.9 });
  expect(overall.inversions.values).toEqual(closeTo(r.inversions));
  expect(people.map((person) => person.interval)).toEqual(r.intervals.map(closeTo));
  expect(people.map((person) => person.sd)).toEqual(closeTo(r.sd));
  expect(overall.intervalWidth.values).toEqual(closeTo(r.intervals.map(([low, high]) => high - low)));
});

test("inversions and Jaccard similarity agree with brute force, with ties and weights", () => {
  const score = fc.integer({ min: -2, max: 3 });
  const people = fc.array(fc.record({ a: score, b: score, w: fc.integer({ min: 1, max: 5 }) }), {
    minLength: 2,
    maxLength: 30,
  });
  const agrees = (rows) => {
    const [a, b, weights] = ["a", "b", "w"].map((key) => rows.map((row) => row[key]));
    const { overall } = stabilityMetrics({ scores: [a, b], weights, thresholds: [9, 0, 2] });
    const pairs = rows.flatMap((p, i) => rows.slice(0, i).map((q) => [p.w * q.w, (p.a - q.a) * (p.b - q.b) < 0]));
    expect(overall.inversions.mean).toBeCloseTo(
      sum(pairs.map(([w, swapped]) => w * swapped)) / sum(pairs.map(([w]) => w)),
      12,
    );
    expect(overall.jaccard.map((point) => point.threshold)).toEqual([0, 2, 9]);
    for (const { threshold, mean } of overall.jaccard) {
      const weigh = (pick) => sum(rows.map((row) => row.w * (pick(row.a, row.b) >= threshold)));
      expect(mean).toBeCloseTo(weigh(Math.max) ? weigh(Math.min) / weigh(Math.max) : 1, 12);
    }
  };
  fc.assert(fc.property(people, agrees), { seed: 1, numRuns: 60 });
});

const scores = [
  [1, 2, 5],
  [2, 1, 5],
  [1, 2, 5],
  [1, 3, 5],
];

test("the order kept is the share of replicates in a pair's most common order", () => {
  expect(stabilityMetrics({ scores }).overall.orderKept.values).toEqual([0.75, 1, 1]);
  // The three pairs weigh 8, 4 and 2.
  expect(stabilityMetrics({ scores, weights: [4, 2, 1] }).overall.orderKept.mean).toBeCloseTo((6 + 4 + 2) / 14, 2);
});

test("groups are measured on their own, and a group of one has no pairs", () => {
  const result = stabilityMetrics({ scores, groups: ["a", "a", "b"] });
  expect(result.groups.map((group) => group.inversions.mean)).toEqual([0.5, null]);
  expect(result.groups[1].orderKept).toEqual({ mean: null, values: [] });
  expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
});

test("a reversed order of 50,000 people is all inversions", () => {
  const rising = Float64Array.from({ length: 50_000 }, (_, row) => row);
  const { overall } = stabilityMetrics({ scores: [rising, rising.toReversed()] });
  expect(overall.inversions.values).toEqual([1]);
  expect(overall.orderKept.mean).toBe(0.5);
});

test.each([
  [[[1, 2]], /at least 2 arrays/],
  [[[1, 2], [1]], /"scores\[1\]" has 1 values/],
  [
    [
      [1, 2],
      [1, ""],
    ],
    /"scores\[1\]".*row index 1/,
  ],
])("refuses the replicates %j", (scores, message) => {
  expect(() => stabilityMetrics({ scores })).toThrow(message);
});

test("Jaccard similarity over several pairs of replicates, and each person's spread, match a case on paper", () => {
  // At threshold 2 the positive sets are {b, c}, {a, c}, {b, c} and {b, c}: three pairs are equal, and three share 1 of 3.
  const { overall, people } = stabilityMetrics({ scores, thresholds: [2] });
  const sd = Math.sqrt((6 * (1 / 3) ** 2) / 5);
  expect(overall.jaccard).toEqual([{ threshold: 2, mean: expect.closeTo(2 / 3, 12), sd: expect.closeTo(sd, 12) }]);
  expect(people.map(({ median, range }) => [median, ...range])).toEqual([
    [1, 1, 2],
    [2, 1, 3],
    [5, 5, 5],
  ]);
});

test("sampled pairs of people keep their order as often as the closed form says", () => {
  // With equal normal variance within and between people, a pair's share is uniform from 0.5 to 1.
  const random = createRandom(1);
  const levels = Array.from({ length: 600 }, () => random.normal());
  const noisy = Array.from({ length: 300 }, () => levels.map((level) => level + random.normal()));
  const { overall } = stabilityMetrics({ scores: noisy, level: 0.9 });
  expect(overall.orderKept.values).toHaveLength(5000);
  expect(Math.abs(overall.orderKept.mean - 0.75)).toBeLessThan(0.015);
  // Two replicates correlate 0.5, so Kendall's tau is 2 asin(0.5) / π = 1/3.
  expect(Math.abs(overall.inversions.mean - 1 / 3)).toBeLessThan(0.015);
  expect(overall.intervalWidth.mean).toBeCloseTo(2 * 1.645, 1);
});
