import { existsSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import {
  FIT,
  fair,
  inScratchFolder,
  json,
  lines,
  output,
  people,
  read,
  rowsOf,
  write,
} from "../../../testing/workspace.js";

inScratchFolder();

/** A program that finds its columns by name, and prints `formula` of each row. A column with commas must come last. */
function scorer(name, formula) {
  write(
    `${name}.cjs`,
    `const fs = require("node:fs");
    fs.appendFileSync("${name}.calls", "x");
    const [header, ...rows] = fs.readFileSync(0, "utf8").trim().split(/\\r?\\n/).map((line) => line.split(","));
    for (const cells of rows) {
      const { group, job, x } = Object.fromEntries(header.map((name, k) => [name, cells[k]]));
      console.log(${formula});
    }`,
  );
  return `--scorer 'node ${name}.cjs'`;
}

const MERIT = '2 * x + (group === "a") + 3 * (job === "art")';
const serve = (flags) => `score scoring.fair ${flags} ${scorer("merit", MERIT)}`;
const scoresOf = async (source) => (await rowsOf(source)).map((row) => Number(row.fair_score));
const served = async (flags, options) => scoresOf(Buffer.from(await output(serve(flags), options)));

beforeAll(async () => {
  await output(`adapt ${FIT} --save twins.fair --json`);
  await output(`score twins.fair people.csv ${scorer("merit", MERIT)} --save scoring.fair --out scored.csv`);
});

test("the rows stay as they are, and go straight into an audit that finds parity", async () => {
  const rows = await rowsOf("scored.csv");
  expect(rows.map(({ fair_score: _, ...row }) => row)).toEqual(await rowsOf("people.csv"));
  for (const { x, job, fair_score } of rows.filter(({ group }) => group === "a")) {
    expect(Number(fair_score)).toBe(2 * x + 1 + 3 * (job === "art"));
  }
  for (const threshold of [0, 2, 4]) {
    const { groupMetrics } = await json(
      `audit scored.csv --protected group --scores fair_score --threshold ${threshold}`,
    );
    expect(groupMetrics.disparities.demographicParityDifference.value).toBeLessThan(0.07);
  }
});

test("the saved model only scores: the same in one call, in chunks, from Parquet, and alone with no ID", async () => {
  const scores = await scoresOf("scored.csv");
  write("merit.calls", "");
  expect(await served("people.csv")).toEqual(scores);
  expect(read("merit.calls")).toHaveLength(1);
  expect(await served("people.csv --chunk-rows 150")).toEqual(scores);
  await output("apply twins.fair people.csv --strength 0 --out people.parquet");
  await output(serve("people.parquet --out scored.parquet"));
  expect(await scoresOf("scored.parquet")).toEqual(scores);
  const { group, job, x } = (await rowsOf("people.csv"))[7];
  expect(await served("", { input: `x,job,group\n${x},${job},${group}\n` })).toEqual([scores[7]]);
  expect(await served("--decimal ,", { input: `x;job;group\n${x.replace(".", ",")};${job};${group}\n` })).toEqual([
    scores[7],
  ]);
  expect(await output(serve(""), { input: "x,job,group\n" })).toBe("x,job,group,fair_score\n");
  expect(await output("inspect scoring.fair")).toMatch(/Fair score\n *draws +128\n/);
});

test("reasons and rejects count rows through all chunks", async () => {
  const rows = lines(people(12, 2));
  write(
    "new.csv",
    `${rows
      .with(7, rows[7].replace(/art|law|tax/, "pilot"))
      .with(3, "broken")
      .join("\n")}\n`,
  );
  const summary = await json(serve("new.csv --chunk-rows 4 --reasons why.csv --rejects bad.csv --out good.csv"));
  expect(summary.rows).toMatchObject({ read: 12, written: 10, rejected: 2 });
  expect((await rowsOf("bad.csv")).map((row) => row.fair_line)).toEqual(["4", "8"]);
  const [good, why] = [await rowsOf("good.csv"), await rowsOf("why.csv")];
  expect(why.map(({ id, fair_score, value_x }) => [id, fair_score, value_x])).toEqual(
    good.map(({ id, fair_score, x }) => [id, fair_score, x]),
  );
  expect(why.map(({ row }) => Number(row))).toEqual([0, 1, 2, 3, 4, 6, 7, 8, 9, 10]);
  for (const row of why) expect(+row.base + +row.share_x + +row.share_job).toBeCloseTo(+row.fair_score, 9);
});

test("learning sets bad rows aside too", async () => {
  write("damaged.csv", `${people(60)}broken\n`);
  const { rows, learned } = await json(`score twins.fair damaged.csv ${scorer("merit", MERIT)} --rejects bad.csv`);
  expect([rows.rejected, learned[0].label, learned[0].rows]).toEqual([1, "b", 30]);
});

test.each([
  ["another scorer", "scoring.fair", '2 * x + (group === "a") + 2.9 * (job === "art")', /not the scorer/],
  ["a crash", "twins.fair", "missing.name", /scorer: ReferenceError.*exit status 1/s],
  ["a word", "scoring.fair", '"approved"', /"approved" for a twin of the person at line 2/],
  ["a lottery", "twins.fair", "Math.random()", /another score when scored again/],
])("%s is bad input, and leaves no file", async (_, model, formula, message) => {
  const { status, err } = await fair(`score ${model} people.csv ${scorer("bad", formula)} --out no.csv --save no.fair`);
  expect([status, err]).toEqual([2, expect.stringMatching(message)]);
  expect(["no.csv", "no.fair"].filter(existsSync)).toEqual([]);
});
