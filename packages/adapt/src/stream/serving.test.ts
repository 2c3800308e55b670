import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { linear } from "@fair/quantile";
import { transport } from "@fair/transport";
import { describe, expect, test } from "vitest";
import { chain, chainRoles, mean, movedOf, roles, simulate } from "../../testing/populations.js";
import { adapt, bootstrap, evaluate, findTwins, loadModel, transformStream } from "../index.js";

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const refusal = (code, message = "") => expect.objectContaining({ code, message: expect.stringMatching(message) });

describe("without an ID", async () => {
  // 60% of the baseline are hired and 36% of the others, so 37.5% of the others who were not have a twin who was.
  const rows = Array.from({ length: 2000 }, (_, i) => ({
    g: "mf"[i % 2],
    hired: Number((i >> 1) % 25 < (i % 2 ? 9 : 15)),
    job: ["art", "law", "tax"][i % 3],
  }));
  const fit = async (graph, more) =>
    (await adapt(rows, { graph: parseGraph(graph), protectedAttribute: "g", baseline: "m", ...more })).model;
  const model = loadModel((await fit("g -> hired")).save());
  const rejected = Array.from({ length: 1000 }, () => ({ g: "f", hired: 0 }));
  const hired = (twins) => mean(twins.map((twin) => twin.hired));

  test.each([1, 2, 20])("calls of %i are refused, since like people would all move together", async (size) => {
    const some = rejected.slice(0, size);
    expect(() => model.transform(some)).toThrow(refusal("id-needed", /"hired".*at least 50 rows/));
    await expect(model.transformDetailedAsync(some)).rejects.toEqual(refusal("id-needed"));
    const drain = async () => {
      for await (const _ of transformStream(model, [some]));
    };
    await expect(drain()).rejects.toEqual(refusal("id-needed"));
  });

  test("a batch, or single rows with an ID or a position, move the right share", () => {
    const batch = model.transformDetailed(rejected);
    const byId = rejected.flatMap((row, key) => model.transform([{ ...row, key }], { id: "key" }));
    const byPlace = rejected.flatMap((row, firstRow) => model.transform([row], { firstRow }));
    for (const twins of [batch.data, byId, byPlace]) expect(hired(twins)).toBeCloseTo(0.375, 1);
    expect(codes(batch)).toEqual(["no-id"]);
  });

  test("one row is refused for a category and for a joint map too", async () => {
    const sides = { protectedAttribute: "g", from: "f", to: "m", columns: ["hired"], method: "exact" };
    for (const other of [await fit("g -> job"), (await transport(rows, sides)).model])
      expect(() => other.transform([rows[1]])).toThrow(refusal("id-needed"));
  });

  test("one row is served where no draw decides its twin", async () => {
    const people = simulate(300, (a, e) => ({ x: a + e[1], y: Number(e[2] > a) })).rows;
    const smooth = (await adapt(people, { ...chainRoles, id: undefined, learner: linear() })).model;
    const [person] = movedOf(people, people);
    expect(smooth.transformDetailed([person])).toMatchObject({ data: [{ group: "base" }], warnings: [] });
    expect(() => smooth.transform([person], { adaptOutcome: true })).toThrow(refusal("id-needed", /"y"/));
    expect(model.transform([rejected[0]], { strength: 0 })).toEqual([rejected[0]]);
  });
});

describe("with a rule that names the outcome", async () => {
  const random = createRandom(1);
  const rows = Array.from({ length: 1000 }, (_, id) => {
    const bonus = (id % 2 ? 5 : 9) + 6 * random.uniform();
    return { id, group: id % 2 ? "other" : "base", bonus, pay: bonus + 12 * random.uniform() };
  });
  const options = { ...roles("group -> bonus -> pay; group -> pay"), outcome: "pay", learner: linear() };
  const ruled = { ...options, rules: ["bonus <= pay"] };
  const { model } = await adapt(rows, ruled);
  const unlabelled = rows.map(({ pay: _, ...row }) => row);
  const free = model.transform(unlabelled);
  const breaking = (twins) => twins.filter(({ bonus, pay }) => bonus > pay);

  test("the outcome stays, it is said, and no row breaks the rule", () => {
    const result = model.transformDetailed(rows);
    expect(result.data.map(({ pay }) => pay)).toEqual(rows.map(({ pay }) => pay));
    expect([breaking(result.data), codes(result)]).toEqual([[], ["outcome-in-rule"]]);
    expect(breaking(model.transform(rows, { strength: 0.6 }))).toEqual([]);
    for (const [some, adaptOutcome] of [
      [unlabelled, false],
      [rows, true],
    ])
      expect(model.transformDetailed(some, { adaptOutcome }).warnings).toEqual([]);
  });

  test("only twins that would break it differ, and they do not pile up at the limit", () => {
    const twins = model.transform(rows);
    const bound = rows.filter(({ id, pay }) => free[id].bonus > pay);
    expect(bound.length).toBeGreaterThan(100);
    expect(rows.filter(({ id }) => twins[id].bonus !== free[id].bonus)).toEqual(bound);
    const hasRoom = bound.filter(({ pay }) => pay > 10);
    expect(
      mean(hasRoom.map(({ id, pay, bonus }) => twins[id].bonus < pay - 1e-3 && twins[id].bonus !== bonus)),
    ).toBeGreaterThan(0.9);
  });

  test("test rows obey it too, and an evaluation does not read their labels", async () => {
    expect(breaking((await adapt(rows, { ...ruled, test: rows })).test)).toEqual([]);
    expect(breaking((await bootstrap(rows, { ...ruled, test: rows, replicates: 1 })).replicates[0].test)).toEqual([]);
    const hired = rows.map((row) => ({ ...row, pay: Number(row.bonus < 12 && row.id % 3 > 0) }));
    const after = async (held) => {
      const judged = { ...options, rules: ["pay == 0 or bonus < 12"], test: held, threshold: 10 };
      const predict = (_, some) => some.map(({ bonus }) => bonus);
      return (await evaluate(hired, { ...judged, train: () => null, predict })).scores.after;
    };
    expect(await after(hired)).toEqual(await after(hired.map((row) => ({ ...row, pay: row.id === 0 ? row.pay : 0 }))));
  });

  test("a derived outcome follows its inputs", async () => {
    const doubled = rows.map((row) => ({ ...row, pay: 2 * row.bonus }));
    const fit = await adapt(doubled, { ...options, derive: ["pay = 2 * bonus"] });
    const result = fit.model.transformDetailed(doubled);
    expect(Math.max(...result.data.map(({ pay, bonus }) => Math.abs(pay - 2 * bonus)))).toBeLessThan(1e-9);
    expect(codes(result)).toEqual(["outcome-in-rule"]);
  });
});

describe("rows are not dropped unnoticed", async () => {
  const { rows } = simulate(200, chain);
  const holed = rows.map((row, i) => (i === 3 ? { ...row, x: null } : row));
  const fit = (missing) => adapt(rows, { ...chainRoles, missing, learner: linear() });
  const [dropping, strict] = [(await fit("drop")).model, (await fit("error")).model];
  const lost = refusal("missing-values", /"x".*row index 3.*transformDetailed/);

  test("by transform, whether the model or the call says to drop", async () => {
    expect(() => dropping.transform(holed)).toThrow(lost);
    await expect(strict.transformAsync(holed, { missing: "drop" })).rejects.toEqual(lost);
    expect(dropping.transform(rows)).toHaveLength(200);
  });

  test("transformDetailed lists them", () => {
    expect(dropping.transformDetailed(holed)).toMatchObject({ dropped: [3], data: { length: 199 } });
  });
});

test("an ID is found however it is spelled", async () => {
  const rows = simulate(100, chain).rows.map((row) => ({ ...row, id: `${row.id}.0` }));
  const fit = await adapt(rows, { ...chainRoles, learner: linear() });
  for (const ids of [[7], ["7"], ["7.00"]]) {
    expect(fit.twins({ ids })).toMatchObject([{ row: 7 }]);
    expect(await findTwins(rows, { model: fit.model, ids })).toMatchObject([{ row: 7 }]);
  }
  expect(() => fit.twins({ ids: ["007"] })).toThrow(refusal("unknown-row"));
});
