import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { groupMetrics } from "./index.js";

/** Ten rows for each of 120 people, whose score is nearly all their own. The groups do not differ. */
function panel(seed) {
  const random = createRandom(seed);
  const rows = Array.from({ length: 120 }, (_, id) => ({ id, own: random.normal() })).flatMap(({ id, own }) =>
    Array.from({ length: 10 }, (_, year) => ({ id, year, group: "ab"[id % 2], score: own + 0.2 * random.normal() })),
  );
  const column = (name) => rows.map((row) => row[name]);
  return { ids: column("id"), groups: column("group"), scores: column("score"), years: column("year") };
}

test("intervals resample people, and so cover the truth as often as their level says", () => {
  let covered = 0;
  for (let seed = 1; seed <= 100; seed++) {
    const { years: _, ...data } = panel(seed);
    const [low, high] = groupMetrics({ ...data, baseline: "a", replicates: 60 }).gaps[0].meanScore.interval;
    covered += Number(low < 0 && high > 0);
  }
  // A rate of 95% gives fewer than 88 in 100 once in seven hundred times. Resampling rows gives about 47.
  expect(covered).toBeGreaterThanOrEqual(88);
});

test("people who are in several strata stay whole", () => {
  const { years, ...data } = panel(1);
  const width = (within) => {
    const [low, high] = groupMetrics({ ...data, within, baseline: "a", replicates: 400 }).gaps[0].meanScore.interval;
    return high - low;
  };
  expect(width(years) / (2 * 1.96 * Math.sqrt(2 / 60))).toBeCloseTo(1, 0.4);
});

test("IDs that never repeat change nothing, and few people are a small group however many their rows", () => {
  const { years: _, ids, ...data } = panel(1);
  const run = (some) => groupMetrics({ ...data, ids: some, replicates: 40 });
  expect(run(ids.map((_, row) => row))).toEqual(run(undefined));
  expect(run(ids.map((id) => id % 20)).warnings).toMatchObject([{ code: "small-group" }]);
});

test("too few replicates for the level are warned of", () => {
  const { years: _, ...data } = panel(1);
  expect(groupMetrics({ ...data, replicates: 100, level: 0.99 }).warnings).toMatchObject([{ code: "few-replicates" }]);
});
