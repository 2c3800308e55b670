import { readModelFile, writeModelFile } from "@fair/core/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { column, mean, roles, simulate } from "../testing/populations.js";
import { adapt, loadModel } from "./index.js";

const { rows } = simulate(300, (a, e) => ({
  job: ["a", "b", "c"][Number(e[1] + a > 0) + Number(e[1] > 1)],
  n: Math.round(5 + a + e[2]),
  y: a + e[3],
  secret: "s3cr3t",
}));
const options = { ...roles("group -> {job n y}; job -> n -> y"), outcome: "y" };
const fit = await adapt(rows, options);
const bytes = fit.model.save();

test("with an ID, a person has one twin: alone, in a batch, reversed, by the ID's text, and after saving", () => {
  const twins = fit.model.transform(rows);
  const model = loadModel(bytes);
  expect(model.transform(rows)).toEqual(twins);
  expect(model.transform(rows.toReversed()).reverse()).toEqual(twins);
  expect(rows.map((row) => ({ ...model.transform([{ ...row, id: String(row.id) }])[0], id: row.id }))).toEqual(twins);
  expect(model.summary).toEqual(fit.summary);
  expect(Buffer.from(model.save()).equals(bytes)).toBe(true);
});

test("without an ID, chunks that state their position give the twins of the whole", async () => {
  const { model } = await adapt(rows, { ...options, id: undefined });
  expect([...model.transform(rows.slice(0, 100)), ...model.transform(rows.slice(100), { firstRow: 100 })]).toEqual(
    model.transform(rows),
  );
});

test("the outcome moves only when asked, and the other twins do not depend on that", () => {
  const [plain, asked] = [fit.model.transform(rows), fit.model.transform(rows, { adaptOutcome: true })];
  expect(column(plain, "y")).toEqual(column(rows, "y"));
  expect(mean(column(asked, "y"))).toBeLessThan(mean(column(rows, "y")) - 0.3);
  expect(column(asked, "n")).toEqual(column(plain, "n"));
});

test("a model that was fitted with an ID asks for it", () => {
  expect(() => fit.model.transform([{ group: "other", job: "a", n: 5 }])).toThrow(/no column "id"/);
});

test("a model file holds no pass-through column", () => {
  expect(Buffer.from(bytes).includes("s3cr3t")).toBe(false);
});

describe("a plug-in with hooks", () => {
  const modelOf = (center) => ({ center, quantile: (_, u) => u.map((p) => center + Math.log(p / (1 - p))) });
  const mine = {
    name: "mine",
    version: "2",
    fit: ({ y }) => modelOf(mean(y)),
    save: ({ center }) => center,
    load: modelOf,
  };

  test("is supplied by the caller, in a version that reads the file", async () => {
    const { model } = await adapt(rows, { ...options, learner: mine });
    const saved = model.save();
    expect(loadModel(saved, { learners: [mine] }).transform(rows)).toEqual(model.transform(rows));
    expect(() => loadModel(saved)).toThrow(/learner "mine", version "2"/);
    expect(() => loadModel(saved, { learners: [{ ...mine, version: "3" }] })).toThrow(/saved by version "2"/);
    expect(loadModel(saved, { learners: [{ ...mine, version: "3", olderVersions: ["2"] }] }).transform(rows)).toEqual(
      model.transform(rows),
    );
  });
});

test("a well-formed file with a malformed part is refused, or still gives valid twins", () => {
  const slots = (node, path = []) =>
    typeof node === "object" && node !== null && !ArrayBuffer.isView(node)
      ? Object.keys(node).flatMap((key) => [[...path, key], ...slots(node[key], [...path, key])])
      : [];
  const paths = slots(readModelFile(bytes).walk, ["walk"]);
  const junk = [
    null,
    -1,
    1e9,
    0.5,
    "x",
    true,
    [],
    {},
    [0],
    new Float64Array(0),
    new Float64Array([Number.NaN]),
    new Int32Array([9, 9]),
  ];
  const batch = rows.slice(0, 20);
  fc.assert(
    fc.property(fc.constantFrom(...paths), fc.constantFrom(...junk), (path, value) => {
      const content = readModelFile(bytes);
      path.slice(0, -1).reduce((node, key) => node[key], content)[path.at(-1)] = value;
      try {
        const twins = loadModel(writeModelFile(content)).transform(batch, { adaptOutcome: true });
        return twins.every(({ n, y }) => Number.isInteger(n) && Number.isFinite(y));
      } catch (error) {
        return error.name === "FairError";
      }
    }),
    { seed: 1, numRuns: 600 },
  );
});
