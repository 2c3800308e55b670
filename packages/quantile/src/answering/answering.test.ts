import { describe, expect, test } from "vitest";
import { delayed, gridded } from "../../../../tools/testing/outside-learners.js";
import { features, numbers } from "../../testing/learner-data.js";
import residual from "../../testing/residual-learner.js";
import { conformanceChecks } from "../conformance/index.js";
import { type AnyQuantileLearner, cdf, fitQuantiles, type GridModel } from "../index.js";
import { answerNow, awaitAnswers } from "./views.js";

const x = features(numbers("a", [0, 10]));
const logits = [-2, 0, 1];
/** A logistic law around the parent, which interpolation on the logit scale gives exactly. */
const logisticGrid: GridModel = {
  levels: logits.map((logit) => 1 / (1 + Math.exp(-logit))),
  quantileGrid: ({ columns }) =>
    Float64Array.from([...columns[0].values].flatMap((a) => logits.map((logit) => a + logit))),
};

test("a grid gives the quantiles and cdf between and beyond its levels", () => {
  const model = answerNow(logisticGrid);
  const quantiles = model.quantile(x, Float64Array.of(0.3, 0.999));
  expect(quantiles[0]).toBeCloseTo(Math.log(3 / 7), 9);
  expect(quantiles[1]).toBeCloseTo(10 + Math.log(999), 9);
  expect(model.cdf(x, Float64Array.of(-5, 0))[0]).toBeCloseTo(1 / (1 + Math.exp(5)), 9);
});

test.each([
  [{ levels: [0.5] }, /needs levels/],
  [{ levels: [0, 0.5, 1] }, /needs levels/],
  [{ levels: [0.9, 0.5, 0.1] }, /needs levels/],
  [{ quantileGrid: () => Float64Array.of(1, 2, 3) }, /gave 3 values, not 6/],
  [{ quantileGrid: () => Float64Array.of(1, 2, 3, 4, 5, Number.NaN) }, /gave NaN/],
  [{ quantileGrid: () => Float64Array.of(-2, 8, 0, 10, 1, 11) }, /row after row/],
])("a faulty grid is refused: %#", (fault, message) => {
  expect(() => answerNow({ ...logisticGrid, ...fault }).quantile(x, Float64Array.of(0.5, 0.5))).toThrow(message);
});

test("no call is repeated, for a model that sometimes waits and reuses its array", async () => {
  const shared = new Float64Array(2);
  let calls = 0;
  const model = { quantile: () => (++calls % 2 ? shared.fill(calls) : Promise.resolve(shared.fill(calls))) };
  const answers = await awaitAnswers((view) => [0, 1, 2, 3, 4].map(() => view(model).quantile(x, shared)[0]));
  expect([answers, calls]).toEqual([[1, 2, 3, 4, 5], 5]);
});

test("callers that cannot wait refuse a promise, and leave no rejection unhandled", async () => {
  const model = { quantile: () => Promise.reject(new Error("down")) };
  const refusal = expect.objectContaining({ code: "async-learner" });
  expect(() => cdf(model as never, x, Float64Array.of(1, 2))).toThrow(refusal);
  const predictor = await fitQuantiles([{ y: 1 }], { target: "y", learner: { name: "remote", fit: () => model } });
  expect(() => predictor.interval([{}])).toThrow(/"remote".*asynchronously/);
});

describe.each([
  ["promises", delayed(residual)],
  ["a grid", gridded(residual)],
])("a learner that answers with %s conforms", (_, learner) => {
  test.each(conformanceChecks(learner))("$name", ({ run }) => run());
});

test.each<[string, (model: GridModel) => GridModel["quantileGrid"]]>([
  ["calibration", (model) => async (rows) => (await model.quantileGrid(rows)).map((value) => value + 1)],
  [
    "batch invariance",
    (model) => async (rows) => (await model.quantileGrid(rows)).map((value) => value + rows.rowCount),
  ],
  ["inputs not mutated", (model) => async (rows) => model.quantileGrid(rows.columns[0].values.fill(0) && rows)],
])("an unsound grid fails %s", async (check, spoil) => {
  const learner: AnyQuantileLearner = {
    name: "unsound",
    async fit(data, context) {
      const model = (await gridded(residual).fit(data, context)) as GridModel;
      return { ...model, quantileGrid: spoil(model) };
    },
  };
  await expect(
    conformanceChecks(learner)
      .find(({ name }) => name === check)
      ?.run(),
  ).rejects.toThrow(check);
});
