import { linear } from "@fair/quantile";
import { describe, expect, test } from "vitest";
import { roles, simulate } from "../../../testing/populations.js";
import { adapt, bootstrap, detectTwins, formatSummary } from "../../index.js";

// The groups differ in z through a confounder, so even true twins differ from the baseline in everything.
const confounded = (count, seed = 1) =>
  simulate(
    count,
    (a, e) => {
      const z = 0.8 * e[0] + e[1];
      const x = z + a + e[2];
      return { z, x, pay: 100 * Math.round(30 + 5 * (Math.tanh(x) + a + e[3])), w: a + 0.8 * e[2] + 0.6 * e[4] };
    },
    { seed },
  );
const options = roles("group <-> z; {group z} -> x; {group x} -> pay; group -> w; x <-> w");
const { rows, twins } = confounded(2000);
const spoiled = (change) => twins.map((twin, i) => (rows[i].group === "base" ? twin : { ...twin, ...change(twin, i) }));

describe("detectTwins", () => {
  test("stays quiet on true twins at its stated rate, and its intervals cover chance", async () => {
    let [alarms, misses] = [0, 0];
    for (let seed = 1; seed <= 30; seed++) {
      const sample = confounded(300, seed);
      const [found] = (await detectTwins(sample.rows, sample.twins, { ...options, tolerance: 0 })).detection;
      alarms += Number(found.detected);
      misses += Number(found.interval[0] > 0.5 || found.interval[1] < 0.5);
    }
    // A rate of 5% gives more than 4 in 30 samples once in sixty times.
    expect(Math.max(alarms, misses)).toBeLessThanOrEqual(4);
  });

  test("measures the AUC of unit normals one apart, Φ(1/√2), and weights enter it", async () => {
    const sample = simulate(4000, (a, e) => ({ x: a + e[1] }));
    const [found] = (await detectTwins(sample.rows, sample.twins, roles("group -> x"))).detection;
    expect(Math.abs(found.before - 0.7602)).toBeLessThan(0.025);
    expect(found).toMatchObject({ group: "other", detected: false, conclusive: true, giveaways: [] });
    const weighted = sample.rows.map((row) => ({ ...row, w: row.group === "base" ? 1 : Math.exp(0.5 - row.x) }));
    const [undone] = (await detectTwins(weighted, weighted, { ...roles("group -> x"), weights: "w" })).detection;
    expect(undone.detected).toBe(false);
  });

  test("names a column whose twins are off its grid", async () => {
    const { detection } = await detectTwins(
      rows,
      spoiled((twin, i) => ({ pay: twin.pay + (i % 3) - 1 })),
      options,
    );
    expect(detection).toMatchObject([{ detected: true, given: ["z"], giveaways: ["pay"] }]);
    // Two twins in three are told for sure, and the third is a guess.
    expect(Math.abs(detection[0].after - 5 / 6)).toBeLessThan(0.04);
  });

  test("finds a torn link between columns that are each right", async () => {
    const torn = spoiled((_, i) => ({ w: twins[(i + 1) % twins.length].w }));
    const [found] = (await detectTwins(rows, torn, options)).detection;
    expect(found.detected).toBe(true);
    expect(found.giveaways.slice(0, 2).sort()).toEqual(["w", "x"]);
  });

  test("looks at what comes before and after a resolving variable apart", async () => {
    const truth = simulate(2000, (a, e, own) => {
      const r = own + (own + e[1]) + e[2];
      return { m: a + e[1], r, y: a + (a + e[1]) + r + e[3] };
    });
    const policy = { ...roles("group -> {m r y}; m -> {r y}; r -> y"), resolving: ["r"] };
    const halfDone = truth.twins.map((twin, i) => ({ ...twin, y: truth.rows[i].y }));
    expect((await detectTwins(truth.rows, halfDone, policy)).detection).toMatchObject([
      { variables: ["m"], given: [], detected: false },
      { variables: ["y"], given: ["m", "r"], detected: true },
    ]);
    expect((await detectTwins(truth.rows, truth.twins, policy)).detection).toMatchObject([
      { detected: false },
      { detected: false },
    ]);
  });

  test("is not fooled by a person's repeated rows", async () => {
    const sample = confounded(300);
    const [people, theirs] = [sample.rows, sample.twins].map((once) => [...once, ...once, ...once]);
    expect((await detectTwins(people, theirs, options)).detection).toMatchObject([{ detected: false }]);
  });

  test("says when the rows are too few to tell, or to look at all", async () => {
    const check = (count) => detectTwins(rows.slice(0, count), twins.slice(0, count), options);
    expect((await check(120)).detection).toMatchObject([{ detected: false, conclusive: false }]);
    expect(await check(16)).toMatchObject({ detection: [], warnings: [{ code: "detection-unchecked" }] });
  });
});

test("with balance, the summary has the detector's result, and warns of twins that it tells apart", async () => {
  const sample = simulate(1000, (a, e) => ({ u: a + e[1], v: a + (a ? -0.8 : 0.8) * e[1] + 0.6 * e[2] }));
  const settings = { ...roles("group -> {u v}"), balance: true, learner: linear() };
  expect((await adapt(sample.rows, settings)).summary).toMatchObject({
    detection: [{ detected: false }],
    warnings: [],
  });
  const { summary } = await adapt(sample.rows, { ...settings, siblings: "graph" });
  expect(summary.warnings.map(({ code }) => code)).toContain("twins-detected");
  expect(formatSummary(summary)).toMatch(/other +0\.\d+ +0\.[78]\d+ \[0\.\d+, 0\.\d+\] +yes, by [uv], [uv]/);
});

describe("a column outside the graph", () => {
  const settings = { ...roles("group -> x"), learner: linear() };
  const people = simulate(600, (a, e) => {
    const pick = (count) => Math.floor(Math.abs(e[2]) * 1e4) % count;
    return {
      x: a + e[1],
      title: a ? "Ms" : "Mr",
      firstName: `${a ? "Ann" : "Bob"} ${pick(80)}`,
      height: 178 - 14 * a + 7 * e[3],
      maidenName: a && e[4] > -0.3 ? `name ${e[4]}` : "",
      ...{
        email: `${e[5]}@example.org`,
        noise: e[5],
        city: `c${pick(30)}`,
        slight: 0.2 * a + e[4],
        tags: Object.create(null),
      },
    };
  }).rows.map((row) => ({ ...row, maidenName: row.maidenName && `name ${row.id}` }));
  const named = ({ summary }) =>
    summary.warnings.filter(({ code }) => code === "column-reveals-group").map(({ column }) => column);

  test("is named when it gives the group away, by adapt and by the bootstrap", async () => {
    const wanted = ["firstName", "height", "maidenName", "title"];
    expect(named(await adapt(people, settings)).sort()).toEqual(wanted);
    expect(named(await bootstrap(people, { ...settings, replicates: 1 })).sort()).toEqual(wanted);
  });

  test("is not named when it is the ID or the weight", async () => {
    const sorted = people.map(({ id, group, x }) => ({
      id: group === "base" ? id : id + 1000,
      group,
      x,
      w: group === "base" ? 1 : 2,
    }));
    expect(named(await adapt(sorted, { ...settings, weights: "w" }))).toEqual([]);
    expect(named(await adapt(sorted, { ...settings, id: undefined })).sort()).toEqual(["id", "w"]);
  });
});

test("the detector's verdict agrees with its interval and its p-value", async () => {
  const verdicts = new Set();
  for (let seed = 1; seed <= 40; seed++) {
    const group = (e) => (e > 1 ? "few" : e > 0.2 && seed % 2 ? "more" : "base");
    const { rows } = simulate(300, (a, e) => ({ x: 0.9 * a + e[1] }), { seed, group });
    const { detection } = await detectTwins(rows, rows, { ...roles("group -> x"), tolerance: 0 });
    for (const { detected, interval, pValue } of detection) {
      expect([interval[0] > 0.5, pValue < 0.05]).toEqual([detected, detected]);
      verdicts.add(detected);
    }
  }
  expect(verdicts.size).toBe(2);
});
