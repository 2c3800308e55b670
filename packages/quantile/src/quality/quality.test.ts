import { createRandom } from "@fair/core";
import { describe, expect, test } from "vitest";
import residual from "../../testing/residual-learner.js";
import { crossValidate, forest, gridSearch, multinomial } from "../index.js";

const dataOf = (values, more = {}, x = {}) => ({
  x: { rowCount: values.length, columns: [], ...x },
  y: Float64Array.from(values),
  ...more,
});
const evenly = (count) => Array.from({ length: count }, (_, i) => (i + 0.5) / count);

/** Always answers with the uniform distribution from 0 to `width`. */
const uniform = ({ width = 1, shift = 0 } = {}) => ({
  name: "uniform",
  supports: { weights: true },
  fit: () => ({ quantile: (_, u) => u.map((level) => shift + width * level) }),
});

describe("crossValidate", () => {
  test("the true distribution has the closed-form loss, its nominal coverage and uniform ranks", async () => {
    const quality = await crossValidate(uniform(), dataOf(evenly(1000)), { level: 0.8 });
    // At level u the expected loss is u(1 − u)/2.
    expect(quality.loss).toBeCloseTo((3 / 32 + 1 / 8 + 3 / 32) / 3, 6);
    expect(quality.coverage).toBeCloseTo(0.8, 6);
    expect(quality.rankDistance).toBeLessThan(1e-6);
  });

  test("a distribution half as wide as the truth covers half as much", async () => {
    const quality = await crossValidate(uniform({ width: 0.5, shift: 0.25 }), dataOf(evenly(1000)));
    expect(quality.coverage).toBeCloseTo(0.45, 3);
    expect(quality.rankDistance).toBeCloseTo(0.245, 3);
  });

  test("tied values have uniform ranks under the right distribution, stepped or smooth", async () => {
    const data = dataOf(evenly(100).map((u) => Number(u > 0.7)));
    const stepped = { name: "stepped", fit: () => ({ quantile: (_, u) => u.map((level) => Number(level > 0.7)) }) };
    for (const learner of [stepped, uniform({ shift: -0.2 })]) {
      expect((await crossValidate(learner, data)).rankDistance).toBeLessThan(1e-6);
    }
    expect((await crossValidate(uniform(), data)).rankDistance).toBeCloseTo(0.2, 6);
  });

  test("a whole weight counts as that many rows", async () => {
    const weighted = await crossValidate(uniform(), dataOf([0.1, 0.5, 0.8], { weights: Float64Array.of(1, 3, 2) }));
    const repeated = await crossValidate(uniform(), dataOf([0.1, 0.5, 0.5, 0.5, 0.8, 0.8]));
    for (const key of ["loss", "coverage", "rankDistance"]) expect(weighted[key]).toBeCloseTo(repeated[key], 12);
  });

  test("a nominal target gets its log loss", async () => {
    const probabilities = (x) => new Float64Array(2 * x.rowCount).map((_, i) => (i % 2 ? 0.75 : 0.25));
    const learner = { name: "fixed", supports: { classes: true }, fit: () => ({ probabilities }) };
    const data = dataOf([0, 1, 1], { target: { name: "c", kind: "nominal", levels: ["a", "b"] } });
    const loss = expect.closeTo(-Math.log(0.25 * 0.75 * 0.75) / 3, 12);
    expect(await crossValidate(learner, data)).toEqual({ learner: "fixed", loss });
  });

  test.each([true, false])("no cluster is on both sides of a split (strata supported: %s)", async (strata) => {
    const people = Array.from({ length: 60 }, (_, row) => row % 20);
    const columns = [{ name: "person", kind: "integer", values: Float64Array.from(people) }];
    const x = { columns, strata: Int32Array.from(people, (person) => Number(person < 2)) };
    const fitted = [];
    const spy = {
      name: "spy",
      supports: { strata },
      fit({ x, y }) {
        fitted.push([new Set(y.map((person) => Number(person < 2))).size, x.strata !== undefined]);
        return { quantile: (held) => held.columns[0].values.map((person) => person + (y.includes(person) ? 9 : 0)) };
      },
    };
    const data = dataOf(people, { clusters: Int32Array.from(people, (person) => 3 * person) }, x);
    expect((await crossValidate(spy, data, { folds: 4 })).loss).toBe(0);
    expect(fitted).toEqual(strata ? Array(4).fill([2, true]) : Array(6).fill([1, false]));
  });

  const answering = (quantile) => ({ name: "bad", fit: () => ({ quantile }) });
  const target = { name: "pay", kind: "continuous" };
  test.each([
    ["weights-unsupported", /"residual".*"pay"/, residual, { weights: Float64Array.of(1, 1, 1) }],
    ["unsupported-target", /unordered/, residual, { target: { ...target, kind: "nominal", levels: [] } }],
    ["too-few-rows", /"pay"/, residual, { clusters: new Int32Array(3) }],
    ["invalid-learner-input", /finite number/, residual, { y: Float64Array.of(1, 2, Number.NaN) }],
    ["invalid-learner", /forest\(\)/, forest, {}],
    ["learner-failed", /"bad".*"pay".*NaN/, answering((_, u) => u.map(() => Number.NaN)), {}],
    ["learner-failed", /0 values/, answering(() => []), {}],
    ["learner-failed", /cross/, answering((_, u) => u.map((level) => -level)), {}],
  ])("refuses with %s: %s", async (code, message, learner, change) => {
    const result = crossValidate(learner, dataOf([1, 2, 3], { target, ...change }));
    await expect(result).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test("stops when asked", async () => {
    const stop = new AbortController();
    const options = { signal: stop.signal, onProgress: () => stop.abort("enough") };
    await expect(crossValidate(residual, dataOf(evenly(20)), options)).rejects.toBe("enough");
  });
});

describe("gridSearch", () => {
  const data = dataOf(evenly(200).map((u) => 3 + 2 * u));

  test("finds the true options, and lists every combination from best to worst", async () => {
    const progress = [];
    const grid = { width: [1, 2, 4], shift: [0, 3] };
    const { learner, scores } = await gridSearch([{ learner: uniform, grid }, uniform()], data, {
      onProgress: (p) => progress.push(p.done / p.total),
    });
    expect(scores).toHaveLength(7);
    expect(scores[0].options).toEqual({ width: 2, shift: 3 });
    expect(scores.map((score) => score.loss)).toEqual(scores.map((score) => score.loss).sort((a, b) => a - b));
    expect((await crossValidate(learner, data)).loss).toBe(scores[0].loss);
    expect(progress).toEqual(progress.toSorted());
    expect(progress.at(-1)).toBe(1);
  });

  test("skips a learner that cannot take the target, and says so", async () => {
    const random = createRandom(1);
    const classes = dataOf(
      evenly(90).map(() => random.below(3)),
      { target: { name: "c", kind: "nominal", levels: ["a", "b", "c"] } },
    );
    const { scores, warnings } = await gridSearch([residual, multinomial()], classes);
    expect(scores).toMatchObject([{ learner: "multinomial", loss: expect.closeTo(Math.log(3), 1) }]);
    expect(warnings).toMatchObject([{ code: "skipped-candidate", column: "c" }]);
    await expect(gridSearch([residual], classes)).rejects.toMatchObject({ code: "unsupported-target" });
  });

  test.each([
    [[], /one or more/],
    [[forest], /neither/],
    [[{ learner: forest, grid: { trees: 5 } }], /list of values/],
    [[{ learner: forest, grid: { tres: [5] } }], /Did you mean "trees"/],
    [[{ learner: uniform, grid: { width: evenly(999), shift: evenly(999) } }], /998001 combinations/],
  ])("refuses bad candidates (%#)", async (candidates, message) => {
    await expect(gridSearch(candidates, data)).rejects.toThrow(message);
  });
});
