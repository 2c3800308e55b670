import { createRandom, toTable } from "@fair/core";
import { readModelFile, writeModelFile } from "@fair/core/internal";
import { parseGraph } from "@fair/graph";
import { loadTransport, transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { chain, chainRoles, mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { adapt, fairScore, inspectModel, loadModel } from "../index.js";

/** `late` and `job` are drawn, and weigh as much in the score as `x` does. */
const applicant = (a, e) => ({
  x: e[1] - 0.5 * a,
  late: Number(e[2] + 0.9 * a > 0.6),
  job: e[3] - 0.8 * a > 0.3 ? "staff" : e[4] > 0 ? "temp" : "own",
  y: Number(e[1] + e[5] > 0),
});
const applicantRoles = { ...roles("group -> { x late job }; x -> y"), outcome: "y" };
const merit = (row) => row.x - 3 * row.late + (row.job === "staff" ? 2 : 0);
const scorer = (rows) => rows.map(merit);
const training = simulate(2000, applicant).rows;
const fresh = simulate(2000, applicant, { seed: 2 }).rows;
const anonymous = ({ id: _, y: __, ...row }) => row;
const passing = (scores, cut) => mean(Array.from(scores, (score) => score >= cut));
const refusal = (code, message = /./) => expect.objectContaining({ code, message: expect.stringMatching(message) });

const { model: twinsModel } = await adapt(training, applicantRoles);
const learned = await fairScore(training, { model: twinsModel, scorer });
const served = await fairScore(fresh, { model: learned.model, scorer });

describe("the score", () => {
  test("passes every threshold as often as drawn twins do, where plain means do not", () => {
    const others = movedOf(fresh, fresh);
    const drawn = Array.from({ length: 40 }, (_, drawSeed) => scorer(twinsModel.transform(others, { drawSeed })));
    const means = others.map((_, row) => mean(drawn.map((scores) => scores[row])));
    const cuts = Array.from({ length: 33 }, (_, i) => i / 4 - 4);
    const miss = (scores) =>
      Math.max(...cuts.map((cut) => Math.abs(passing(scores, cut) - passing(drawn.flat(), cut))));
    const worstDraw = Math.max(...drawn.map(miss));
    expect(miss(movedOf([...served.scores], fresh))).toBeLessThan(worstDraw);
    expect(miss(means)).toBeGreaterThan(worstDraw);
    expect(learned.warnings).toEqual([]);
  });

  test("leaves the baseline's scores, and every row, as they are", () => {
    expect(served.data.map(({ fair_score: _, ...row }) => row)).toEqual(fresh);
    const base = served.data.filter(({ group }) => group === "base");
    expect(base.map((row) => row.fair_score)).toEqual(scorer(base));
  });

  test("is the same alone, without an ID or outcome, and from a saved file", async () => {
    const model = loadModel(learned.model.save());
    for (const [row, person] of fresh.slice(0, 12).entries()) {
      expect((await fairScore([anonymous(person)], { model, scorer })).scores[0]).toBe(served.scores[row]);
    }
    const again = await fairScore(training.slice(0, 300), { model: model.save(), scorer });
    expect(again.scores).toEqual(learned.scores.slice(0, 300));
    expect((await fairScore([], { model, scorer: expect.unreachable })).data).toEqual([]);
  });

  test("does not depend on the order of the reference rows, their IDs or the threads", async () => {
    const rows = training.slice(0, 600);
    const first = await fairScore(rows, { model: twinsModel, scorer, threads: 1 });
    const second = await fairScore(rows.toReversed().map(anonymous), { model: twinsModel, scorer, threads: 2 });
    expect(second.scores.toReversed()).toEqual(first.scores);
  });

  test("changes under 1% of decisions when the draws are doubled", async () => {
    const doubled = await fairScore(training, { model: twinsModel, scorer, draws: 256 });
    for (const cut of [-3, -1.5, 0, 1.5]) {
      const changed = training.map((_, row) => doubled.scores[row] >= cut !== learned.scores[row] >= cut);
      expect(mean(movedOf(changed, training))).toBeLessThan(0.01);
    }
  });

  test("is the twin's own score where nothing is drawn", async () => {
    const { rows } = simulate(400, chain);
    const { model } = await adapt(rows, chainRoles);
    const square = (batch) => batch.map(({ x }) => x * x);
    expect([...(await fairScore(rows, { model, scorer: square })).scores]).toEqual(square(model.transform(rows)));
  });

  test("stays within the scorer's range, and rises with the record", async () => {
    const chance = (rows) => rows.map((row) => 1 / (1 + Math.exp(-merit(row))));
    const { model } = await fairScore(training.slice(0, 300), { model: twinsModel, scorer: chance });
    const ladder = Array.from({ length: 81 }, (_, i) => ({ group: "other", x: i / 4 - 10, late: 1, job: "temp" }));
    const scores = [...(await fairScore(ladder, { model, scorer: chance })).scores];
    expect(scores).toEqual([...new Set(scores)].sort((a, b) => a - b));
    expect(scores[0] > 0 && scores.at(-1) < 1).toBe(true);
  });

  test("says so when no function of the record can reach parity", async () => {
    const { warnings } = await fairScore(training.slice(0, 500), {
      model: twinsModel,
      scorer: (rows) => rows.map((row) => row.late),
    });
    expect(warnings).toEqual([refusal("gap-remains", /"other"/)]);
  });

  test("follows the weights of the reference rows", async () => {
    const rows = training.slice(0, 1200).map((row) => ({ ...row, weight: row.x > 0 ? 9 : 1 }));
    const { model } = await adapt(rows, { ...applicantRoles, weights: "weight" });
    const others = movedOf(rows, rows);
    const scores = movedOf([...(await fairScore(rows, { model, scorer })).scores], rows);
    const drawn = Array.from({ length: 40 }, (_, drawSeed) => scorer(model.transform(others, { drawSeed })));
    const weighted = (values, cut) =>
      mean(others.map(({ weight }, row) => weight * (values[row] >= cut))) / mean(others.map(({ weight }) => weight));
    for (const cut of [-2, -1, 0, 1, 2]) {
      expect(Math.abs(weighted(scores, cut) - mean(drawn.map((one) => weighted(one, cut))))).toBeLessThan(0.015);
    }
  });

  test("moves everyone under a barycenter, and one group under a transport", async () => {
    const rows = training.slice(0, 400);
    const middle = await adapt(rows, { ...applicantRoles, target: "barycenter" });
    const both = await fairScore(rows, { model: middle.model, scorer, draws: 16 });
    expect(both.learned.map(({ label }) => label).sort()).toEqual(["base", "other"]);
    const { graph, protectedAttribute } = applicantRoles;
    const moved = await transport([...rows, { ...rows[0], group: "third" }], {
      graph,
      protectedAttribute,
      from: "other",
      to: "base",
      outcome: "y",
    });
    const one = await fairScore(rows, { model: moved.model, scorer, draws: 16 });
    const batch = [rows[0], { ...rows[0], group: "third" }];
    const { scores } = await fairScore(batch, { model: loadTransport(one.model.save()), scorer });
    expect([...scores]).toEqual([one.scores[0], merit(rows[0])]);
  });

  test("does not depend on an outcome that a rule names", async () => {
    const { rows } = simulate(400, (a, e) => ({
      x: Math.round(5 + e[1] - a),
      y: Math.round(5 + e[1] - a) + (e[2] > 0),
    }));
    const { model } = await adapt(rows, { ...chainRoles, rules: ["x <= y"] });
    const options = { model, scorer: (batch) => batch.map(({ x }) => x), draws: 16 };
    expect((await fairScore(rows, options)).scores).toEqual((await fairScore(rows.map(anonymous), options)).scores);
  });
});

describe("the scorer", () => {
  test("gets one batch, in which equal twins, blanks and all, come once", async () => {
    const rows = training.slice(0, 400).map((row, i) => ({ ...row, x: i % 5 ? Math.round(row.x) : Number.NaN }));
    const { model: twins } = await adapt(rows, { ...applicantRoles, missing: "keep" });
    const batches = [];
    const watched = (batch) => batches.push(batch) && batch.map((row) => merit({ ...row, x: row.x || 0 }));
    const { model } = await fairScore(rows, { model: twins, scorer: watched });
    expect(batches.splice(0)).toHaveLength(3);
    await fairScore(rows.map(anonymous), { model, scorer: watched });
    const sent = batches[0].slice(0, -32).map((row) => JSON.stringify(row));
    expect([batches.length, new Set(sent).size]).toEqual([1, sent.length]);
    expect(sent.some((row) => row.includes('"x":null'))).toBe(true);
  });

  test.each([
    ["another coefficient", (row) => merit(row) + 0.01 * row.late],
    ["another level's points", (row) => merit(row) + Number(row.job === "own")],
    ["a term for the group", (row) => merit(row) - Number(row.group === "other")],
    ["no number for others than the applicant", (row) => (row.id === 7777 ? 1 : Number.NaN)],
  ])("is noticed with %s", async (_, other) => {
    const attempt = fairScore([{ ...fresh[0], id: 7777 }], {
      model: learned.model.save(),
      scorer: (rows) => rows.map(other),
    });
    await expect(attempt).rejects.toThrow(refusal("scorer-failed"));
  });

  test("is still itself in single precision, and on text in place of numbers", async () => {
    const texts = fresh.slice(0, 5).map((row) => ({ ...row, x: String(row.x), late: String(row.late) }));
    const rounded = (rows) => rows.map((row) => Math.fround(merit({ ...row, x: Number(row.x) })));
    const { scores } = await fairScore(texts, { model: learned.model, scorer: rounded });
    for (const [row, score] of scores.entries()) expect(score).toBeCloseTo(served.scores[row], 4);
  });

  test("may look people up by ID, and then cannot be recognized", async () => {
    const rows = training.slice(1, 300);
    const lookUp = (batch) => batch.map((row) => merit(row) + rows.find(({ id }) => id === row.id).y);
    const { warnings, model, scores } = await fairScore(rows, { model: twinsModel, scorer: lookUp });
    expect(warnings.map(({ code }) => code)).toEqual(["blind-spot", "limit-unchecked"]);
    expect((await fairScore([rows[0]], { model, scorer: lookUp })).scores[0]).toBe(scores[0]);
  });

  const random = createRandom(1);
  test.each([
    ["too few scores", (rows) => scorer(rows).slice(1), /must give one for each/],
    ["a word", (rows) => rows.map((row) => (row.id === 5 ? "approved" : 1)), /"approved" .* row index 5,/],
    ["random scores", (rows) => rows.map(() => random.uniform()), /another score when scored again/],
    [
      "scores that depend on the batch",
      (rows) => scorer(rows).map((score) => score / rows.length),
      /rest of the batch/,
    ],
  ])("is refused for %s", async (_, bad, message) => {
    const attempt = fairScore(training.slice(0, 100), { model: twinsModel, scorer: bad });
    await expect(attempt).rejects.toThrow(refusal("invalid-scores", message));
  });
});

describe("bad input", () => {
  test("a model of twins does not learn from one row, nor a learned one take other draws", async () => {
    await expect(fairScore([fresh[0]], { model: twinsModel, scorer })).rejects.toThrow(refusal("group-too-small"));
    const redrawn = fairScore(fresh, { model: learned.model, scorer, draws: 8 });
    await expect(redrawn).rejects.toThrow(refusal("invalid-option", /"draws" at 128/));
  });

  test("rows that were served may come again, but other scores in their column are not overwritten", async () => {
    const rows = served.data.slice(0, 5);
    expect((await fairScore(rows, { model: learned.model, scorer })).data).toEqual(rows);
    for (const fair_score of [99, "high"]) {
      const attempt = fairScore(rows.with(3, { ...rows[3], fair_score }), { model: learned.model, scorer });
      await expect(attempt).rejects.toThrow(refusal("duplicate-column", /row index 3/));
    }
  });

  test("a bad row is named by its own index, or set aside without shifting the others", async () => {
    const rows = fresh.slice(0, 6).with(4, { ...fresh[4], x: "plenty" });
    await expect(fairScore(rows, { model: learned.model, scorer })).rejects.toThrow(/row index 4/);
    const { scores, data, rejected } = await fairScore(rows, { model: learned.model, scorer, badRows: "reject" });
    expect(scores).toEqual(served.scores.slice(0, 6).with(4, Number.NaN));
    expect([data, rejected.map(({ row }) => row)]).toEqual([served.data.slice(0, 6).toSpliced(4, 1), [4]]);
  });

  test("a group with too few reference rows is named", async () => {
    const rows = training.slice(0, 600).map((row, i) => (i < 40 ? { ...row, group: "few" } : row));
    const { model } = await adapt(rows, applicantRoles);
    const { warnings } = await fairScore(rows.slice(35), { model, scorer, draws: 16 });
    expect(warnings).toEqual([refusal("small-group", /"few"/)]);
  });
});

describe("the saved model", () => {
  test("still gives its twins, and says what it has learned", () => {
    const bytes = learned.model.save();
    expect(loadModel(bytes).transform(fresh.slice(0, 50))).toEqual(twinsModel.transform(fresh.slice(0, 50)));
    expect(inspectModel(bytes).fairScore).toEqual({
      ...{ draws: 128, drawSeed: 1, strength: 1 },
      columns: ["group", "job", "late", "x"],
      knowsScorer: true,
    });
  });

  test("holds no value or score that fewer than five people have, and no column that the scorer ignores", async () => {
    // Everyone has six rows, so a value of their own is on six of them.
    const rows = training
      .slice(0, 150)
      .map((row) => ({ ...row, name: `name ${row.id}`, illness: `illness ${row.id % 2}`, savings: 1000 + row.x / 7 }))
      .flatMap((row) => new Array(6).fill(row));
    const reading = (batch) => batch.map((row) => merit(row) + row.savings + String(row.name).length);
    const { model, scores } = await fairScore(rows, { model: twinsModel, scorer: reading, draws: 16 });
    const { scoring } = readModelFile(model.save()).summary;
    expect(scoring.columns.slice(4)).toEqual(["name", "savings"]);
    expect(JSON.stringify(scoring)).not.toMatch(/name \d|illness/);
    const saved = new Set(scoring.groups.flatMap(({ map, typical }) => [map.means, map.scores, ...typical].flat()));
    const own = [...scores, ...reading(rows), ...rows.flatMap(({ x, savings }) => [x, savings])];
    expect(saved.size).toBeGreaterThan(50);
    expect(own.filter((value) => saved.has(value))).toEqual([]);
  });

  test.each([
    ["draws", (scoring) => ({ ...scoring, draws: 1e9 })],
    [
      "a falling map",
      (scoring) => ({ ...scoring, groups: [{ ...scoring.groups[0], map: { means: [1, 0], scores: [0, 1] } }] }),
    ],
    ["columns", (scoring) => ({ ...scoring, columns: [] })],
    ["signature", (scoring) => ({ ...scoring, signature: [1] })],
    ["everything", () => null],
  ])("is refused with malformed %s", (_, spoil) => {
    const content = readModelFile(learned.model.save());
    const bytes = writeModelFile({
      ...content,
      summary: { ...content.summary, scoring: spoil(content.summary.scoring) },
    });
    expect(() => loadModel(bytes)).toThrow(refusal("corrupt-model", /fair score/));
  });
});

describe("reasons", async () => {
  const sharesOf = ({ reasons }) => {
    const columns = Object.fromEntries(reasons.columns.map(({ name, cells }) => [name, cells]));
    return Array.from({ length: reasons.rowCount }, (_, row) =>
      Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]])),
    );
  };
  const total = (row) =>
    Object.entries(row).reduce((sum, [name, share]) => sum + (/^share_|^base/.test(name) ? share : 0), 0);
  const reasons = sharesOf(await fairScore(fresh.slice(0, 100), { model: learned.model, scorer, reasons: true }));

  test("add up to the fair score, show recorded values, and give the group no share", () => {
    expect(Object.keys(reasons[0]).filter((name) => name.startsWith("share_"))).toEqual([
      "share_job",
      "share_late",
      "share_x",
    ]);
    for (const [row, reason] of reasons.entries()) {
      expect([reason.id, reason.fair_score, reason.value_late]).toEqual([row, served.scores[row], fresh[row].late]);
      expect(total(reason)).toBeCloseTo(reason.fair_score, 10);
    }
  });

  test("are, for a sum of terms in the baseline, each term less its mean", () => {
    const base = training.filter(({ group }) => group === "base");
    const [x, late] = ["x", "late"].map((name) => mean(base.map((row) => row[name])));
    for (const reason of reasons.filter(({ row }) => fresh[row].group === "base")) {
      expect(reason.share_x).toBeCloseTo(reason.value_x - x, 1);
      expect(reason.share_late).toBeCloseTo(-3 * (reason.value_late - late), 1);
    }
  });

  test("never hold against a person what only their twin has", async () => {
    // Moved the other way, people who were never late draw twins who were.
    const { model } = await adapt(training, { ...applicantRoles, baseline: "other" });
    const rows = training.slice(0, 300);
    const found = sharesOf(await fairScore(rows, { model, scorer, reasons: true, draws: 32 }));
    const unlucky = model.transform(rows).filter((twin, row) => twin.late > rows[row].late);
    expect(unlucky.length).toBeGreaterThan(20);
    for (const { id } of unlucky) expect(found[id].share_late).toBeGreaterThan(0);
    for (const { id } of rows.filter(({ late }) => late)) expect(found[id].share_late).toBeLessThan(0);
  });

  test("are the same alone as in a batch", async () => {
    const row = fresh.findIndex(({ group }) => group === "other");
    const [alone] = sharesOf(await fairScore([fresh[row]], { model: learned.model, scorer, reasons: true }));
    expect({ ...alone, row }).toEqual(reasons[row]);
  });

  test("name a rare fact outside the graph", async () => {
    const rows = training.slice(0, 300).map((row, i) => ({ ...row, fraud: i === 123 ? "yes" : "no" }));
    const wary = (batch) => batch.map((row) => merit(row) - (row.fraud === "yes" ? 50 : 0));
    const found = sharesOf(await fairScore(rows, { model: twinsModel, scorer: wary, reasons: true, draws: 16 }));
    expect(found[123].share_fraud).toBeCloseTo(-50, -1);
    expect(found[122].share_fraud).toBe(0);
  });

  test("keep to rules, and give a derived column's share to what it is made of", async () => {
    const { rows } = simulate(500, (a, e) => {
      const income = Math.round(60 - 8 * a + 8 * e[1]);
      const debt = Math.min(income, Math.round(40 + 8 * e[2]));
      return { income, debt, spare: income - debt };
    });
    const graph = parseGraph("group -> income -> debt");
    const options = {
      ...roles("group -> income"),
      graph,
      rules: ["debt <= income"],
      derive: ["spare = income - debt"],
    };
    const { model } = await adapt(rows, options);
    const spare = ({ columns }) => columns.find(({ name }) => name === "spare").cells;
    const result = await fairScore(toTable(rows), { model, scorer: spare, reasons: true, draws: 16 });
    const base = sharesOf(result).filter(({ row }) => rows[row].group === "base");
    const [income, debt] = ["value_income", "value_debt"].map((name) => mean(base.map((row) => row[name])));
    expect(Object.keys(base[0])).not.toContain("share_spare");
    expect(mean(base.map((row) => Math.abs(row.share_income - (row.value_income - income))))).toBeLessThan(0.7);
    expect(mean(base.map((row) => Math.abs(row.share_debt + (row.value_debt - debt))))).toBeLessThan(0.7);
  });
});
