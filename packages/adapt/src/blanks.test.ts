// Records as they really come: blanks, words and codes among numbers, ranges, and a group of one.
import { toNumbers } from "@fair/core";
import { linear, neighbors } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { baseOf, column, mean, minimalLearner, movedOf, roles, simulate } from "../testing/populations.js";
import { adapt, checkBalance, formatSummary, loadModel, monitorDrift } from "./index.js";

const uniform = (noise) => (1e4 * Math.abs(noise)) % 1;
const codesOf = ({ warnings }) => column(warnings, "code");
const shareOf = (rows, name, ...cells) => mean(rows.map((row) => cells.includes(row[name])));

describe("income that is blank for 40% of one group and 5% of the other", () => {
  const applicants = (blank, seed = 1) =>
    simulate(
      3000,
      (a, e) => {
        const isBlank = uniform(e[2]) < (a ? 0.4 : 0.05);
        const income = Math.round(500 + 100 * e[1] - 40 * a) / 10;
        return { income: isBlank ? blank : income, y: Number(!isBlank && income + 10 * e[3] > 45) };
      },
      { seed },
    ).rows;
  const rows = applicants(null);
  const options = { ...roles("group -> income -> y; group -> y"), outcome: "y" };

  test.each([undefined, linear(), neighbors()])(
    "is as seldom blank among twins, and the gap closes (%#)",
    async (learner) => {
      const fit = await adapt(rows, { ...options, learner, learners: { y: neighbors() } });
      const fresh = applicants(null, 2);
      const twins = loadModel(fit.model.save()).transform(fresh, { adaptOutcome: true });
      expect(twins).toEqual(fit.model.transform(fresh, { adaptOutcome: true }));
      for (const moved of [movedOf(fit.data, rows), movedOf(twins, fresh)]) {
        expect(Math.abs(shareOf(moved, "income", null) - 0.05)).toBeLessThan(0.02);
        expect(Math.abs(mean(column(moved, "income").filter(Boolean)) - 50)).toBeLessThan(1);
      }
      expect(fit.summary.gaps[0].before).toBeGreaterThan(0.25);
      expect(Math.abs(fit.summary.gaps[0].after)).toBeLessThan(0.04);
    },
  );

  test("moves with a plug-in that knows nothing of blanks", async () => {
    const { data } = await adapt(rows, { ...roles("group -> income"), learner: { ...minimalLearner } });
    expect(Math.abs(shareOf(movedOf(data, rows), "income", null) - 0.05)).toBeLessThan(0.02);
  });

  test("is counted by the summary, the balance check, the detector and drift", async () => {
    const fit = await adapt(rows, { ...options, balance: true });
    const { blanks } = fit.summary.variables.find(({ name }) => name === "income");
    expect(blanks).toEqual({
      rows: rows.filter(({ income }) => income === null).length,
      baseline: expect.closeTo(shareOf(baseOf(rows), "income", null)),
      before: expect.closeTo(shareOf(movedOf(rows, rows), "income", null)),
      after: expect.closeTo(shareOf(movedOf(fit.data, rows), "income", null)),
    });
    expect(formatSummary(fit.summary)).toMatch(/Without a value\n.*\n +income +\d+ +\d\.\d% +[34]\d\.\d%/);
    expect(fit.summary.balance).toMatchObject(
      ["income (blank)", "income", "y"].map((variable) => ({ variable, balanced: true })),
    );
    expect(fit.summary.detection).toMatchObject([{ detected: false }]);
    const keepingBlanks = fit.data.map((twin, i) => (rows[i].income === null ? { ...twin, income: null } : twin));
    expect((await checkBalance(rows, keepingBlanks, options)).balance[0]).toMatchObject({ balanced: false });
    const monitor = monitorDrift(fit.model);
    monitor.add(applicants(50, 2));
    expect(monitor.report().checks).toContainEqual(expect.objectContaining({ kind: "missing", drifted: true }));
  });

  test("can still be refused, or dropped with a count for each group", async () => {
    await expect(adapt(rows, { ...options, missing: "error" })).rejects.toThrow(/"income" has \d+ missing/);
    const [own, others] = [baseOf(rows), movedOf(rows, rows)].map(
      (side) => side.filter((row) => row.income === null).length,
    );
    const { summary } = await adapt(rows, { ...options, missing: "drop" });
    expect(summary.warnings[0].message).toContain(`${own} of "base", ${others} of "other"`);
  });

  test("a new blank is refused where training saw none, unless it is to be kept", async () => {
    const { model } = await adapt(applicants(50), options);
    expect(() => model.transform(rows)).toThrow(/training rows had none/);
    expect(column(model.transform(rows, { missing: "keep" }), "income").map(Boolean)).toEqual(
      column(rows, "income").map(Boolean),
    );
  });

  test.each([0.3, 0.7])("at strength %f, that share of the blanks go", async (strength) => {
    const { data } = await adapt(rows, { ...options, strength });
    expect(Math.abs(shareOf(movedOf(data, rows), "income", null) - (0.4 - 0.35 * strength))).toBeLessThan(0.03);
  });

  test("in the barycenter, everyone has the mean share", async () => {
    const { data } = await adapt(rows, { ...options, target: "barycenter" });
    const due = shareOf(rows, "income", null);
    for (const side of [movedOf(data, rows), data.filter((_, i) => rows[i].group === "base")])
      expect(Math.abs(shareOf(side, "income", null) - due)).toBeLessThan(0.03);
  });

  test.each([
    ["NA", (value) => value.toFixed(2), /^\d+\.\d\d$/],
    ["", (value) => `$${(100 * value).toLocaleString("en-US")}`, /^\$\d{1,2},\d{3}$/],
    [".", (value) => new Date(Math.round(300 * value) * 864e5).toISOString().slice(0, 10), /^\d{4}-\d\d-\d\d$/],
    ["NULL", (value) => (value > 50 ? "High" : value > 45 ? "Middle" : "Low"), /^(High|Middle|Low)$/],
  ])("twins enter %j and leave it in the column's own style, alone too", async (blank, spell, style) => {
    const spelled = rows.map((row) => ({ ...row, income: row.income === null ? blank : spell(row.income) }));
    for (const baseline of ["base", "other"]) {
      const { data, model } = await adapt(spelled, { ...roles("group -> income"), baseline });
      expect(column(data, "income").filter((cell) => cell !== blank && !style.test(cell))).toEqual([]);
      const some = spelled.slice(0, 80);
      expect(some.flatMap((row) => model.transform([row]))).toEqual(model.transform(some));
    }
  });
});

test.each(["group -> {working hours pay}; working -> {hours pay}; hours -> pay", "group -> working -> hours -> pay"])(
  "whoever works has hours and pay, and nobody else does: %s",
  async (graph) => {
    const { rows } = simulate(1500, (a, e) => {
      const hours = e[1] + 1.1 - 1.1 * a > 0 ? Math.round(38 - 5 * a + 6 * e[2]) : null;
      return { working: hours ? "yes" : "no", hours, pay: hours && Math.round(hours * (20 + 3 * e[3])) };
    });
    for (const strength of [1, 0.5]) {
      const { data, summary } = await adapt(rows, { ...roles(graph), outcome: "pay", strength });
      expect(
        data.filter(({ working, hours, pay }) => [hours, pay].some((cell) => (cell === null) === (working === "yes"))),
      ).toEqual([]);
      if (strength < 1) continue;
      expect(Math.abs(shareOf(movedOf(data, rows), "pay", null) - shareOf(baseOf(rows), "pay", null))).toBeLessThan(
        0.03,
      );
      const meanPay = (side) => mean(column(side, "pay").filter(Boolean));
      expect(summary.gaps[0].before).toBeCloseTo(meanPay(baseOf(rows)) - meanPay(movedOf(rows, rows)));
      expect(formatSummary(summary)).toContain(`without ${rows.filter(({ pay }) => !pay).length} rows with no value`);
    }
  },
);

test("a derived column is blank when its input is", async () => {
  const { rows } = simulate(1000, (a, e) => {
    const income = uniform(e[2]) < 0.1 + 0.3 * a ? null : Math.round(50 + 8 * e[1]);
    return { income, doubled: income && 2 * income };
  });
  for (const baseline of ["base", "other"]) {
    const { data } = await adapt(rows, { ...roles("group -> income"), baseline, derive: ["doubled = 2 * income"] });
    expect(data.filter(({ income, doubled }) => doubled !== (income && 2 * income))).toEqual([]);
  }
});

describe("words and codes among numbers", () => {
  const survey = (...tokens) =>
    simulate(2000, (a, e) => {
      const token = tokens[Math.floor(uniform(e[2]) / (0.04 + 0.06 * a))];
      return {
        wage: token !== undefined ? token : 100 * Math.round(400 * Math.exp(0.3 * e[1] - 0.2 * a)),
        y: e[1] + e[3],
      };
    }).rows;
  const meanWage = (rows) => mean(column(rows, "wage").filter((wage) => wage > 0 && wage < 5e5));

  test.each([[999_999], [-8, -9], ["Exempt"], ["refused", 9_999_998, null]])(
    "%s and the like are states, and are named",
    async (...tokens) => {
      const rows = survey(...tokens);
      const { data, summary, model } = await adapt(rows, { ...roles("group -> wage -> y"), outcome: "y" });
      expect(summary.warnings.find(({ code }) => code === "undeclared-state").message).toContain(`"${tokens[0]}"`);
      for (const twins of [data, loadModel(model.save()).transform(rows)].map((all) => movedOf(all, rows))) {
        for (const token of tokens) expect(Math.abs(shareOf(twins, "wage", token) - 0.04)).toBeLessThan(0.02);
        expect(twins.filter(({ wage }) => !tokens.includes(wage) && !(wage > 5000 && wage < 2e5))).toEqual([]);
        expect(meanWage(twins) / meanWage(baseOf(rows))).toBeCloseTo(1, 1);
      }
    },
  );

  test("in the outcome, a code stops the run until it is declared", async () => {
    const [rows, options] = [survey(999_999), { ...roles("group -> wage"), outcome: "wage" }];
    await expect(adapt(rows, options)).rejects.toThrow(/"wage" holds "999999".*--na/);
    const { summary } = await adapt(rows, { ...options, kinds: { wage: { na: [999_999] } } });
    expect(summary.gaps[0].before).toBeCloseTo(meanWage(baseOf(rows)) - meanWage(movedOf(rows, rows)));
    expect(codesOf(summary)).toEqual([]);
    const asAmounts = await adapt(rows, { ...options, kinds: { wage: "integer" } });
    expect(asAmounts.summary.gaps[0].before).toBeLessThan(0);
  });

  test("so does one beside a high earner, but not the top of a scale", async () => {
    const options = { ...roles("group -> wage"), outcome: "wage" };
    const rows = survey(999_999).map((row) => (row.id === 7 ? { ...row, wage: 700_000 } : row));
    await expect(adapt(rows, options)).rejects.toMatchObject({ code: "ambiguous-code" });
    const scores = rows.map((row) => ({ ...row, wage: (row.id * 37) % 1000 }));
    expect(codesOf((await adapt(scores, options)).summary)).toEqual([]);
  });

  test("a word that few rows have may be a slip, and is refused", async () => {
    const rows = survey().map((row) => (row.id === 7 ? { ...row, wage: "fourty" } : row));
    await expect(adapt(rows, roles("group -> wage"))).rejects.toThrow(/"fourty".*--na/);
  });

  test.each([
    [999_999, (value) => value, "undeclared-state"],
    [876_543, (value) => value, "wild-cell"],
    ["9999-12-31", (value) => new Date(Math.round(100 * value) * 864e5).toISOString().slice(0, 10), "undeclared-state"],
  ])("one cell of %s is named, and changes nobody else's twin", async (wild, spell, code) => {
    const { rows } = simulate(2000, (a, e) => ({
      x: spell(50 + 10 * e[1] - 5 * a),
      y: 5000 * e[1] - 6500 * a + 3000 * e[2],
    }));
    const options = roles("group -> x -> y; group -> y");
    const [clean, fit] = [await adapt(rows, options), await adapt(rows.with(3, { ...rows[3], x: wild }), options)];
    expect(fit.summary.warnings).toMatchObject([
      { code, column: "x", message: expect.stringContaining("row index 3") },
    ]);
    const [due, twins] = [clean, fit].map(({ model }) => column(model.transform(rows), "y"));
    expect(
      mean(
        movedOf(
          twins.map((y, i) => Math.abs(y - due[i])),
          rows,
        ),
      ),
    ).toBeLessThan(150);
  });
});

describe("ranges as labels", () => {
  const label = (ratio) =>
    ratio < 20
      ? "<20%"
      : ratio < 30
        ? "20%-<30%"
        : ratio < 36
          ? "30%-<36%"
          : ratio < 50
            ? `${Math.floor(ratio)}`
            : ratio <= 60
              ? "50%-60%"
              : ">60%";

  test("move along their numbers", async () => {
    const truth = simulate(3000, (a, e) => ({ dti: uniform(e[2]) < 0.02 ? "Exempt" : label(36 + 4 * a + 11 * e[1]) }));
    const { data, summary } = await adapt(truth.rows, roles("group -> dti"));
    const schema = summary.variables[1];
    expect([...schema.levels.slice(0, 4), ...schema.levels.slice(-3)]).toEqual([
      "<20%",
      "20%-<30%",
      "30%-<36%",
      "36",
      "49",
      "50%-60%",
      ">60%",
    ]);
    const [before, after] = [truth.rows, data].map((rows) => toNumbers(rows, schema));
    expect([...after].filter((place, i) => place > before[i])).toEqual([]);
  });

  test("can be put into bands, unless a cut divides one", async () => {
    const ages = ["<25", "25-34", "35-44", "45-54", "55-64", "65 or more"];
    const { rows } = simulate(1500, (_, e) => {
      const place = Math.floor(6 * uniform(e[1]));
      return { age: ages[place], x: place + 0.3 * e[2] };
    });
    const options = { ...roles("age -> x"), protectedAttribute: "age", baseline: "25-34" };
    const { data, model } = await adapt(rows, { ...options, bands: { age: [45] } });
    expect(new Set(column(data, "age"))).toEqual(new Set(ages.slice(0, 3)));
    expect(mean(data.map(({ age, x }) => Math.abs(x - ages.indexOf(age))))).toBeLessThan(0.3);
    expect(column(loadModel(model.save()).transform(rows), "age")).toEqual(column(data, "age"));
    await expect(adapt(rows, { ...options, bands: { age: [40] } })).rejects.toThrow(/divides the range "35-44"/);
  });
});

describe("whole numbers that repeat", () => {
  const sparse = Array.from({ length: 80 }, (_, k) => 10 * (11 * k + ((k * k) % 7)) + 10);
  const people = (effectOf) =>
    simulate(2400, (a, e) => {
      const k = Math.floor(80 * uniform(e[1]));
      return { occ: `${sparse[a && k % 5 === 0 ? k + 1 : k]}.0`, pay: effectOf(k) + e[2] };
    }).rows;
  const options = { ...roles("group -> occ -> pay"), outcome: "pay" };

  test("are categories where neighbours are no more alike than any two", async () => {
    const rows = people((k) => Math.sin(k * k));
    const { data, summary } = await adapt(rows, options);
    expect(summary.variables[1].kind).toBe("nominal");
    expect(codesOf(summary)).toContain("code-like-column");
    expect(
      mean(
        movedOf(
          data.map(({ occ }, i) => occ !== rows[i].occ),
          rows,
        ),
      ),
    ).toBeLessThan(0.35);
    expect(data.filter(({ occ }) => !sparse.some((code) => occ === `${code}.0`))).toEqual([]);
  });

  test("stay quantities where another column rises with them, or where that is declared", async () => {
    expect(
      (
        await adapt(
          people((k) => k / 20),
          options,
        )
      ).summary.variables[1].kind,
    ).toBe("integer");
    const declared = await adapt(people(Math.sin), { ...options, kinds: { occ: "integer" } });
    expect(declared.summary.variables[1].kind).toBe("integer");
  });
});

describe.each([undefined, linear()])("a group with too few values (%#)", (learner) => {
  const { rows } = simulate(600, (a, e) => ({ x: a + e[1], y: 2 * (a + e[1]) + e[2] }));
  const options = { ...roles("group -> x -> y"), outcome: "y", learner };

  test("of one row is reported, and ranked in the baseline", async () => {
    const lone = { id: 600, group: "alone", x: 0.123, y: 0.456 };
    const { data, summary, model } = await adapt([...rows, lone], options);
    expect(summary.warnings.find(({ code }) => code === "group-of-one").message).toMatch(
      /"alone" has 1 row.*among "base"/,
    );
    expect(column(summary.gaps, "group")).toEqual(["other"]);
    for (const twin of [data[600], loadModel(model.save()).transform([lone], { adaptOutcome: true })[0]])
      expect(twin).toEqual({ ...lone, group: "base", x: expect.closeTo(0.123, 2), y: expect.closeTo(0.456, 2) });
    await expect(adapt([...rows, lone], { ...options, baseline: "alone" })).rejects.toThrow(/too few/);
  });

  test("in one column takes the baseline's", async () => {
    const unasked = rows.map((row) => (row.group === "other" ? { ...row, x: null } : row));
    const { data, model } = await adapt(unasked, options);
    for (const twins of [data, loadModel(model.save()).transform(unasked)]) {
      expect(shareOf(twins, "x", null)).toBe(0);
      expect(Math.abs(mean(column(movedOf(twins, rows), "x")) - mean(column(baseOf(rows), "x")))).toBeLessThan(0.2);
    }
  });
});
