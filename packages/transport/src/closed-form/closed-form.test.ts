import { Matrix } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { expectClose, normalPoints, pot, refusal } from "../../testing/numbers.js";
import {
  buresWasserstein,
  exactTransport,
  fitGaussian,
  gaussianMap,
  knotheRosenblattMap,
  monotoneMap,
  twoGaussians,
} from "../index.js";

describe("the chapter's person, (-2, -1)", () => {
  const { source, target, score } = twoGaussians();
  const person = [-2, -1];
  const forwards = knotheRosenblattMap(source, target).map(person);

  it.each([
    ["as observed", 0, person, [-2, -1], 0.182426],
    ["with only s changed", 1, person, [-2, -1], 0.075858],
    ["then x1 alone", 1, [forwards[0], -1], [0.75, -1], 0.245085],
    ["x1, then x2", 1, forwards, [0.75, 2.196862697], 0.616196],
    [
      "x2, then x1",
      1,
      knotheRosenblattMap(source, target, { order: [1, 0] }).map(person),
      [0.706274607, 1.5],
      0.525762,
    ],
    ["by the optimal map", 1, gaussianMap(source, target).map(person), [0.635334156, 1.890324195], 0.565332],
  ])("%s", (_, s, [x1, x2], point, expected) => {
    expectClose([x1, x2, score({ s, x1, x2 })], [...point, expected], 1e-6);
  });

  it("is simulated from the stated parameters, the same for the same seed", () => {
    const { rows } = twoGaussians({ sourceRows: 20_000, targetRows: 20_000 });
    for (const [s, truth] of [source, target].entries()) {
      const fitted = fitGaussian(rows.filter((row) => row.s === s).map(({ x1, x2 }) => [x1, x2]));
      expectClose([fitted.mean, fitted.covariance].flat(2), [truth.mean, truth.covariance].flat(2), 0.04);
    }
    expect(twoGaussians({ seed: 2 }).rows).toEqual(twoGaussians({ seed: 2 }).rows);
    expect(twoGaussians({ seed: 2 }).rows).not.toEqual(twoGaussians().rows);
  });
});

describe("Gaussian maps", () => {
  it("agree with SciPy's matrix square roots", () => {
    for (const { source, target, matrix, distance } of pot.gaussians) {
      expectClose(gaussianMap(source, target).matrix.flat(), matrix.flat(), 1e-9);
      expectClose([buresWasserstein(source, target), buresWasserstein(target, source)], [distance, distance], 1e-9);
      expect(buresWasserstein(source, source)).toBeLessThan(1e-12);
    }
  });

  it("in any order are triangular in that order, and reach the target's covariance", () => {
    const { source, target } = pot.gaussians[2];
    const order = [4, 0, 5, 2, 1, 3];
    const matrix = new Matrix(knotheRosenblattMap(source, target, { order }).matrix);
    for (const [place, a] of order.entries()) {
      expect(matrix.get(a, a)).toBeGreaterThan(0);
      for (const b of order.slice(place + 1)) expect(Math.abs(matrix.get(a, b))).toBe(0);
    }
    expectClose(
      matrix.mmul(new Matrix(source.covariance)).mmul(matrix.transpose()).to1DArray(),
      target.covariance.flat(),
      1e-9,
    );
  });

  it("carry a sample onto the target's moments when scales differ by 1e12", () => {
    const stretch = ([a, b, c]) => [1e9 + 1e6 * a, 1e-6 * (a + b), c - b];
    const source = normalPoints(1, 200, 3).map(stretch);
    const target = normalPoints(2, 300, 3, 1).map(([a, b, c]) => stretch([2 * a, b - a, c + b]));
    const [reached, wanted] = [source.map(gaussianMap(source, target).map), target].map((points) =>
      fitGaussian(points).covariance.flat(),
    );
    expectClose(
      reached.map((value, i) => value / wanted[i]),
      wanted.map(() => 1),
      1e-6,
    );
  });

  it("refuse a singular source, unless it is regularised, and accept a singular target", () => {
    const flat = normalPoints(3, 50, 1).map(([x]) => [x, 2 * x]);
    const round = normalPoints(4, 50, 2);
    expect(() => gaussianMap(flat, round)).toThrow(refusal("singular-covariance", /coordinate 1.*regularization/));
    expect(() =>
      knotheRosenblattMap(
        round.map(([x]) => [0.1, x]),
        round,
      ),
    ).toThrow(refusal("singular-covariance", /coordinate 0/));
    expect(
      gaussianMap(fitGaussian(flat, { regularization: 1e-6 }), round)
        .map(flat[0])
        .every((x) => Math.abs(x) < 10),
    ).toBe(true);
    const [x, y] = gaussianMap(round, flat).map([1, -1]);
    expect(y).toBeCloseTo(2 * x, 9);
  });

  it("weigh points as repeats do", () => {
    expect(fitGaussian([[0], [4], [9]], { weights: [3, 1, 0] }).mean).toEqual([1]);
  });

  it("name what is wrong with their input", () => {
    const { source } = twoGaussians();
    const from = (covariance) => () => gaussianMap({ mean: [0, 0], covariance }, source);
    expect(
      from([
        [1, 2],
        [2, 1],
      ]),
    ).toThrow(refusal("invalid-covariance", /positive semi-definite/));
    expect(
      from([
        [-1, 0],
        [0, 1],
      ]),
    ).toThrow(refusal("invalid-covariance", /positive semi-definite/));
    expect(
      from([
        [1, 0.5],
        [0, 1],
      ]),
    ).toThrow(refusal("invalid-covariance", /not symmetric/));
    expect(from([[1, 0]])).toThrow(refusal("size-mismatch", /square/));
    expect(() => gaussianMap(source, source).map([1])).toThrow(refusal("size-mismatch", /2 numbers/));
    expect(() => gaussianMap([[1], [Number.NaN]], [[1]])).toThrow(
      refusal("invalid-numbers", /source point at index 1/),
    );
    expect(() => knotheRosenblattMap(source, source, { order: [0, 0] })).toThrow(refusal("invalid-option", /once/));
  });
});

describe("the monotone map", () => {
  it("is exact transport in one dimension, with ties, weights and unequal sizes", async () => {
    const source = normalPoints(5, 90, 1).map(([x]) => [Math.round(3 * x)]);
    const target = normalPoints(6, 137, 1, 2);
    const weights = {
      sourceWeights: source.map((_, i) => 1 + (i % 3) / 7),
      targetWeights: target.map((_, j) => j % 4),
    };
    const exact = await exactTransport(source, target, weights);
    const { map, distance } = monotoneMap(source.flat(), target.flat(), weights);
    expect(distance ** 2).toBeCloseTo(exact.cost, 10);
    expectClose(source.flat().map(map), source.flatMap(exact.map), 1e-10);
  });

  it("is linear between a sample's values and keeps rising beyond them", () => {
    expect([0, 1, 1.5, 3, 5].map(monotoneMap([3, 1, 2], [10, 40, 20]).map)).toEqual([9, 10, 15, 40, 42]);
  });

  it("matches standard scores between normal distributions", () => {
    const normal = { mean: -1, standardDeviation: 1.2 };
    expect(monotoneMap(normal, { mean: 1.5, standardDeviation: 0.9 }).map(-2)).toBeCloseTo(0.75, 12);
    expect(() => monotoneMap(normal, [1, 2])).toThrow(refusal("invalid-option", /not a mix/));
    expect(() => monotoneMap([], [1])).toThrow(refusal("invalid-numbers", /at least one/));
  });
});
