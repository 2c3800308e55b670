// Nothing that fewer than five people have leaves in a model, a summary, a drift state or an error.
import { readModelFile } from "@fair/core/internal";
import { neighbors } from "@fair/quantile";
import { transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { column, roles, simulate } from "../testing/populations.js";
import { adapt, inspectModel, loadModel, monitorDrift } from "./index.js";

const uniform = (noise) => (1e4 * Math.abs(noise)) % 1;

/** Every number and text in some data. */
function* leaves(data) {
  if (typeof data !== "object" || data === null) yield data;
  else for (const part of Object.values(data)) yield* leaves(part);
}

const { rows: staff } = simulate(900, (a, e) => {
  const salary = Math.round(5e6 + 1e6 * e[1] - 4e5 * a) / 100;
  return {
    age: (200_003 + 10 * Math.round(4e4 * uniform(e[5]))) / 1e4,
    job: ["clerk", "driver", "nurse"][Math.floor(3 * uniform(e[2]) ** (1 + a))],
    salary,
    monthly: Math.round((100 * salary) / 12) / 100,
    bonus: e[3] > 0.3 + a / 2 ? Math.round(1e5 * Math.exp(e[4])) / 100 + 0.003 : 0,
  };
});
const others = [
  { ...staff[0], group: "other", job: "chief-executive", salary: 987_654.32, monthly: 82_304.53 },
  { ...staff[1], group: "base", job: "falconer" },
  { ...staff[2], group: "pair", salary: 43_210.98, monthly: 3600.92 },
  { ...staff[3], group: "pair", salary: 56_789.01, monthly: 4732.42 },
  { ...staff[4], group: "single", salary: 61_234.56, monthly: 5102.88 },
];
const rows = [...others, ...staff.slice(5)];
const graph = "group -> {job salary bonus}; {job age} -> salary -> {monthly bonus}";
const options = { ...roles(graph), outcome: "salary" };
const own = new Set(
  ["age", "salary", "monthly", "bonus"].flatMap((name) => column(rows, name)).filter((value) => value % 0.5),
);
const told = (data) =>
  [...leaves(data)].filter(
    (leaf) => own.has(leaf) || (/chief|falconer|987654|43210|56789/.test(leaf) && typeof leaf === "string"),
  );

describe("with the default learner", async () => {
  const fit = await adapt(rows, { ...options, balance: true });
  const bytes = fit.model.save();

  test("a model file and its inspection hold nobody's value or label", () => {
    expect(told(readModelFile(bytes))).toEqual([]);
    expect(told([fit.summary, inspectModel(bytes)])).toEqual([]);
    expect(column(fit.summary.gaps, "group")).toEqual(["other", "pair"]);
  });

  test("nor does one whose protected attribute is a number", async () => {
    const banded = { ...roles("age -> salary"), protectedAttribute: "age", bands: { age: [40] }, baseline: 30 };
    const { walk } = readModelFile((await adapt(rows, banded)).model.save());
    const ages = new Set(walk.layout.bands[0].quantiles.flat());
    // A mean of five neighbours on the same grid is sometimes somebody's.
    expect([...ages].filter((age) => own.has(age)).length).toBeLessThan(0.1 * ages.size);
  });

  test("nor does the state of a monitor that has seen a few rows", () => {
    const monitor = monitorDrift(bytes);
    monitor.add(rows.slice(0, 5));
    expect(told([JSON.parse(monitor.save()), monitor.report()])).toEqual([]);
  });

  test("nor the error for an unseen level", () => {
    expect(() => loadModel(bytes).transform([{ ...rows[0], job: "chief-exec" }])).toThrow(
      /known levels: "clerk", "driver", "nurse" and some rare ones\.$/,
    );
  });

  test("a rare label stays or goes, is flagged, and is given to nobody else", () => {
    const { data, outside } = loadModel(bytes).transformDetailed(rows, { adaptOutcome: true });
    for (const twins of [data, fit.data])
      expect(twins.filter(({ job }, i) => job !== rows[i].job && !["clerk", "driver", "nurse"].includes(job))).toEqual(
        [],
      );
    for (const flagged of [outside, fit.outside])
      expect(flagged[0]).toEqual({ row: 0, columns: expect.arrayContaining(["job", "salary"]) });
    expect(data[0].salary / fit.data[0].salary).toBeCloseTo(1, 1);
    // The groups have the same spread, and one wild value must not say otherwise.
    expect(Math.abs(Math.log(data[0].salary / rows[0].salary))).toBeLessThan(0.7);
  });
});

test("a learner or a transport that stores rows says so, unless nothing will be saved", async () => {
  const says = async (fitting) => column((await fitting).summary.warnings, "code").includes("holds-rows");
  const small = { ...roles("group -> salary"), learner: neighbors() };
  const joint = { protectedAttribute: "group", from: "other", to: "base", columns: ["salary"] };
  expect(await says(adapt(staff, small))).toBe(true);
  expect(await says(adapt(staff, { ...small, savable: false }))).toBe(false);
  expect(await says(transport(staff, { ...joint, method: "exact" }))).toBe(true);
  expect(await says(transport(staff, { ...joint, method: "gaussian" }))).toBe(false);
});
