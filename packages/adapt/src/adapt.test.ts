import { graphFromOrder, parseGraph } from "@fair/graph";
import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { onWorkers } from "../../../tools/testing/on-workers.js";
import {
  baseOf,
  chain,
  chainRoles,
  column,
  correlation,
  mean,
  minimalLearner,
  movedOf,
  roles,
  simulate,
  twinError,
} from "../testing/populations.js";
import { adapt, formatSummary } from "./index.js";

const people = simulate(2000, chain);

describe("twins match the true counterfactuals", () => {
  test.each([
    ["the default learner", undefined],
    ["a learner with only fit and quantile", minimalLearner],
  ])("with %s", async (_, learner) => {
    const fit = await adapt(people.rows, { ...chainRoles, learner });
    const fresh = simulate(1000, chain, { seed: 2 });
    expect(twinError(fit.data, people, "x")).toBeLessThan(0.15);
    expect(twinError(fit.data, people, "y")).toBeLessThan(0.15);
    expect(twinError(fit.model.transform(fresh.rows), fresh, "x")).toBeLessThan(0.15);
    expect(fit.summary.gaps[0].before).toBeCloseTo(-1.3, 0);
    expect(Math.abs(fit.summary.gaps[0].after)).toBeLessThan(0.05);
  });

  test("from an order alone, with a resolving variable", async () => {
    const truth = simulate(2000, (a, e, own) => ({ r: own + e[1], y: own + e[1] + 0.7 * a + 0.5 * e[2] }));
    const graph = graphFromOrder(["group", "r", "y"]);
    const fit = await adapt(truth.rows, { ...chainRoles, graph, resolving: ["r"] });
    expect(column(fit.data, "r")).toEqual(column(truth.rows, "r"));
    expect(twinError(fit.data, truth, "y")).toBeLessThan(0.12);
  });

  test("through the front door, where the hidden cause must stay", async () => {
    const truth = simulate(3000, (a, e) => ({ m: a + e[1], y: a + e[1] + 0.8 * e[0] + 0.6 * e[2] }));
    const fit = await adapt(truth.rows, { ...roles("group -> m -> y; group <-> y"), outcome: "y" });
    expect(twinError(fit.data, truth, "y")).toBeLessThan(0.15);
    // E[e | e > 0] − E[e | e < 0] = 2·sqrt(2/π).
    expect(fit.summary.gaps[0].after).toBeCloseTo(-0.8 * 2 * Math.sqrt(2 / Math.PI), 1);
  });

  test("when the attribute is not a root", async () => {
    const group = (e0, e) => (e0 + e[3] > 0 ? "other" : "base");
    const truth = simulate(2000, (a, e) => ({ z: e[3], x: e[3] + a + 0.7 * e[1] }), { group });
    const fit = await adapt(truth.rows, roles("z -> group -> x; z -> x"));
    expect(column(fit.data, "z")).toEqual(column(truth.rows, "z"));
    expect(twinError(fit.data, truth, "x")).toBeLessThan(0.15);
  });

  test("for each of eight groups", async () => {
    const group = (e) => (e < -0.5 ? "base" : `g${Math.floor(Math.abs(e) * 1000) % 7}`);
    const truth = simulate(
      4000,
      (a, e, _, label) => ({ x: a * Number(label.slice(1) === "ase" ? 0 : label[1]) + e[1] }),
      { group },
    );
    const fit = await adapt(truth.rows, { ...roles("group -> x"), outcome: "x" });
    expect(fit.summary.gaps).toHaveLength(7);
    expect(twinError(fit.data, truth, "x")).toBeLessThan(0.15);
  });
});

test("confounded binary siblings stay correlated", async () => {
  const { rows } = simulate(4000, (a, e) => ({
    p: Number(e[1] + 0.2 * e[2] + a > 0.5),
    q: Number(e[1] + 0.2 * e[3] + a > 0.5),
  }));
  const fit = await adapt(rows, roles("group -> p; group -> q; p <-> q"));
  expect(correlation(movedOf(fit.data, rows), "p", "q")).toBeCloseTo(correlation(baseOf(rows), "p", "q"), 1);
});

test("an outcome that is confounded with a later name is not needed in new rows", async () => {
  const { rows } = simulate(500, (a, e) => ({ admitted: a + e[1] + e[2], test: a + e[1] }));
  const fit = await adapt(rows, {
    ...roles("group -> admitted; group -> test; admitted <-> test"),
    outcome: "admitted",
  });
  expect(fit.model.transform([{ id: 1, group: "other", test: 1 }])[0].test).toBeCloseTo(0, 0);
});

test("baseline rows and other columns stay, and moved rows take the baseline's label", async () => {
  const rows = people.rows.map((row) => ({ ...row, note: `=n${row.id}` }));
  const before = structuredClone(rows);
  const fit = await adapt(rows, chainRoles);
  expect(rows).toEqual(before);
  expect(fit.data.filter((_, i) => rows[i].group === "base")).toEqual(baseOf(rows));
  expect(column(fit.data, "note")).toEqual(column(rows, "note"));
  expect(new Set(column(fit.data, "group"))).toEqual(new Set(["base"]));
});

test("the order of columns and edges does not matter", async () => {
  const reversed = people.rows.map((row) => Object.fromEntries(Object.entries(row).reverse()));
  const other = await adapt(reversed, { ...chainRoles, graph: parseGraph("group -> y; x -> y; group -> x") });
  expect(other.data).toEqual((await adapt(people.rows, chainRoles)).data);
});

test.each([
  [1, 1e9],
  [1e-9, 0],
])("values times %s plus %s give the rescaled twins", async (scale, shift) => {
  const plain = await adapt(people.rows, chainRoles);
  const rows = people.rows.map((row) => ({ ...row, x: row.x * scale + shift, y: row.y * scale + shift }));
  const twins = (await adapt(rows, chainRoles)).data.map((row) => ({ y: (row.y - shift) / scale }));
  expect(twinError(twins, { rows, twins: plain.data }, "y")).toBeLessThan(1e-3);
});

test("test rows help to fit, come back adapted, and keep their outcome", async () => {
  const fresh = simulate(3000, chain, { seed: 3 });
  const few = people.rows.slice(0, 60);
  const fit = await adapt(few, { ...chainRoles, test: fresh.rows });
  expect(twinError(fit.test, fresh, "x")).toBeLessThan(0.1);
  expect(twinError((await adapt(few, chainRoles)).model.transform(fresh.rows), fresh, "x")).toBeGreaterThan(0.1);
  expect(column(fit.test, "y")).toEqual(column(fresh.rows, "y"));
  expect(fit.summary.rows).toMatchObject({ training: 60, test: 3000 });
});

test("twins show a person's rank, by index or by ID", async () => {
  const fit = await adapt(people.rows, chainRoles);
  const row = people.rows.findIndex((person) => person.group === "other");
  const [twin] = fit.twins({ rows: [row], columns: ["x"] });
  const peers = movedOf(people.rows, people.rows);
  expect(twin.variables[0]).toMatchObject({ name: "x", observed: people.rows[row].x, twin: fit.data[row].x });
  expect(twin.variables[0].rank).toBeCloseTo(mean(peers.map((peer) => peer.x < people.rows[row].x)), 1);
  expect(fit.twins({ ids: [String(row)], columns: ["x"] })).toEqual([twin]);
  expect(() => fit.twins({ rows: [2000] })).toThrow(/from 0 to 1999/);
});

test("the printed summary has roles, rows and gaps, and no control characters", async () => {
  const rows = people.rows.map((row) => ({ ...row, group: row.group === "base" ? "base" : "a\u001b[2Jb" }));
  const { summary } = await adapt(rows, chainRoles);
  const text = formatSummary(summary);
  expect(text).toMatch(/^Adapting takes the gap in mean y [\s\S]*x +continuous +forest/);
  expect(text).toContain("2,000 to train");
  expect(text).toContain(summary.gaps[0].before.toFixed(3));
  expect(text).not.toContain("\u001b");
  expect(JSON.parse(JSON.stringify(summary))).toEqual(summary);
});

// With forests alone the calling thread takes part. Beside another learner, workers do all.
test.each([{}, { x: linear() }])("one thread and two give the same twins and the same model: %#", async (learners) => {
  const { rows } = simulate(32_000, (a, e) => ({ x: Math.round(a + e[1]), y: a + e[1] + e[2] }));
  const run = (threads) => adapt(rows, { ...chainRoles, learners, threads });
  const [one, two] = [await run(1), await onWorkers(() => run(2))];
  expect(two.data).toEqual(one.data);
  expect(Buffer.from(two.model.save()).equals(one.model.save())).toBe(true);
});

test("a learner that writes over the columns it is given changes no twin", async () => {
  const { rows } = simulate(400, (a, e) => ({ x: Math.round(a + e[1]), y: a + e[1] + e[2] }));
  const wiping = (result, { columns }) => {
    for (const { values } of columns) values.fill(0);
    return result;
  };
  const run = (after) => {
    const fit = async (data, context) => {
      const model = after(await linear().fit(data, context), data.x);
      return { quantile: (x, u) => after(model.quantile(x, u), x), cdf: (x, y) => after(model.cdf(x, y), x) };
    };
    return adapt(rows, { ...chainRoles, learner: { name: "careless", fit } });
  };
  expect((await run(wiping)).data).toEqual((await run((result) => result)).data);
});

test("progress is reported, and a signal stops the fit", async () => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done === 1 && controller.abort(new Error("enough"));
  await expect(
    adapt(people.rows, { ...chainRoles, learner: linear(), onProgress, signal: controller.signal }),
  ).rejects.toThrow("enough");
});

test("an effect of the outcome follows the outcome's twin, so new rows need the outcome", async () => {
  const population = simulate(2000, (a, e) => ({ y: a + e[1], d: a + e[1] + 0.5 * e[2] }));
  const { model, summary } = await adapt(population.rows, { ...roles("group -> y -> d"), outcome: "y" });
  expect(twinError(model.transform(population.rows), population, "d")).toBeLessThan(0.3);
  expect(summary.warnings).toContainEqual(expect.objectContaining({ code: "outcome-needed", column: "y" }));
  expect(() => model.transform([{ id: 1, group: "other", d: 1 }])).toThrow(/"y" \(the outcome, on which/);
});
