import { readModelFile, writeModelFile } from "@fair/core/internal";
import { parseGraph } from "@fair/graph";
import { linear, neighbors } from "@fair/quantile";
import { beforeAll, describe, expect, it } from "vitest";
import { employees } from "../../testing/employees.js";
import { expectClose, mean, refusal } from "../../testing/numbers.js";
import {
  exactTransport,
  gaussianMap,
  knotheRosenblattMap,
  loadTransport,
  type Transport,
  transport,
  twoGaussians,
} from "../index.js";

const rows = employees(300);
const fresh = employees(200, 2);
const roles = { protectedAttribute: "team", from: "a", to: "b", id: "id", outcome: "pay" };
const ordered = ["skill", "children", "bonus", "union"];
const inTeam = (team, data, original = data) => data.filter((_, i) => original[i].team === team);
const groups = { protectedAttribute: "s", from: 0, to: 1, outcome: "y" };

describe.each(["sequential", "gaussian", "exact", "sinkhorn"])("the %s method", (method) => {
  const options = { ...roles, method, columns: method === "gaussian" ? ordered : [...ordered, "job"] };
  let fit: Transport<typeof rows>;
  beforeAll(async () => {
    fit = await transport(rows, options);
  });

  it("moves only the source group, and neither its outcome nor its ID", () => {
    for (const [i, row] of rows.entries()) {
      if (row.team === "a") expect(fit.data[i]).toMatchObject({ id: row.id, pay: row.pay, team: "b" });
      else expect(fit.data[i]).toEqual(row);
    }
    expect(fit.summary).toMatchObject({ method, from: "a", to: "b", rows: { source: 300, target: 300, other: 300 } });
    expect(JSON.parse(JSON.stringify(fit.summary))).toEqual(fit.summary);
    expect(Object.keys(fit.ranks)).toEqual(method === "sequential" ? ordered : []);
  });

  it("is not swayed by the cells of other groups", async () => {
    const odd = (row) => (["a", "b"].includes(row.team) ? { w: 1 } : { children: 0.5, skill: "unknown", job: "new" });
    const [clean, messy] = [() => ({ w: 1 }), odd].map((cells) => rows.map((row) => ({ ...row, ...cells(row) })));
    const [expected, found] = await Promise.all(
      [clean, messy].map((data) => transport(data, { ...options, weights: "w" })),
    );
    expect(inTeam("a", found.data, rows)).toEqual(inTeam("a", expected.data, rows));
  });

  it("gives training rows and new rows valid values in the target's shares", () => {
    const measures = [
      (row) => row.children / 4,
      (row) => +(row.bonus === 0),
      (row) => +row.union,
      (row) => row.skill / 4,
    ];
    if (method !== "gaussian") measures.push((row) => +(row.job === "nurse"));
    const means = (people) => measures.map((measure) => mean(people.map(measure)));
    // Enough new rows that their own sampling error is well inside the bound.
    const many = inTeam("a", employees(1500, 3));
    for (const twins of [inTeam("a", fit.data, rows), fit.model.transform(many)]) {
      expectClose(means(twins), means(inTeam("b", rows)), 0.07);
      expect(
        twins.filter(
          ({ skill, children, bonus }) => !(skill > 0 && bonus >= 0 && children >= 0 && Number.isInteger(children)),
        ),
      ).toEqual([]);
      expect(new Set(twins.map(({ union }) => union))).toEqual(new Set([true, false]));
    }
    for (const { distance } of fit.summary.variables) expect(distance.after).toBeLessThan(0.6 * distance.before);
  });

  it("gives a person one twin: alone, in a batch, and after saving", () => {
    const twins = fit.model.transform(fresh);
    const loaded = loadTransport(fit.model.save());
    expect(loaded.transform(fresh.toReversed()).toReversed()).toEqual(twins);
    expect(loaded.transform([fresh[3]])).toEqual([twins[3]]);
    expect(loaded.summary).toEqual(fit.summary);
    expect(loaded.transform([])).toEqual([]);
    expect(loaded.transform(inTeam("b", fresh))).toEqual(inTeam("b", fresh));
    expect(new TextDecoder().decode(fit.model.save())).not.toContain(rows[3].id);
  });

  it("flags rows far outside, keeps them apart, and keeps a missing cell missing", () => {
    const odd = [1e6, 2e6, null].map((skill) => ({ ...fresh[0], skill }));
    expect(() => fit.model.transform(odd)).toThrow(refusal("missing-values", /skill/));
    const { data, outside } = fit.model.transformDetailed(odd, { missing: "keep" });
    expect(outside.map(({ row }) => row)).toEqual([0, 1, 2]);
    expect(data[1].skill).toBeGreaterThan(data[0].skill);
    expect(data[2].skill).toBeNull();
    expect(Number.isInteger(data[2].children)).toBe(true);
  });

  it("drops or keeps training rows with a missing cell", async () => {
    const holed = rows.slice(0, 150).with(3, { ...rows[3], bonus: null });
    expect(await transport(holed, { ...options, missing: "drop" })).toMatchObject({
      dropped: [3],
      data: { length: 149 },
    });
    const kept = await transport(holed, { ...options, missing: "keep" });
    // A walk moves blanks too, and the other team has none.
    expect(kept.data[3]).toMatchObject({ team: "b", bonus: method === "sequential" ? expect.any(Number) : null });
    expect(kept.data[3].skill).not.toBe(rows[3].skill);
  });

  it("follows weights, in either direction", async () => {
    const weighted = rows.map((row) => ({ ...row, w: row.team === "a" && row.skill > 1 ? 0 : 2 }));
    const { data } = await transport(weighted, {
      ...roles,
      method,
      from: "b",
      to: "a",
      columns: ["skill"],
      weights: "w",
    });
    const wanted = mean(
      inTeam("a", rows)
        .map(({ skill }) => skill)
        .filter((skill) => skill <= 1),
    );
    expectClose([mean(inTeam("b", data, rows).map(({ skill }) => skill))], [wanted], 0.02);
  });

  it("moves only descendants in a graph", async () => {
    const graph = parseGraph("team -> skill -> pay -> bonus; children -> skill");
    const { summary } = await transport(rows.slice(0, 150), { ...roles, method, graph });
    expect(summary.variables.map(({ name }) => name)).toEqual(["skill"]);
  });

  it.skipIf(method === "sequential")("refuses a file in which any part of the map is spoilt", () => {
    const spoil = (path, value) => {
      const content = readModelFile(fit.model.save());
      path.slice(0, -1).reduce((node, key) => node[key], content.joint)[path.at(-1)] = value;
      return () => loadTransport(writeModelFile(content));
    };
    const gaussian = [
      ["matrix", 0, 1],
      ["sourceMean"],
      ["sourceCovariance", 0, 0],
      ["margins", 0, 1, "values", 0],
      ["margins", 3],
    ];
    const paired = [
      ["metric"],
      ["columns", 0, "means", 2],
      ["columns", 2, "target", 0],
      ["partners", "starts", 4],
      ["partners"],
    ];
    const paths =
      method === "gaussian" ? gaussian.map((path) => ["gaussian", ...path]) : paired.map((path) => ["paired", ...path]);
    for (const path of [...paths, ["validities", 0, "support", "min"], ["drawSeed"], [paths[0][0]]]) {
      for (const value of [Number.NaN, "x"])
        expect(spoil(path, value), path.join()).toThrow(refusal("corrupt-model", /damaged/));
    }
  });
});

describe("estimated maps", () => {
  const { source, target } = twoGaussians();
  const optimal = gaussianMap(source, target);
  const probes = twoGaussians({ sourceRows: 100, targetRows: 0, seed: 99 }).rows;

  it.each([
    ["x1, then x2", { columns: ["x1", "x2"] }, knotheRosenblattMap(source, target), 4000, 0.1],
    [
      "x2, then x1, by lines",
      { columns: ["x2", "x1"], learner: linear() },
      knotheRosenblattMap(source, target, { order: [1, 0] }),
      2000,
      0.1,
    ],
    [
      "x1, then x2, by neighbours",
      { columns: ["x1", "x2"], learner: neighbors() },
      knotheRosenblattMap(source, target),
      2000,
      0.2,
    ],
    ["Gaussian", { method: "gaussian" }, optimal, 4000, 0.06],
    ["exact", { method: "exact" }, optimal, 1000, 0.2],
    ["Sinkhorn", { method: "sinkhorn", tolerance: 1e-4 }, optimal, 600, 0.2],
  ])("approach the closed form: %s", async (_, options, truth, size, bound) => {
    const errorAt = async (count) => {
      const { model } = await transport(twoGaussians({ sourceRows: count, targetRows: count }).rows, {
        ...groups,
        ...options,
        threads: 1,
      });
      const wanted = probes.map(({ x1, x2 }) => truth.map([x1, x2]));
      return mean(model.transform(probes).map(({ x1, x2 }, i) => Math.hypot(x1 - wanted[i][0], x2 - wanted[i][1])));
    };
    expect(await errorAt(size)).toBeLessThan(Math.min(bound, 0.6 * (await errorAt(40))));
  });
});

describe("joint maps on a table", () => {
  const { rows: people } = twoGaussians({ sourceRows: 60, targetRows: 90 });
  const [from, to] = [0, 1].map((s) => people.filter((row) => row.s === s).map(({ x1, x2 }) => [x1, x2]));
  const movedPoints = ({ data }) => data.slice(0, 60).flatMap(({ x1, x2 }) => [Number(x1), Number(x2)]);

  it("are the number-level maps, for text cells too", async () => {
    const text = people.map((row) => ({ ...row, x1: String(row.x1) }));
    const exact = await transport(text, { ...groups, method: "exact" });
    expectClose(movedPoints(exact), from.flatMap((await exactTransport(from, to)).map), 1e-12);
    expect(exact.summary.warnings).toContainEqual(expect.objectContaining({ code: "all-columns" }));
    expectClose(
      movedPoints(await transport(text, { ...groups, method: "gaussian" })),
      from.flatMap(gaussianMap(from, to).map),
      1e-12,
    );
  });

  it("pass named values to a custom cost, and still save", async () => {
    const cost = (a, b) => (a.job === b.job ? 0 : 1) + 1e-3 * Math.abs(a.skill - b.skill);
    const { data, model, summary } = await transport(rows, {
      ...roles,
      method: "exact",
      columns: ["job", "skill"],
      cost,
    });
    const changed = mean(
      inTeam(
        "a",
        data.map((twin, i) => +(twin.job !== rows[i].job)),
        rows,
      ),
    );
    expect(changed).toBeCloseTo(summary.variables[0].distance.before, 12);
    expect(loadTransport(model.save()).transform(rows)).toEqual(data);
  });

  it.each(["exact", "sinkhorn"])("keep people's order beside a category, in any units: %s", async (method) => {
    // The target is the source, shifted. Under absolute gaps every pairing within a job would cost the same.
    const staff = inTeam("a", rows).map(({ job, skill }) => ({ job, skill: 1000 * skill }));
    const both = [0, 1].flatMap((s) => staff.map(({ job, skill }) => ({ s, job, skill: skill + 9000 * s })));
    const { data } = await transport(both, { protectedAttribute: "s", from: 0, to: 1, method });
    const errors = staff.map(({ skill }, i) => Math.abs(data[i].skill - skill - 9000));
    expect(mean(errors)).toBeLessThan(method === "exact" ? 1e-6 : 60);
    expect(data.map(({ job }) => job)).toEqual(both.map(({ job }) => job));
  });

  it("warn of blur, ties, uneven scales and an early stop", async () => {
    const uneven = people.map((row) => ({ ...row, x1: 1000 * row.x1 }));
    const codes = async (options) =>
      (await transport(uneven, { ...groups, method: "sinkhorn", ...options })).summary.warnings.map(({ code }) => code);
    expect(await codes({})).not.toContain("shrunken-twins");
    expect(await codes({ standardize: false })).toEqual(expect.arrayContaining(["uneven-scales", "shrunken-twins"]));
    expect(await codes({ cost: "gower" })).toContain("tied-plans");
    expect(await codes({ maxIterations: 2 })).toContain("not-converged");
  });
});

describe("sequential transport of categories", () => {
  it("reaches the target's shares by each rule, and least-change moves fewest", async () => {
    const changed = {};
    for (const categories of ["least-change", "ordered", "redraw"]) {
      const { data, summary } = await transport(rows, { ...roles, columns: ["job"], categories });
      expect(summary.variables[0].distance.after).toBeLessThan(0.08);
      changed[categories] = data.filter((twin, i) => twin.job !== rows[i].job).length;
    }
    expect(changed["least-change"]).toBeLessThan(Math.min(changed.ordered, changed.redraw));
  });
});

it.each([
  [{}, "missing-option", /"graph", or "columns"/],
  [{ columns: ["skil"] }, "unknown-column", /Did you mean "skill"/],
  [{ columns: ["skill", "skill"] }, "invalid-option", /twice/],
  [{ columns: ["pay"] }, "nothing-to-move", /other than the outcome/],
  [{ columns: ["skill"], graph: parseGraph("team -> skill") }, "invalid-option", /not both/],
  [{ columns: ["skill"], from: "A" }, "unknown-group", /"a", "b", "c"/],
  [{ columns: ["skill"], regularization: 1 }, "invalid-option", /no effect on the method "sequential"/],
  [{ method: "exact", learner: linear() }, "invalid-option", /no effect on the method "exact"/],
  [{ method: "exact" }, "id-like-column", /"line"/],
  [{ method: "gaussian", columns: ["job"] }, "unsupported-kind", /"job" is nominal/],
  [{ method: "gaussian", columns: ["skill", "twice"] }, "singular-covariance", /"twice"/],
])("transport refuses %j", async (options, code, words) => {
  const data = rows.slice(0, 90).map((row, line) => ({ ...row, line, twice: 2 * row.skill }));
  await expect(transport(data, { ...roles, ...options })).rejects.toThrow(refusal(code, words));
});
