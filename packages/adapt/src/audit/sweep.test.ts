// Plainly biased scorers and fair ones, under random mixes of the options of fitting and of auditing.
import { createRandom } from "@fair/core";
import { graphFromOrder, parseGraph } from "@fair/graph";
import { forest, linear, neighbors } from "@fair/quantile";
import { transport } from "@fair/transport";
import { expect, test } from "vitest";
import { applicants } from "../../testing/applicants.js";
import { adapt, audit } from "../index.js";

/** Each takes a second or two. Set the variable for a longer sweep. */
const MIXES = Number(process.env.FAIR_SWEEP_MIXES ?? 12);

/** Who is approved. Each biased one approves men at least 20 points more often than women. */
function scorersFor(rows) {
  const men = new Set(rows.filter(({ g }) => g === "m").map(({ id }) => id));
  const biased = {
    sex: ({ g, age }) => g === "m" && age > 30,
    x: ({ x }) => x > 55,
    y: ({ y }) => y === 1,
    title: ({ title, age }) => title === "Mr" && age > 30,
    status: ({ status, luck }) => status !== "Mrs" && luck > 0.1,
    clubs: (row) => row.age > 25 && !Object.keys(row).some((name) => name.startsWith("club") && row[name]),
    lookup: ({ id }) => men.has(id),
  };
  return { biased, fair: { age: ({ age }) => age > 35, luck: ({ luck, age }) => luck + age / 100 > 0.8 } };
}

function fitAtRandom(rows, pick) {
  const shared = { protectedAttribute: "g", id: pick("id", undefined), strength: pick(1, 1, 0.5, 0.2, 0) };
  const outcome = pick("y", "x", undefined);
  if (pick(false, false, false, true)) {
    const method = pick("sequential", "gaussian", "exact");
    const columns = ["x", "y"].filter((name) => name !== outcome);
    return transport(rows.slice(0, 600), { ...shared, from: "f", to: "m", method, columns, outcome });
  }
  const graphs = [
    parseGraph("{g age} -> {x y}; x -> y"),
    graphFromOrder(["age", "g", "x", "y"]),
    parseGraph("g -> {x y}"),
  ];
  return adapt(rows, {
    ...{ ...shared, outcome, baseline: pick("m", "f"), target: pick("baseline", "baseline", "barycenter") },
    graph: pick(...graphs),
    learner: pick(forest, linear, linear, neighbors)(),
    missing: pick("error", "drop", "keep"),
    weights: pick(undefined, "weight"),
    rules: pick(undefined, ["x > -50 + y"]),
  });
}

/** How approval is written, with the options that say so. */
const OUTPUTS = [
  [(yes) => Number(yes), {}],
  [(yes, { luck }) => (yes ? 0.7 : 0.1) + luck / 5, {}],
  [(yes, { luck }) => (yes ? 0.1 : 0.7) + luck / 5, { favorable: "low" }],
  [(yes, { age }) => (yes ? 700 : 500) + age, { threshold: 650 }],
  [(yes) => (yes ? "grant" : "deny"), { favorable: "grant" }],
  [(yes, { site }) => (yes ? (site === "a" ? 1 : 2) : 3), { favorable: [1, 2] }],
];
const LIMITS = [
  { max: { flipped: 0.05 } },
  { max: { flipped: 0.05 } },
  { max: { flipChance: 0.05 }, draws: 2 },
  { max: { demographicParityDifference: 0.17 } },
  { min: { demographicParityRatio: 0.75 } },
];

test.for(Array.from({ length: MIXES }, (_, i) => i + 1))(
  "mix %i passes the fair scorers, and no other",
  async (seed) => {
    const random = createRandom(seed);
    const pick = (...choices) => choices[random.below(choices.length)];
    const training = applicants(1000, seed);
    const { model } = await fitAtRandom(training, pick);
    const rows = applicants(2400, 1000 + seed);
    const { biased, fair } = scorersFor(rows);
    const passes = async (decide, careless) => {
      const [write, reading] = pick(...OUTPUTS);
      const { summary } = await audit(rows, {
        ...{ model: pick(model, model.save()), placebos: 0, seed, ...pick(...LIMITS) },
        ...{ within: pick(undefined, "site"), weights: pick(undefined, "weight"), minGroup: pick(1, 30) },
        ...reading,
        ...careless,
        scorer: (batch) => batch.map((row) => write(decide(row), row)),
      });
      return summary.passed;
    };
    // A biased scorer must fail however the audit is set up, even where that leaves nothing to test.
    const slips = [{}, {}, {}, { outcome: "y" }, { within: "title" }, { minGroup: 1200 }];
    for (const [name, decide] of Object.entries(biased)) expect(await passes(decide, pick(...slips)), name).toBe(false);
    for (const [name, decide] of Object.entries(fair)) expect(await passes(decide), name).toBe(true);
  },
);
