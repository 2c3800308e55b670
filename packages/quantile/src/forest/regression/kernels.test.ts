import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { categories, features, numbers } from "../../../testing/learner-data.js";
import { toSample } from "../sample.js";
import { sequence } from "../vectors.js";
import { binParents, growGrove } from "./boosting.js";
import { toDesign } from "./design.js";
import { readInputs } from "./inputs.js";
import { sumMoments } from "./moments.js";

function sampleOf(count, seed) {
  const random = createRandom(seed);
  const column = (draw) => Float64Array.from({ length: count }, draw);
  const smooth = [0, 1, 2, 3, 4].map(() => column(random.normal));
  const job = column(() => random.below(4));
  const y = column((_, i) => 3 * Number(smooth[4][i] > 0.5) + 2 * Number(job[i] === 2) + random.normal());
  const x = features(
    ...smooth.map((values, k) => numbers(`x${k}`, values)),
    categories("job", ["a", "b", "c", "d"], job),
  );
  const strata = Int32Array.from(y, () => random.below(3));
  return toSample({ x: { ...x, strata }, y, weights: column(() => 0.5 + random.uniform()) }, seed);
}

test.each([1, 7, 361, 1000])("the moments of %i rows are the plain sums of products", (count) => {
  const sample = sampleOf(1000, count);
  const design = toDesign(sample);
  const rows = sequence(1000).slice(-count).reverse();
  const { size, sums } = sumMoments(design, [sample.y], sample.weights, rows);
  const inputs = design.inputs.map((input) => readInputs(input, sample.columns[input.column].values));
  const columns = [sample.y.map(() => 1), ...inputs, sample.y];
  for (const stratum of [-1, 0, 1, 2]) {
    const own = [...rows].filter((row) => stratum < 0 || sample.strata[row] === stratum);
    for (const [a, first] of columns.entries()) {
      for (const [b, second] of columns.slice(0, a + 1).entries()) {
        const due = own.reduce((sum, row) => sum + sample.weights[row] * first[row] * second[row], 0);
        expect(sums[((stratum + 1) * size + a) * size + b]).toBeCloseTo(due, 9);
      }
    }
  }
});

test.each([1, 2, 3])("a boosted tree asks the questions that brute force finds (seed %i)", async (seed) => {
  const sample = sampleOf(600, seed);
  const { y, weights, folds } = sample;
  const parents = binParents(sample);
  const grove = await growGrove(sample, parents, { residuals: y, weights }, undefined, { seed, trees: 2 });
  const prior = (40 * weights.reduce((sum, weight) => sum + weight)) / 600;
  const total = (rows, of) => rows.reduce((sum, row) => sum + weights[row] * of(row), 0);
  const explained = (rows) => total(rows, (row) => y[row]) ** 2 / (total(rows, () => 1) + prior);
  let nodes = [[...sequence(600)].filter((row) => folds[row] % 2 === 0)];
  for (let level = 0; level < grove.depth; level++) {
    const splitBy = (isYes) => nodes.flatMap((rows) => [rows.filter(isYes), rows.filter((row) => !isYes(row))]);
    const merit = (parts) => parts.reduce((sum, rows) => sum + explained(rows), 0);
    const merits = parents.flatMap(({ points, areLevels }, parent) => {
      const { values } = sample.columns[parent];
      return [...points].map((point) =>
        merit(splitBy((row) => (areLevels ? values[row] === point : values[row] > point))),
      );
    });
    const { values } = sample.columns[grove.columns[level]];
    nodes = splitBy((row) => values[row] > grove.lows[level] && values[row] <= grove.highs[level]);
    expect(merit(nodes)).toBeCloseTo(Math.max(...merits), 8);
  }
});
