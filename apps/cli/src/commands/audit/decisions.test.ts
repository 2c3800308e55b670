import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fair, json } from "../../../testing/workspace.js";

const table = (header, ...runs) => `${header}\n${runs.map(([count, row]) => `${row}\n`.repeat(count)).join("")}`;
const shared = new URL("../../../../../../shared/faults/audit/", import.meta.url);
const MADE = {
  "risk.csv": table("g,p_default,defaulted", [80, "A,0.9,1"], [20, "A,0.1,0"], [95, "B,0.9,1"], [5, "B,0.1,0"]),
  "positive-zero.csv": table("group,y,pred", [40, "a,0,0"], [10, "a,1,1"], [30, "b,0,0"], [20, "b,1,1"]),
  "text-decisions.csv": table("g,s", [3, "a,yes"], [1, "a,no"], [1, "b,yes"], [3, "b,no"]),
  "tiny-group.csv": table("g,s", [30, "A,0.9"], [30, "A,0.1"], [30, "B,0.9"], [30, "B,0.1"], [1, "C,0.1"]),
};
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe.for([
  ["made-up rows", true, (name) => MADE[name]],
  ["the recorded files", existsSync(shared), (name) => readFileSync(new URL(name, shared), "utf8")],
])("on %s", ([, isPresent, source]) => {
  const it = test.skipIf(!isPresent);

  it("a risk is gated on its approvals, and the output names the decision", async () => {
    const input = source("risk.csv");
    const run = "audit - --protected g --scores p_default --outcome defaulted --min demographicParityRatio=0.8";
    expect((await fair(run, { input })).out).toContain("is a score of at least 0.5");
    const { status, out, err } = await fair(`${run} --favorable low`, { input });
    expect([status, out, err]).toEqual([1, expect.stringContaining("a score below 0.5"), expect.any(String)]);
    expect(err).toMatch(/demographicParityRatio is 0\.25, below.*\n.*a score below 0\.5/);
  });

  it("scores that run against the outcome are warned of, and --favorable turns them", async () => {
    const [input, run] = [
      source("positive-zero.csv"),
      "audit - --protected group --scores pred --outcome y --positive 0",
    ];
    expect(codes(await json(run, { input }))).toContain("scores-against-outcome");
    const turned = await json(`${run} --favorable 0`, { input });
    expect(codes(turned)).not.toContain("scores-against-outcome");
    expect(turned.groupMetrics.overall.accuracy.value).toBe(1);
    expect(turned.groupMetrics.disparities.demographicParityRatio.value).toBeCloseTo(0.75, 12);
  });

  it("decisions in words are read", async () => {
    const [input, run] = [source("text-decisions.csv"), "audit - --protected g --scores s"];
    expect(await fair(run, { input })).toMatchObject({ status: 2, err: expect.stringContaining("favorable") });
    const { groups, decision } = (await json(`${run} --favorable yes`, { input })).groupMetrics;
    expect(decision).toBe('the decision "yes"');
    const count = (start) => input.split("\n").filter((line) => line.startsWith(start)).length;
    expect(groups.map((group) => group.selectionRate.value)).toEqual(
      ["a", "b"].map((label) => count(`${label},yes`) / count(`${label},`)),
    );
  });

  it("a group of one is reported, and left out of the worst case", async () => {
    const [input, run] = [source("tiny-group.csv"), "audit - --protected g --scores s"];
    expect((await json(run, { input })).groupMetrics.disparities.demographicParityRatio.value).toBe(0);
    const { groups, leftOut, disparities } = (await json(`${run} --min-group 2`, { input })).groupMetrics;
    expect(leftOut).toEqual(groups.filter(({ rows }) => rows === 1).map(({ label }) => label));
    const rates = groups.filter(({ rows }) => rows > 1).map(({ selectionRate }) => selectionRate.value);
    expect(disparities.demographicParityRatio.value).toBeCloseTo(Math.min(...rates) / Math.max(...rates), 12);
    expect((await fair(`${run} --min-group 2`, { input })).out).toContain(`without "${leftOut[0]}"`);
  });
});

test("a limit applies within each stratum, where the totals hide the gap", async () => {
  const input = table("g,unit,s", [4, "a,x,1"], [4, "b,x,0"], [4, "a,y,0"], [4, "b,y,1"]);
  const run = "audit - --protected g --scores s --max demographicParityDifference=0.1";
  expect((await fair(run, { input })).status).toBe(0);
  const { status, out, err } = await fair(`${run} --within unit`, { input });
  expect([status, out.includes("Within y: "), err.includes("within x is 1")]).toEqual([1, true, true]);
});

test("bands make the groups, the top k are selected, and rates are set over the baseline's", async () => {
  const input = "age,s\n20,9\n24,1\n25,8\n30,7\n39.5,6\n35,2\n40,3\n";
  const run = "audit - --protected age --bands age=25,40 --baseline 30 --scores s --top 4";
  const { baseline, ratios } = (await json(run, { input })).groupMetrics;
  expect(baseline).toBe("25 to under 40");
  expect(Object.fromEntries(ratios.map(({ group, selectionRate }) => [group, selectionRate.value]))).toEqual({
    "under 25": 0.5 / 0.75,
    "40 and over": 0,
  });
  expect((await fair(`${run} --min selectionRateRatio=0.6`, { input })).err).toContain("for 40 and over is 0,");
  expect((await fair(run.replace("25,40", "40,25"), { input })).err).toContain("rising numbers");
});

test("several decisions may be favorable, among the rows that --where keeps", async () => {
  const runs = (sex, counts) => counts.map((count, k) => [count, `${sex},${k + 1}`]);
  const input = table("sex,action", ...runs("F", [60, 10, 30, 25]), ...runs("M", [70, 10, 20, 5]));
  const run = "audit - --protected sex --scores action --favorable 1,2 --where 'action != 4'";
  const { groups, decision } = (await json(run, { input })).groupMetrics;
  expect([decision, ...groups.map(({ selectionRate }) => selectionRate.value)]).toEqual([
    'the decision "1" or "2"',
    0.7,
    0.8,
  ]);
});

test("codes of classes are not averaged", async () => {
  const input = table("sex,decision", [30, "F,0"], [30, "F,2"], [60, "M,1"]);
  const { status, err } = await fair("audit - --protected sex --scores decision --max totalVariation=0.05", { input });
  expect([status, err]).toEqual([1, expect.stringMatching(/totalVariation is 1, beyond.*\n.*classes "0", "1", "2"/)]);
});

test("--id makes intervals resample people", async () => {
  const input = table(
    "id,g,s",
    ...Array.from({ length: 80 }, (_, id) => [10, `${id},${"ab"[id % 2]},${Number(id % 8 < 4)}`]),
  );
  const width = async (flags) => {
    const { groups } = (await json(`audit - --protected g --scores s --replicates 200 ${flags}`, { input }))
      .groupMetrics;
    return groups[0].selectionRate.interval[1] - groups[0].selectionRate.interval[0];
  };
  expect((await width("--id id")) / (await width(""))).toBeGreaterThan(2.5);
});
