import { createGraph } from "@fair/graph";
import { forest, linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { chain, chainRoles, column, minimalLearner, roles, simulate, twinError } from "../testing/populations.js";
import { adapt, loadModel } from "./index.js";

const { rows } = simulate(400, chain);
const withCell = (name, cell, at = [7]) => rows.map((row, i) => (at.includes(i) ? { ...row, [name]: cell } : row));
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

describe("tables", () => {
  test("booleans, ordered words and odd names keep their types", async () => {
    const sizes = ["small", "medium", "large"];
    const names = ["__proto__", "taille é", "hours-per-week"];
    const odd = simulate(600, (a, e) =>
      Object.fromEntries([
        [names[0], e[1] + a > 0],
        [names[1], sizes[Number(e[2] + a > -0.5) + Number(e[2] + a > 0.5)]],
        [names[2], e[3] + a],
      ]),
    ).rows;
    const graph = createGraph({ directed: names.map((name) => ["group", name]) });
    const fit = await adapt(odd, {
      ...chainRoles,
      outcome: undefined,
      graph,
      kinds: { [names[1]]: { levels: [...sizes, "unused"] } },
    });
    for (const twins of [fit.data, loadModel(fit.model.save()).transform(odd)]) {
      expect(new Set(twins.map((row) => Object.entries(row).find(([name]) => name === names[0])[1]))).toEqual(
        new Set([true, false]),
      );
      expect(new Set(column(twins, names[1]))).toEqual(new Set(sizes));
      expect(twins.every((row, i) => sizes.indexOf(row[names[1]]) <= sizes.indexOf(odd[i][names[1]]))).toBe(true);
    }
  });

  test("long and padded IDs, and free text, come out as they went in", async () => {
    const noted = rows.map((row, i) => ({
      ...row,
      id: i % 2 ? `00${i}` : `${2n ** 53n + BigInt(i + 1)}`,
      note: ` NA, "${i}"`,
    }));
    const { data, summary } = await adapt(noted, chainRoles);
    for (const name of ["id", "note"]) expect(column(data, name)).toEqual(column(noted, name));
    expect(column(summary.warnings, "code")).not.toContain("repeated-ids");
  });

  test("an object of columns comes back as one", async () => {
    const columns = {
      id: column(rows, "id"),
      group: column(rows, "group"),
      x: Float64Array.from(column(rows, "x")),
      y: column(rows, "y"),
    };
    const { data } = await adapt(columns, chainRoles);
    expect(data.x).toEqual(Float64Array.from(column((await adapt(rows, chainRoles)).data, "x")));
  });

  test.each([null, undefined, Number.NaN, Number.POSITIVE_INFINITY, "NA", ""])(
    "if refused, the cell %s is an error with column, count and rows",
    async (cell) => {
      await expect(adapt(withCell("x", cell, [7, 9]), { ...chainRoles, missing: "error" })).rejects.toMatchObject(
        failure("missing-values", /"x" has 2 .* 7, 9/),
      );
    },
  );

  test("dropped rows are counted, and leave no trace", async () => {
    const fit = await adapt(withCell("x", null), { ...chainRoles, missing: "drop" });
    expect(fit.data).toEqual((await adapt(rows.toSpliced(7, 1), chainRoles)).data);
    expect([fit.dropped, fit.summary.rows.dropped]).toEqual([[7], 1]);
  });

  test("a missing cell stays missing where the groups have as many, and as a parent is a value of its own", async () => {
    const gappy = simulate(3000, (a, e) => ({
      x: e[3] > 0.5 ? null : a + e[1],
      y: (e[3] > 0.5 ? 5 - 3 * a : a) + 0.3 * e[2],
    })).rows;
    const { data } = await adapt(gappy, chainRoles);
    expect(data.filter((row, i) => (row.x === null) !== (gappy[i].x === null)).length).toBeLessThan(30);
    expect(data.filter((row) => row.x === null).every((row) => Math.abs(row.y - 5) < 1.5)).toBe(true);
  });

  test.each(["error", "keep"])("a missing group is refused under %s", async (missing) => {
    await expect(adapt(withCell("group", "NA"), { ...chainRoles, missing })).rejects.toMatchObject(
      failure("missing-values", /needs a group/),
    );
  });

  test("a stray word, an ID in the graph and an absent variable are named", async () => {
    await expect(adapt(withCell("x", "n/a?"), chainRoles)).rejects.toMatchObject(
      failure("invalid-cell", /"n\/a\?" at row index 7/),
    );
    await expect(
      adapt(
        rows.map((row) => ({ ...row, x: `p${row.id}` })),
        chainRoles,
      ),
    ).rejects.toMatchObject({ code: "id-like-column" });
    await expect(adapt(rows, roles("group -> xx"))).rejects.toMatchObject(
      failure("unknown-column", /"xx".*Did you mean "x"/),
    );
  });

  test("a bad test row is placed in the test data", async () => {
    await expect(adapt(rows, { ...chainRoles, test: withCell("x", "?!") })).rejects.toThrow(
      /In the test data: .* row index 7/,
    );
  });

  test("new levels, one-group levels and fractions in a whole column", async () => {
    const mixed = simulate(900, (a, e) => ({
      town: a && e[3] > 1 ? "port" : e[4] > 0 ? "hill" : "vale",
      n: Math.round(5 + a + e[1]),
    })).rows;
    const { model } = await adapt(mixed, roles("group -> n; town -> n"));
    const person = { id: 1, group: "other", town: "hill", n: 6 };
    expect(() => model.transform([{ ...person, town: "moor" }])).toThrow(/"moor".*known levels/);
    const { data, outside } = model.transformDetailed(
      [person, { ...person, town: "moor" }, { ...person, town: "port" }, { ...person, n: 5.5 }],
      { unseen: "flag" },
    );
    expect(outside).toEqual([1, 2].map((row) => ({ row, columns: ["town"] })));
    expect(data.every(({ n }) => Number.isInteger(n))).toBe(true);
    expect(data[1].town).toBe("moor");
  });

  test("bad rows can be set aside, and every row is accounted for", async () => {
    const { model } = await adapt(rows, chainRoles);
    const batch = [rows[0], { ...rows[1], x: "ten" }, { ...rows[2], group: "third" }, { ...rows[3], x: null }, rows[4]];
    const { data, rejected } = model.transformDetailed(batch, { badRows: "reject" });
    expect(data).toEqual(model.transform([rows[0], rows[4]]));
    expect(rejected.map(({ row, code }) => [row, code])).toEqual([
      [1, "invalid-cell"],
      [2, "unseen-level"],
      [3, "missing-values"],
    ]);
  });
});

describe("groups", () => {
  test("a baseline that does not occur lists the groups", async () => {
    await expect(adapt(rows, { ...chainRoles, baseline: "Base" })).rejects.toMatchObject(
      failure("unknown-group", /"base", "other"/),
    );
  });

  test("a group of one or of ten is warned of, and a single group refused", async () => {
    expect((await adapt(withCell("group", "rare"), chainRoles)).summary.warnings).toContainEqual(
      expect.objectContaining(failure("group-of-one", /"rare" has 1 row/)),
    );
    const { summary } = await adapt(withCell("group", "rare", [...Array(10).keys()]), chainRoles);
    expect(summary.warnings).toContainEqual(expect.objectContaining(failure("small-group", /"rare" has 10 rows/)));
    await expect(
      adapt(
        rows.map((row) => ({ ...row, group: "base" })),
        chainRoles,
      ),
    ).rejects.toMatchObject({ code: "single-group" });
  });

  test("labels that differ only in case are not two groups", async () => {
    await expect(adapt(withCell("group", "Base"), chainRoles)).rejects.toMatchObject({ code: "ambiguous-labels" });
  });

  test("in a file that spells the groups otherwise, the spelling does not show who moved", async () => {
    const { model } = await adapt(rows, chainRoles);
    const twins = model.transform(rows.map((row) => ({ ...row, group: row.group.toUpperCase() })));
    expect(new Set(column(twins, "group"))).toEqual(new Set(["BASE"]));
  });

  test("a batch of no rows, one row, or only baseline rows", async () => {
    const { model } = await adapt(rows, chainRoles);
    const base = rows.filter((row) => row.group === "base");
    expect(model.transform([])).toEqual([]);
    expect(model.transform({ id: [], group: [], x: [] })).toEqual({ id: [], group: [], x: [] });
    expect(model.transform(base)).toEqual(base);
    expect(rows.map((row) => model.transform([row])[0])).toEqual(model.transform(rows));
  });

  test("repeated IDs are warned of", async () => {
    expect(column((await adapt(withCell("id", 0), chainRoles)).summary.warnings, "code")).toContain("repeated-ids");
  });
});

describe("learners", () => {
  test.each([
    ["NaN", () => ({ quantile: (_, u) => u.map(() => Number.NaN) })],
    ["values from quantile where", () => ({ quantile: () => new Float64Array(1) })],
    ["crossing", () => ({ quantile: (_, u) => u.map((p) => -p) })],
    ["no quantile method", () => ({})],
    ["not a probability", () => ({ quantile: (_, u) => u, cdf: (_, y) => y.map(() => 2) })],
    ["boom", () => Promise.reject(new Error("boom"))],
  ])("a plug-in's fault is named: %s", async (problem, fit) => {
    const attempt = adapt(rows, { ...chainRoles, learners: { y: { name: "mine", fit } } });
    await expect(attempt).rejects.toMatchObject(failure("learner-failed", new RegExp(`"mine".*"y".*${problem}`)));
  });

  test("a learner that memorizes its rows still gives out-of-sample ranks", async () => {
    const memorizing = {
      name: "memorizing",
      fit(data) {
        const honest = minimalLearner.fit(data);
        const seen = new Map(Array.from(data.x.columns[0].values, (parent, i) => [parent, data.y[i]]));
        return {
          quantile: (x, u) =>
            honest.quantile(x, u).map((q, i) => (seen.get(x.columns[0].values[i]) ?? q - u[i] + 0.5) + u[i] - 0.5),
        };
      },
    };
    const fit = await adapt(rows, { ...chainRoles, learners: { y: memorizing } });
    const ranks = fit.twins({ columns: ["y"] }).flatMap(({ variables }) => variables[0].rank ?? []);
    expect(ranks.filter((rank) => Math.abs(rank - 0.5) > 0.25).length / ranks.length).toBeGreaterThan(0.35);
  });

  test("a collinear parent is reported", async () => {
    const doubled = rows.map((row) => ({ ...row, x2: 2 * row.x }));
    const { summary } = await adapt(doubled, { ...roles("group -> y; x -> y; x2 -> y"), learner: linear() });
    expect(summary.warnings).toContainEqual(
      expect.objectContaining({ column: "y", message: expect.stringContaining("x2") }),
    );
  });

  test("a category that one group lacks is reported by the linear learner", async () => {
    const towns = simulate(600, (a, e) => ({ town: a && e[3] > 1 ? "port" : e[4] > 0 ? "hill" : "vale", y: a + e[1] }));
    const { data, summary } = await adapt(towns.rows, { ...roles("group -> y; town -> y"), learner: linear() });
    expect(twinError(data, towns, "y")).toBeLessThan(0.4);
    expect(summary.warnings).toContainEqual(
      expect.objectContaining({ column: "y", message: expect.stringContaining("port") }),
    );
  });

  test("the smallest forest ranks every training row", async () => {
    const { data } = await adapt(rows, { ...chainRoles, learner: forest({ trees: 2 }) });
    expect(data.every(({ y }) => Number.isFinite(y))).toBe(true);
  });

  test("a constant column, and ten rows, give finite twins", async () => {
    const { data } = await adapt(
      rows.slice(0, 10).map((row) => ({ ...row, x: 3 })),
      chainRoles,
    );
    expect(data.every(({ x, y }) => x === 3 && Number.isFinite(y))).toBe(true);
  });

  test("what a learner cannot do is refused before any fit", async () => {
    const learner = { name: "mine", fit: () => expect.unreachable() };
    await expect(adapt(rows, { ...chainRoles, learner, savable: true })).rejects.toMatchObject({
      code: "unsavable-learner",
    });
    await expect(adapt(rows, { ...chainRoles, learner, weights: "id" })).rejects.toMatchObject({
      code: "weights-unsupported",
    });
  });

  test("misspelt options and names suggest the nearest", async () => {
    await expect(adapt(rows, { ...chainRoles, resolvng: [] })).rejects.toThrow(/Did you mean "resolving"/);
    await expect(adapt(rows, { ...chainRoles, learners: { yy: linear() } })).rejects.toThrow(/Did you mean "y"/);
    await expect(adapt(rows, { ...chainRoles, baseline: undefined })).rejects.toMatchObject({ code: "missing-option" });
  });
});
