import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { draws, largestGap } from "../../../testing/learner-data.js";
import { FOLDS } from "../sample.js";
import { LinearModel } from "./linear-model.js";
import type { Term } from "./terms.js";

const COUNT = 10 * FOLDS;
const inputs = [draws(COUNT, 1), draws(COUNT, 2)];
const weights = draws(COUNT, 3, (random) => 0.5 + random.uniform());
const response = draws(COUNT, 4, (random, i) => 1 + 2 * inputs[0][i] + random.normal() / Math.sqrt(weights[i]));
const line = (input: number): Term => [{ input, shape: "line", from: 0, to: 0, offset: 0, slope: 0, gain: 1 }];

function fitted() {
  const model = new LinearModel([0, 1].map((input) => ({ terms: [line(input)], cost: 2, variance: 0.5 })));
  model.read(inputs, COUNT);
  model.fit(response, weights);
  return model;
}

test("each fold's coefficients are those of a ridge regression refitted without it", () => {
  const all = fitted().foldCoefficients(Int32Array.from({ length: FOLDS + 1 }, (_, fold) => 10 * fold));
  for (let fold = 0; fold <= FOLDS; fold++) {
    const rows = [...response.keys()].filter((row) => Math.floor(row / 10) !== fold);
    const x = new Matrix(rows.map((row) => [1, inputs[0][row], inputs[1][row]]));
    const weighted = x.transpose().mmul(Matrix.diag(rows.map((row) => weights[row])));
    const moments = weighted.mmul(Matrix.columnVector(rows.map((row) => response[row])));
    const due = solve(weighted.mmul(x).add(Matrix.diag([1e-4, 2, 2])), moments).getColumn(0);
    expect(largestGap(all.subarray(3 * fold, 3 * fold + 3), due)).toBeLessThan(1e-8);
  }
});

test("pruning keeps the input that matters and drops the one that does not", () => {
  const model = fitted();
  model.prune();
  expect(model.terms).toEqual([[], line(0)]);
});
