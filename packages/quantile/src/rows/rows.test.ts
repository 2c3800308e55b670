import { createRandom } from "@fair/core";
import { readModelFile, writeModelFile } from "@fair/core/internal";
import { expect, test } from "vitest";
import { fitQuantiles, linear, loadQuantiles, type QuantileLearner } from "../index.js";

function people(count: number, seed: number): { age: number; city: string; pay: number }[] {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const [age, city] = [random.normal(), random.below(2) ? "Oslo" : "Lyon"];
    return { age, city, pay: 2 * age + (city === "Oslo" ? 5 : 0) + random.normal() };
  });
}

/** Ignores its data, so that any coverage is the conformal step's. */
const fixed = (spread: number): QuantileLearner => ({
  name: "fixed",
  fit: () => ({ quantile: (_, u) => u.map((level) => 0.1 + spread * (level - 0.5)) }),
});

test("quantiles, intervals and the cdf are those of the normal law behind the rows, and survive a file", async () => {
  const fitted = await fitQuantiles(people(2000, 1), { target: "pay" });
  const rows = [{ city: "Oslo", age: 1, note: "ignored" }];
  const [found] = fitted.quantiles(rows, [0.9, 0.5, 0.1]);
  for (const [k, z] of [1.2816, 0, -1.2816].entries()) expect(Math.abs(found[k] - 7 - z)).toBeLessThan(0.2);
  const [{ low, high }] = fitted.interval(rows, 0.8);
  expect(low).toBeCloseTo(found[2], 9);
  expect(high).toBeCloseTo(found[0], 9);
  expect(fitted.cdf(rows, 8)[0]).toBeCloseTo(0.8413, 1);
  expect(loadQuantiles(fitted.save()).quantiles({ age: [1], city: ["Oslo"] }, [0.9, 0.5, 0.1])).toEqual([found]);
  expect(fitted.quantiles([], [0.5])).toEqual([]);
  expect(fitted.cdf([{ age: null, city: "Lyon" }], [0])[0]).toBeGreaterThan(0);
});

test.each([0.1, 30])("a learner with a spread of %d gets the coverage that theory gives", async (spread) => {
  // With 14 rows held out, level 0.75 takes the 12th miss, and covers 12 / 15. Its neighbours cover 0.733 and 0.867.
  const runs = 400;
  let covered = 0;
  for (let seed = 0; seed < runs; seed++) {
    const options = { target: "pay", inputs: ["age"], learner: fixed(spread), conformal: { level: 0.75 }, seed };
    const fresh = people(50, runs + seed);
    const intervals = (await fitQuantiles(people(56, seed), options)).interval(fresh);
    covered += fresh.filter(({ pay }, i) => pay >= intervals[i].low && pay <= intervals[i].high).length / fresh.length;
  }
  expect(Math.abs(covered / runs - 0.8)).toBeLessThan(0.02);
});

test("held-out rows are not fitted on, and tied values on an end are inside", async () => {
  for (let tie = 1; tie < 60; tie++) {
    let seen = 0;
    const learner: QuantileLearner = {
      name: "counting",
      fit(data, context) {
        seen = data.y.length;
        return fixed(tie / 7).fit(data, context);
      },
    };
    const model = await fitQuantiles(
      { y: new Array(40).fill(tie * 0.37) },
      { target: "y", learner, conformal: { level: 0.9 } },
    );
    expect(seen).toBe(30);
    expect(model.interval([{}])[0].high).toBeGreaterThanOrEqual(tie * 0.37);
  }
});

test("weights count, and a weight of 0 leaves a row out", async () => {
  const rows = Array.from({ length: 300 }, (_, i) => ({ y: i < 5 ? null : i / 300, w: i < 5 ? 0 : i < 150 ? 1 : 9 }));
  const model = await fitQuantiles(rows, { target: "y", weights: "w", learner: linear() });
  expect(model.inputs).toEqual([]);
  expect(model.quantiles([{}], [0.5])[0][0]).toBeCloseTo(0.722, 1);
});

test("a file keeps the guarantee, and is checked", async () => {
  const rows = people(200, 2);
  const model = await fitQuantiles(rows, { target: "pay", learner: linear(), conformal: { level: 0.8 } });
  const loaded = loadQuantiles(model.save());
  expect(loaded.interval(rows)).toEqual(model.interval(rows));
  expect(() => loaded.interval(rows, 0.9)).toThrow(/guarantees intervals of level 0.8/);
  const content = readModelFile(model.save()) as object;
  for (const damage of [{ inputs: 1 }, { conformal: { level: 0.8 } }, { learner: null }, { state: 3 }]) {
    expect(() => loadQuantiles(writeModelFile({ ...content, ...damage }))).toThrow(
      expect.objectContaining({ code: "corrupt-model" }),
    );
  }
  expect(() => loadQuantiles(writeModelFile({ kind: "adapt" }))).toThrow(/not fitted by fitQuantiles/);
});

test("bad input is refused with its cause", async () => {
  const rows = people(20, 3);
  const fit = (options: object, data: unknown = rows): ReturnType<typeof fitQuantiles> =>
    fitQuantiles(data as never, { target: "pay", learner: fixed(1), ...options });
  await expect(fit({ target: "py" })).rejects.toThrow(/Did you mean "pay"/);
  await expect(fit({ target: "city" })).rejects.toThrow(/not a number/);
  await expect(fit({ inputs: ["pay"] })).rejects.toThrow(/cannot also be an input/);
  await expect(fit({ kinds: { cty: "nominal" } })).rejects.toThrow(/Did you mean "city"/);
  await expect(fit({ conformal: { level: 0.9 } })).rejects.toThrow(/at least 9 rows/);
  await expect(fit({ conformal: { level: 0.5 }, weights: "age" })).rejects.toThrow(/count equally/);
  await expect(fit({}, [...rows, { age: 1, city: "Oslo" }])).rejects.toThrow(/"pay" has 1 missing/);
  await expect(fit({}, [[1, 2]])).rejects.toThrow(/array/);
  const model = await fit({});
  expect(() => model.quantiles([{ age: 1, city: "Rome" }], [0.5])).toThrow(/"Rome"/);
  expect(() => model.quantiles([{ age: 1 }], [0.5])).toThrow(/"city"/);
  expect(() => model.quantiles(rows, [50])).toThrow(/between 0 and 1, not "50"/);
  expect(() => model.cdf(rows, [1, 2])).toThrow(/2 values for 20 rows/);
  expect(() => model.save()).toThrow(/no save and load/);
  const broken = await fit({ learner: fixed(Number.NaN) });
  expect(() => broken.cdf(rows, 1)).toThrow(/"fixed" failed: quantile gave NaN/);
});
