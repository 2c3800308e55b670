import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { Smoother } from "./smoother.js";

/** Each level's total is normal with variance weight + weight² / stiffness. */
function evidenceFor(cells, stiffness) {
  return cells.reduce(
    (sum, [weight, total]) => sum + total ** 2 / (weight + stiffness) / 2 - Math.log(1 + weight / stiffness) / 2,
    0,
  );
}

test("a table of levels gets the stiffness that trying all twelve in closed form gives, or none below its cost", () => {
  const random = createRandom(1);
  const found = new Set();
  for (let trial = 0; trial < 500; trial++) {
    const [levels, spread, cost] = [2 + (trial % 40), 0.01 * 3 ** (trial % 9), 1 + 6 * random.uniform()];
    const cells = Array.from({ length: levels }, () => {
      const weight = 1 + 50 * random.uniform();
      return [weight, weight * spread * random.normal() + Math.sqrt(weight) * random.normal()];
    });
    const stiffest = cells.reduce((sum, [weight]) => sum + weight, 0) / (0.02 * (levels + 1));
    const best = Array.from({ length: 12 }, (_, k) => stiffest / 4 ** k).reduce((leader, next) =>
      evidenceFor(cells, next) > evidenceFor(cells, leader) ? next : leader,
    );
    const pays = evidenceFor(cells, best) - evidenceFor(cells, 1000 * stiffest) > cost;
    const sums = Float64Array.from([...cells, [0, 0]].flatMap(([weight, total]) => [weight, 0, total]));
    const tuned = new Smoother({ column: 0, levels }).tune(sums, cost);
    if (pays) expect(tuned / best).toBeCloseTo(1, 9);
    else expect(tuned).toBeUndefined();
    found.add(pays && Math.round(Math.log2(stiffest / best)));
  }
  expect(found).toContain(false);
  expect(found.size).toBeGreaterThan(8);
});
