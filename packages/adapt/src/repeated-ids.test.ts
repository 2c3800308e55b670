import { linear, neighbors } from "@fair/quantile";
import { expect, test } from "vitest";
import { chain, chainRoles, column, mean, simulate } from "../testing/populations.js";
import { adapt, bootstrap } from "./index.js";

const { rows: people } = simulate(200, chain);
/** Five months of records, in which each person barely changes. */
const panel = (rows) =>
  [0, 1, 2, 3, 4].flatMap((month) => rows.map((row) => ({ ...row, x: row.x + month / 1e3, y: row.y - month / 1e3 })));

test("a person's other rows do not pull their rank to the middle", async () => {
  const fit = await adapt(panel(people), { ...chainRoles, learner: neighbors({ count: 10 }) });
  const ranks = fit.twins({ columns: ["y"] }).flatMap(({ variables }) => variables[0].rank ?? []);
  // Among two other people, someone is the lowest or the highest two times in three.
  expect(mean(ranks.map((rank) => Math.abs(rank - 0.5) > 0.45))).toBeGreaterThan(0.4);
});

test("the bootstrap draws people, so more rows of each do not narrow an interval", async () => {
  const options = { ...chainRoles, learner: linear(), resolving: ["x", "y"], replicates: 50 };
  const [once, repeated] = await Promise.all([people, panel(people)].map((rows) => bootstrap(rows, options)));
  expect(repeated.summary.gaps[0].before.sd).toBeCloseTo(once.summary.gaps[0].before.sd, 6);
  const [first, all] = [once, repeated].map(({ replicates }) => column(replicates[0].data, "id"));
  expect(all).toEqual(Array(5).fill(first).flat());
});

test("a group of few people is small, however many rows they have", async () => {
  const { summary } = await adapt(panel(people.slice(0, 60)), chainRoles);
  expect(column(summary.warnings, "message").join()).toMatch(/worth \d\d with their repeats/);
});

test("an ID with too few values to name people leaves the ranks alone", async () => {
  const [few, unique] = await Promise.all(
    [people.map((row) => ({ ...row, id: row.id % 2 })), people].map((rows) => adapt(rows, chainRoles)),
  );
  // The rows are dealt into other folds, since the order of fitting follows the ID.
  expect(mean(few.data.map((row, i) => Math.abs(row.y - unique.data[i].y)))).toBeLessThan(0.05);
});
