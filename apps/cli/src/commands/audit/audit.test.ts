import { expect, test } from "vitest";
import { fair, json } from "../../../testing/workspace.js";

// Selected: a 3 of 4, b 1 of 4. Of b's twins, two more are selected.
const input = `g,score,twin,hired
a,0.9,0.9,1\na,0.8,0.8,1\na,0.7,0.7,0\na,0.1,0.1,0
b,0.9,0.9,1\nb,0.4,0.6,1\nb,0.3,0.6,0\nb,0.2,0.3,0\n`;
const RUN = "audit - --protected g --scores score";

test("the metrics are those counted by hand", async () => {
  const result = await json(`${RUN} --twin-scores twin --outcome hired --baseline a`, { input });
  expect(result.groupMetrics.gaps[0]).toMatchObject({
    selectionRate: { value: 0.5 },
    truePositiveRate: { value: 0.5 },
  });
  expect(result.counterfactualMetrics.groups.map(({ flipped }) => flipped.value)).toEqual([0, 0.5]);
});

test.each([
  ["", 'Group "b" gets the favorable decision at 0.333 times the rate of "a": 0.250 against 0.750.\n\n'],
  ["--threshold 0.85", "Every group has the same rate of favorable decisions, 0.250.\n"],
  ["--min-group 5", /^There are no two groups to compare.\nThat is without "a"/],
  [
    "--twin-scores twin --max flipped=0.3",
    /^Failed on 1 limit: flipped.\n.*\nIn group "b", a share of 0.500 get another/,
  ],
  ["--twin-scores twin --max flipped=0.3", /\n +flipped for b +0.500 +at most 0.3 +not met\n/],
  ["--scores twin --twin-scores score --max meanChange=0.2", /\n +meanChange for b +-0.150 +at most 0.2 +met\n/],
])("with %j the text has the finding", async (flags, finding) => {
  expect((await fair(`${RUN} ${flags}`, { input })).out).toMatch(finding);
});

test("without decisions the text leads with mean scores", async () => {
  const { out } = await fair(`${RUN} --twin-scores twin`, { input: input.replaceAll(",0.", ",1.") });
  expect(out.split("\n", 2)).toEqual([
    'Group "b" has the lowest mean score: 1.450, against 1.625 for "a".',
    'In group "b", a twin\'s score differs by 0.150 on average.',
  ]);
});

test.each([
  ["--max demographicParityDifference=0.5", 0, ""],
  ["--max demographicParityDifference=0.49", 1, "is 0.5, beyond the limit of 0.49"],
  ["--min demographicParityRatio=0.8", 1, "is 0.333333, below"],
  ["--min demographicParityRatio=0.8 --threshold 0.85", 0, ""],
  ["--twin-scores twin --max flipped=0.3", 1, "flipped for b is 0.5"],
  ["--scores twin --twin-scores score --max meanChange=0.1", 1, "meanChange for b is -0.15"],
  ["--max equalizedOdds=1", 1, "undefined"],
  ["--max flipped=1", 2, "--twin-scores"],
  ["--max equalisedOdds=1", 2, 'Did you mean "equalizedOdds"'],
])("%s exits with %i", async (flags, status, message) => {
  expect(await fair(`${RUN} ${flags}`, { input })).toMatchObject({ status, err: expect.stringContaining(message) });
});

test("a bad cell is named by its column and line", async () => {
  expect((await fair(RUN, { input: `${input}b,high,0,0\n` })).err).toContain('"score" holds "high" at line 10');
});
