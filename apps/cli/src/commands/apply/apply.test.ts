import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { adapt } from "@fair/adapt";
import { parseGraph } from "@fair/graph";
import { readTable, writeTable } from "@fair/io/node";
import { linear } from "@fair/quantile";
import { beforeAll, describe, expect, test } from "vitest";
import {
  FIT,
  fair,
  files,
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
const [header, ...rows] = lines(people(40, 2));
const csv = (some) => `${[header, ...some].join("\n")}\n`;
const apply = (input, flags = "") => output(`apply m.fair ${flags}`, { input });
let twins = "";

beforeAll(async () => {
  await output(`adapt ${FIT} --save m.fair`);
  write("new.csv", csv(rows));
  twins = await output("apply m.fair new.csv");
});

describe("with an ID, a person has the same twin", () => {
  test("alone, and in reversed order", async () => {
    for (const i of [1, 7, 39]) expect(lines(await apply(csv([rows[i]])))[1]).toBe(lines(twins)[i + 1]);
    expect(lines(await apply(csv(rows.toReversed()))).slice(1)).toEqual(lines(twins).slice(1).reverse());
  });

  test("as the model gave before it was saved", async () => {
    const roles = { protectedAttribute: "group", baseline: "a", outcome: "y", id: "id" };
    const options = { ...roles, graph: parseGraph(read("people.dag")), learner: linear() };
    const { model } = await adapt((await readTable("people.csv")).table, options);
    await writeTable("unsaved.csv", model.transform((await readTable("new.csv")).table));
    expect(read("unsaved.csv")).toBe(twins);
  });

  test("however a program writes the ID's number", async () => {
    const jobs = async (spell) => {
      const input = csv(Array.from({ length: 81 }, (_, i) => `${spell((10 + i) * 1e5)},b,law,0,0,`));
      return lines(await apply(input)).map((line) => line.split(",")[2]);
    };
    const plain = await jobs(String);
    expect(new Set(plain.slice(1)).size).toBeGreaterThan(1);
    expect(await jobs((id) => id.toFixed(1))).toEqual(plain);
    expect(await jobs((id) => id.toExponential().replace("+", "+0"))).toEqual(plain);
  });
});

test("the outcome stays unless asked", async () => {
  const outcomes = async (text) => (await rowsOf(Buffer.from(text))).map(({ y }) => Number(y));
  const before = await outcomes(csv(rows));
  expect(await outcomes(twins)).toEqual(before);
  expect((await outcomes(await apply(csv(rows), "--adapt-outcome")))[1] - before[1]).toBeGreaterThan(1);
});

test.each(["json", "ndjson", "arrow", "arrows", "parquet"])("%s passes through a pipe as itself", async (format) => {
  await writeTable(`new.${format}`, (await readTable("new.csv")).table);
  const { bytes } = await fair("apply m.fair --chunk-rows 7", { input: gzipSync(readFileSync(`new.${format}`)) });
  await output(`apply m.fair new.${format} --out twins.${format}`);
  const asText = (found) => found.map(({ id, job, x, note }) => [id, job, Number(x), note]);
  expect(asText(await rowsOf(bytes))).toEqual(asText(await rowsOf(Buffer.from(twins))));
  expect(bytes).toEqual(readFileSync(`twins.${format}`));
});

test("an output is gzipped by its name, and formulas become text on request", async () => {
  await apply(csv(rows), "--out t.csv.gz --escape-formulas");
  expect(String(gunzipSync(readFileSync("t.csv.gz")))).toBe(twins.replaceAll('"=note', "\"'=note"));
});

test("a table without rows keeps its header", async () => {
  expect(await apply(csv([]))).toBe(csv([]));
});

describe("bad rows", () => {
  const bad = ["90,b,art", "91,b,zoo,0,0,", "92,b,art,,0,", "93,c,art,0,0,", "94,b"];
  const input = csv([
    ...rows.slice(0, 9),
    bad[0],
    bad[1],
    ...rows.slice(9, 30),
    ...bad.slice(2, 4),
    ...rows.slice(30),
    bad[4],
  ]);

  test.each(bad)("%s stops the run with its line, and an older output stays", async (row) => {
    write("kept.csv", "older");
    const before = files();
    const { status, err } = await fair("apply m.fair --out kept.csv --chunk-rows 4", { input: csv([...rows, row]) });
    expect([status, read("kept.csv"), files()]).toEqual([2, "older", before]);
    expect(err).toMatch(/line 42/i);
  });

  test("go to the rejects file in order, the same for any chunk size", async () => {
    const seen = new Set();
    for (const size of [1, 3, 10, 1000]) {
      expect(await apply(input, `--rejects r.csv --chunk-rows ${size}`)).toBe(twins);
      seen.add(read("r.csv"));
    }
    expect(seen.size).toBe(1);
    expect((await rowsOf("r.csv")).map((row) => [row.fair_line, row.id || row.fair_text])).toEqual([
      ["11", bad[0]],
      ["12", "91"],
      ["34", "92"],
      ["35", "93"],
      ["46", bad[4]],
    ]);
  });

  test("every row is counted once", async () => {
    const counts = async (flags, text) => (await json(`apply m.fair --missing drop ${flags}`, { input: text })).rows;
    expect(await counts("--rejects r.csv", input)).toMatchObject({ read: 45, written: 40, rejected: 5, dropped: 0 });
    expect(await rowsOf("r.csv")).toHaveLength(5);
    expect(await counts("", csv([...rows, bad[2]]))).toMatchObject({ read: 41, written: 40, rejected: 0, dropped: 1 });
  });

  test.each(["", "--rejects r.csv"])(
    "rows that go for a blank are counted by group, through all chunks %s",
    async (flags) => {
      const blanks = ["80,b,law,,0,", "81,A,,1,0,", "82,,law,1,0,", "83,b,,1,0,"];
      const { err } = await fair(`apply m.fair --missing drop --chunk-rows 2 ${flags}`, {
        input: csv([...rows, ...blanks]),
      });
      expect(err).toContain('missing cell: 1 of "a", 2 of "b", 1 without a group.');
    },
  );

  test("an unseen level and a far value are flagged on their own rows", async () => {
    const some = csv([bad[2], bad[1], "95,b,law,-1,0,", "96,b,law,1e6,0,"]);
    const { outside } = await json("apply m.fair --unseen flag --rejects r.csv --outside-column o --out t.csv", {
      input: some,
    });
    expect((await rowsOf("t.csv")).map(({ id, o }) => [id, o])).toEqual([
      ["91", "job"],
      ["95", ""],
      ["96", "x"],
    ]);
    expect(outside).toEqual([
      { variable: "job", rows: 1 },
      { variable: "x", rows: 1 },
    ]);
  });
});

test("a terminal is neither waited on for data nor sent binary", async () => {
  expect((await fair("apply m.fair", { isTTY: true })).err).toContain("no data to read");
  expect(await fair("apply m.fair new.csv --format parquet", { isTTY: true })).toMatchObject({ status: 2, out: "" });
});

test("a model that was cut short is refused", async () => {
  write("short.fair", readFileSync("m.fair").subarray(0, 200));
  expect(await fair("apply short.fair new.csv")).toMatchObject({ status: 2, out: "" });
});

test("a refusal names the flags that settle it", async () => {
  const { err } = await fair("apply m.fair", { input: csv([rows[0].replace(/[^,]/g, "").replace(/^/, "1")]) });
  expect(err).toMatch(/missing.* See --missing <policy> or --rejects <file>\./);
});

test("without an ID, a lone row is refused before anything is written, and a batch is warned of", async () => {
  await output("adapt people.csv --order group,job --baseline a --save anonymous.fair");
  const alone = await fair("apply anonymous.fair", { input: csv([rows[1]]) });
  expect(alone).toMatchObject({ status: 2, out: "", err: expect.stringMatching(/no ID.*--id/) });
  expect((await fair("apply anonymous.fair --id id", { input: csv([rows[1]]) })).status).toBe(0);
  const { warnings } = await json("apply anonymous.fair people.csv --chunk-rows 30");
  expect(warnings.map(({ code }) => code)).toEqual(["no-id"]);
});

test("it says that an outcome which a rule names has stayed", async () => {
  await output(`adapt ${FIT} --rule 'y > x - 2' --save ruled.fair`);
  const { err } = await fair("apply ruled.fair people.csv --out ruled.csv");
  expect(err).toMatch(/The outcome "y" stays as it is/);
  expect((await rowsOf("ruled.csv")).filter(({ x, y }) => +y <= x - 2)).toEqual([]);
});
