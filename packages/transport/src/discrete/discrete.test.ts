import { createRandom } from "@fair/core";
import { describe, expect, it } from "vitest";
import { expectClose, normalPoints, pot, refusal, sum } from "../../testing/numbers.js";
import { exactPlan, exactTransport, monotoneMap, sinkhornPlan, sinkhornTransport } from "../index.js";

const shares = (weights) => weights.map((weight) => weight / sum(weights));
const ones = (length) => new Array(length).fill(1);

function expectValidPlan({ plan }, sourceWeights, targetWeights) {
  const matrix = plan.toMatrix();
  expect(matrix.every((row) => row.every((mass) => mass >= 0))).toBe(true);
  expectClose(matrix.map(sum), shares(sourceWeights), 1e-13);
  expectClose(
    targetWeights.map((_, j) => sum(matrix.map((row) => row[j]))),
    shares(targetWeights),
    1e-13,
  );
}

describe.each(pot.cases)("beside POT: $name", (recorded) => {
  const {
    source,
    target,
    sourceWeights = ones(source.length),
    targetWeights = ones(target.length),
    regularization,
  } = recorded;
  const costs = {
    gower: { cost: "gower", kinds: ["continuous", "continuous", "nominal"] },
    manhattan: { cost: (a, b) => sum(a.map((x, k) => Math.abs(x - b[k]))) },
  };
  const options = { sourceWeights, targetWeights, ...costs[recorded.cost] };

  it("the exact cost is within 1e-9", async () => {
    const result = await exactTransport(source, target, options);
    expect(result).toMatchObject({ converged: true, warnings: [] });
    expectClose([result.cost / recorded.exact], [1], 1e-9);
    expectValidPlan(result, sourceWeights, targetWeights);
  });

  it("the Sinkhorn cost is within 1e-6", async () => {
    const result = await sinkhornTransport(source, target, { ...options, regularization });
    expect(result).toMatchObject({ converged: true, warnings: [] });
    expectClose([result.cost / recorded.sinkhorn], [1], 1e-6);
    expectClose(result.map(source[0]).slice(0, 2), recorded.firstBarycenter.slice(0, 2), 1e-4);
    expectValidPlan(result, sourceWeights, targetWeights);
  });
});

describe("exact transport", () => {
  function cheapestAssignment(costs, free = [...costs.keys()]) {
    const row = costs[costs.length - free.length];
    return row
      ? Math.min(
          ...free.map(
            (j) =>
              row[j] +
              cheapestAssignment(
                costs,
                free.filter((k) => k !== j),
              ),
          ),
        )
      : 0;
  }

  it("matches brute force on small matrices full of ties and negative costs", async () => {
    const random = createRandom(1);
    for (let trial = 0; trial < 200; trial++) {
      const size = 1 + random.below(6);
      const costs = ones(size).map(() => ones(size).map(() => random.below(5) - 2));
      expect((await exactPlan(costs)).cost).toBeCloseTo(cheapestAssignment(costs) / size, 12);
    }
  });

  it.each([
    [400, 401],
    [3, 2500],
    [2500, 3],
    [1, 200],
  ])("matches sorting on a line, %i by %i", async (sources, targets) => {
    const [source, target] = [normalPoints(1, sources, 1), normalPoints(2, targets, 1, 3)];
    const { cost } = await exactTransport(source, target);
    expectClose([cost / monotoneMap(source.flat(), target.flat()).distance ** 2], [1], 1e-11);
  });

  it("still orders the other points when one is a million times further out", async () => {
    const [source, target] = [[...normalPoints(1, 150, 1), [1e6]], normalPoints(2, 151, 1)];
    const { map } = await exactTransport(source, target);
    expectClose(source.flatMap(map), source.flat().map(monotoneMap(source.flat(), target.flat()).map), 1e-9);
  });

  it("merges duplicates first, so that 60,000 by 60,000 rows of few values is small", async () => {
    const rows = (shift) => Array.from({ length: 60_000 }, (_, i) => [shift + (i % 3)]);
    const { cost, plan } = await exactTransport(rows(0), rows(2));
    expect(cost).toBeCloseTo(4, 12);
    expect(plan.row(1).targets.every((j) => j % 3 === 1)).toBe(true);
    expect(() => plan.toMatrix()).toThrow(refusal("problem-too-large", /"row"/));
  });

  it("moves a new point by the step of its nearest source point", async () => {
    const { map } = await exactTransport(
      [
        [0, 0],
        [10, 0],
      ],
      [
        [1, 4],
        [1, 6],
        [12, 5],
        [14, 5],
      ],
    );
    expect(
      [
        [0, 0],
        [1, -1],
        [99, 0],
      ].map(map),
    ).toEqual([
      [1, 5],
      [2, 4],
      [102, 5],
    ]);
  });

  it("gives a nominal coordinate the code that receives most", async () => {
    const { map } = await exactTransport([[0]], [[1], [7], [7]], { kinds: ["nominal"] });
    expect(map([3])).toEqual([7]);
  });
});

describe("Sinkhorn", () => {
  it("has a default regularisation that follows the scale of the points and ignores a shift", async () => {
    const solve = (scale, shift) =>
      sinkhornTransport(
        ...[normalPoints(1, 30, 2), normalPoints(2, 40, 2, shift)].map((points) =>
          points.map((point) => point.map((x) => x * scale)),
        ),
      );
    const [plain, changed] = [await solve(1, 0), await solve(1e-9, 50)];
    expect(changed.regularization / plain.regularization / 1e-18).toBeCloseTo(1, 8);
    expectClose(changed.plan.toMatrix()[0], plain.plan.toMatrix()[0], 1e-8);
  });

  it("gives a finite plan for the weights (0, 0.5, 0.5) at regularisation 1e-3", async () => {
    const [sourceWeights, targetWeights] = [
      [0, 0.5, 0.5],
      [0.5, 0.5, 0],
    ];
    const points = [[0], [1], [2]];
    const result = await sinkhornTransport(points, points, { sourceWeights, targetWeights, regularization: 1e-3 });
    expectValidPlan(result, sourceWeights, targetWeights);
    expect(result.converged).toBe(true);
    expect(result.cost).toBeCloseTo(1, 6);
    expect(result.map([0])[0]).toBeCloseTo(-1, 6);
  });

  it.each([1e-6, 1e-30, 1e30])(
    "gives a valid plan at regularisation %d, with weights from 1e-200 to 1",
    async (regularization) => {
      const weights = ones(20).map((_, i) => (i < 3 ? 1e-200 : 1));
      const options = { regularization, sourceWeights: weights, targetWeights: weights, maxIterations: 500 };
      expectValidPlan(
        await sinkhornTransport(normalPoints(1, 20, 2), normalPoints(2, 20, 2), options),
        weights,
        weights,
      );
    },
  );
});

describe.each([
  ["exact", exactTransport, exactPlan],
  ["Sinkhorn", sinkhornTransport, sinkhornPlan],
])("%s", (_, between, fromCosts) => {
  const [source, target] = [normalPoints(1, 120, 2), normalPoints(2, 70, 2, 1)];

  it("gives a valid plan for 292 by 2 equal costs", async () => {
    const result = await fromCosts(ones(292).map(() => [3, 3]));
    expectValidPlan(result, ones(292), ones(2));
    expect(result.converged).toBe(true);
    expect(result.cost).toBeCloseTo(3, 12);
  });

  it("gives one plan from points and from their cost matrix, some without weight", async () => {
    const options = { sourceWeights: source.map((_, i) => i % 5), targetWeights: target.map((_, j) => (j % 4) / 3) };
    const costs = source.map((a) => target.map((b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2));
    const [direct, viaMatrix] = [await between(source, target, options), await fromCosts(costs, options)];
    expectClose(viaMatrix.plan.toMatrix()[7], direct.plan.toMatrix()[7], 1e-9);
    expect(sum(direct.plan.toMatrix().map((row, i) => sum(row.map((mass, j) => mass * costs[i][j]))))).toBeCloseTo(
      viaMatrix.cost,
      7,
    );
  });

  it.each([1, 5])("reports an iteration limit of %i, and loses no mass", async (maxIterations) => {
    const result = await between(source, target, { maxIterations });
    expect(result).toMatchObject({
      converged: false,
      iterations: maxIterations,
      warnings: [{ code: "not-converged" }],
    });
    expectValidPlan(result, ones(120), ones(70));
  });

  it("refuses a large problem before it computes any cost", async () => {
    const many = Array.from({ length: 10_001 }, (_, i) => [i]);
    const cost = () => expect.unreachable();
    await expect(between(many, many, { cost })).rejects.toThrow(
      refusal("problem-too-large", /10,001 by 10,001.*sequential or Gaussian/),
    );
  });

  it("reports progress to the end, and stops when asked", async () => {
    const reports = [];
    await between(source, target, { onProgress: ({ done, total }) => reports.push(done / total) });
    expect(reports).toEqual(reports.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toBe(1);
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort(new Error("enough")) };
    await expect(between(source, target, options)).rejects.toThrow("enough");
  });

  it.each([
    [[[1], [2]], {}, "size-mismatch", /target point at index 0 must have 2/],
    [[], {}, "invalid-numbers", /At least one target point/],
    [[[1, "2"]], {}, "invalid-numbers", /the text "2"/],
    [[[1, 2]], { targetWeights: [0] }, "invalid-weights", /positive, finite sum/],
    [[[1, 2]], { targetWeights: [-1] }, "invalid-weights", /negative/],
    [[[1, 2]], { cost: () => Number.NaN }, "invalid-cost", /to \(1, 2\)/],
    [[[1, 2]], { cost: () => null }, "invalid-cost", /NaN/],
    [[[1, 2]], { maxIteration: 5 }, "unknown-option", /maxIterations/],
  ])("refuses the target %j with %j", async (points, options, code, words) => {
    await expect(between(source, points, options)).rejects.toThrow(refusal(code, words));
  });
});
