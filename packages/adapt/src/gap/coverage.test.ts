import { toTable } from "@fair/core";
import { expect, test } from "vitest";
import { drawWorld, WORLD_NAMES } from "../../testing/gap-worlds.js";
import { pairWithBaseline } from "../checks/cohort.js";
import { Comparison } from "./estimator/comparison.js";
import { differenceOf, studentReach } from "./estimator/interval.js";
import { readPair } from "./estimator/pair.js";
import { readStudy } from "./study.js";

const SAMPLES = Number(process.env.FAIR_GAP_SAMPLES ?? 150);

/** The truth is the mean gap of the people who are covered. */
function errorIn({ rows, options }) {
  const study = readStudy(toTable(rows), options);
  const [pairing] = pairWithBaseline(study.people, study.rows, { groups: 2, baseline: study.baseline });
  const comparison = Comparison.of(readPair(study.people, pairing, study.controls));
  const covered = Array.from(pairing.rows, (row) => rows[row]).filter((_, i) => comparison.members[i] > 0);
  const total = (of) => covered.reduce((sum, row) => sum + (row.weight ?? 1) * of(row), 0);
  const truth = total(({ gap }) => gap) / total(() => 1);
  const means = comparison.meansOf(Float64Array.from(pairing.rows, (row) => study.outcome[row]));
  const { value, interval } = differenceOf(means, 0.95);
  return {
    error: value - truth,
    isCovered: interval[0] <= truth && truth <= interval[1],
    width: interval[1] - interval[0],
  };
}

test.for(WORLD_NAMES)(
  "intervals cover the truth, and are not needlessly wide: %s",
  { timeout: 600_000 },
  async (name, { annotate }) => {
    const found = Array.from({ length: SAMPLES }, (_, seed) => errorIn(drawWorld(name, seed + 1)));
    const mean = (of) => found.reduce((sum, one) => sum + of(one), 0) / SAMPLES;
    const coverage = mean(({ isCovered }) => isCovered);
    const width = mean(({ width }) => width) / (2 * 1.96 * Math.sqrt(mean(({ error }) => error ** 2)));
    await annotate(`coverage ${coverage.toFixed(3)}, width ${width.toFixed(2)}`);
    expect(coverage).toBeGreaterThanOrEqual(0.9);
    expect(width).toBeLessThan(name.includes("15 people") ? 1.6 : 1.3);
  },
);

test("Student's quantiles are R's", () => {
  const ofR = [
    [0.95, 1, 12.7062],
    [0.95, 2.5, 3.57465],
    [0.95, 14, 2.14479],
    [0.99, 5, 4.03214],
    [0.9, 1e6, 1.64486],
  ];
  for (const [level, freedom, reach] of ofR) expect(studentReach(level, freedom)).toBeCloseTo(reach, 3);
});
