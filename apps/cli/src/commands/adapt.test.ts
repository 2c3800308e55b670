import { describe, expect, test } from "vitest";
import {
  FIT,
  fair,
  files,
  inScratchFolder,
  json,
  lines,
  output,
  PLUG_IN,
  people,
  ROLES,
  read,
  rowsOf,
  write,
} from "../../testing/workspace.js";

inScratchFolder();

test("twins go to standard output and the summary to standard error, and only adapted cells change", async () => {
  const { status, bytes, err } = await fair(`adapt ${FIT}`);
  expect(status).toBe(0);
  expect(err).toMatch(/^Adapting takes the gap in mean y \(a minus b\) from /);
  const [before, after] = [await rowsOf("people.csv"), await rowsOf(bytes)];
  expect(after.map(({ id, note }) => [id, note])).toEqual(before.map(({ id, note }) => [id, note]));
  expect(after.every(({ group }) => group === "a")).toBe(true);
  expect(after.filter((_, i) => i % 2 === 0)).toEqual(before.filter((_, i) => i % 2 === 0));
  const shift = after.reduce((sum, row, i) => sum + (row.y - before[i].y), 0) / 200;
  expect(Math.abs(shift - 1.5)).toBeLessThan(0.25);
});

test.each([
  "forest",
  "linear",
  "neighbors",
  "neural --learner-option iterations=60",
  "ml-random-forest --learner-option trees=3",
])("--learner %s closes the gap, and its model applies with no flag", async (learner) => {
  const { gaps, variables } = await json(`adapt people.csv ${ROLES} --learner ${learner} --save m.fair`);
  expect(variables.at(-1).learner).toBe(learner.split(" ")[0]);
  expect(Math.abs(gaps[0].after)).toBeLessThan(gaps[0].before / 3);
  expect((await json("apply m.fair people.csv")).rows.written).toBe(400);
});

test("a plug-in fits by its path, and applies only when it is supplied", async () => {
  write("mine.mjs", PLUG_IN);
  const { variables } = await json(`adapt ${FIT} --learner-for x,y=./mine.mjs --save mine.fair`);
  expect(variables.filter(({ learner }) => learner === "mine").map(({ name }) => name)).toEqual(["x", "y"]);
  expect(await fair("apply mine.fair people.csv")).toMatchObject({ status: 2, err: expect.stringContaining('"mine"') });
  expect(lines(await output("apply mine.fair people.csv --learner ./mine.mjs"))).toHaveLength(401);
});

describe("policies", () => {
  test("a resolving variable, or its fair edge, leaves its part of the gap", async () => {
    const resolved = await output(`adapt ${FIT} --resolving x`);
    expect(await output(`adapt ${FIT} --fair-edge group->x`)).toBe(resolved);
    expect(Math.abs((await json(`adapt ${FIT} --resolving x`)).gaps[0].after - 1)).toBeLessThan(0.25);
  });

  test("--spurious remove moves a confounder", async () => {
    write("confounded.dag", "group <-> x; x -> y; group -> y");
    const after = async (flags) => (await json(`adapt ${FIT} --graph confounded.dag ${flags}`)).gaps[0].after;
    expect(await after("")).toBeGreaterThan(0.7);
    expect(Math.abs(await after("--spurious remove"))).toBeLessThan(0.1);
  });

  test("several protected columns take a baseline value each", async () => {
    const line = "adapt wages.csv --order sex,region,wage --protected sex,region --learner linear";
    const summary = await json(`${line} --baseline male,other`);
    expect([summary.baseline, summary.groups.length]).toEqual(["male & other", 4]);
    expect(await json(`${line} --baseline male --baseline other`)).toEqual(summary);
  });

  test("--weights enter the gap", async () => {
    const rows = await rowsOf("wages.csv");
    const mean = (sex) => {
      const group = rows.filter((row) => row.sex === sex);
      return group.reduce((sum, row) => sum + row.age * row.wage, 0) / group.reduce((sum, row) => sum + +row.age, 0);
    };
    const { gaps } = await json("adapt --config wages.json --order sex,wage --weights age --learner linear");
    expect(gaps[0].before).toBeCloseTo(mean("male") - mean("female"), 9);
  });

  test("--decompose and --balance reach the summary", async () => {
    const { decomposition, balance } = await json(`adapt ${FIT} --decompose --replicates 2 --balance`);
    const direct = decomposition[0].parts.find(({ kind }) => kind === "direct");
    expect(Math.abs(direct.value - 0.5)).toBeLessThan(0.15);
    expect(direct.interval).toHaveLength(2);
    expect(balance.map(({ variable }) => variable).sort()).toEqual(["job", "x", "y"]);
  });
});

test("a missing cell moves, or is an error or a dropped row", async () => {
  const input = `${people(200)}900,b,art,NA,1,\n`;
  const line = `adapt - ${ROLES} --learner linear`;
  expect(lines(await output(line, { input })).at(-1)).toMatch(/^900,a,\w+,-?\d/);
  const refused = await fair(`${line} --missing error`, { input });
  expect(refused).toMatchObject({ status: 2, err: expect.stringMatching(/"x".*line 202/) });
  expect((await json(`${line} --missing drop`, { input })).rows).toMatchObject({ training: 200, dropped: 1 });
});

test("--na declares a code, for one column or for all", async () => {
  const withCell = (cell) => `${people(200)}900,b,art,${cell},1,\n`;
  const line = `adapt - ${ROLES} --learner linear`;
  const asBlank = await output(line, { input: withCell("") });
  for (const flag of ["--na x=3.5", "--na -9,3.5", "--na x=none --na X=3.5"])
    expect(await output(`${line} ${flag}`, { input: withCell("3.50") })).toBe(asBlank);
  expect(await output(`${line} --na y=3.5`, { input: withCell("3.50") })).not.toBe(asBlank);
  expect(await fair(`${line} --na z=3.5`, { input: withCell("3.50") })).toMatchObject({
    status: 2,
    err: expect.stringContaining('"z"'),
  });
});

test("a file saved from a spreadsheet gives the same twins", async () => {
  const clean = people(200).replaceAll("=note, ", "n");
  const saved = `\ufeffPay report\n\n${clean.replaceAll(",", ";").replaceAll(".", ",")}\n`.replaceAll("\n", "\r\n");
  const line = `adapt - ${ROLES} --learner linear`;
  expect(await output(line, { input: saved })).toBe(await output(line, { input: clean }));
});

test("test rows come back adapted, with their outcome as it was", async () => {
  write("test.csv", people(10, 2));
  await output(`adapt ${FIT} --test test.csv --test-out test-out.csv`);
  const [before, after] = [await rowsOf("test.csv"), await rowsOf("test-out.csv")];
  expect(after.map(({ y }) => y)).toEqual(before.map(({ y }) => y));
  expect(after[1].x - before[1].x).toBeGreaterThan(0.5);
});

test("a report makes every check, changes no twin, and shows people only on request", async () => {
  expect(await output(`adapt ${FIT} --report r.html --folds 2`)).toBe(await output(`adapt ${FIT}`));
  expect(read("r.html")).toMatch(/^<!doctype html>/);
  expect(read("r.html")).not.toMatch(/Not checked|real people|0123/);
  await output(`adapt ${FIT} --report r.html --folds 2 --ids 0123 --report-title <Pay>`);
  expect(read("r.html")).toMatch(/&#60;Pay&#62;.*real people.*0123/s);
});

test("progress is drawn on a terminal only", async () => {
  expect((await fair(`adapt ${FIT} --out t.csv`, { isTTY: true })).err).toMatch(/\[[#-]+\] +\d+%/);
  expect((await fair(`adapt ${FIT} --out t.csv`)).err).not.toContain("\r");
  expect((await fair(`adapt ${FIT} --out t.csv --quiet`, { isTTY: true })).err).not.toMatch(/%|Adapt/);
});

test.each([
  ["--sed 1", "--seed"],
  ["--seed x", "must be a whole number"],
  ["--baseline b", "one value for each protected column"],
  ["--learner forst", 'Did you mean "forest"'],
  ["--learner-option levls=3", 'Did you mean "levels"'],
  ["--graph people.csv", "named like a table"],
  ["--graph absent.dag", "absent.dag"],
  ["--order group,x", "not both"],
  ["--test people.csv", "--test needs --test-out"],
  ["--ids 01", "--ids needs --report"],
  ["--report r2.html --ids nobody", '"nobody"'],
  ["--report absent/r.html", "folder does not exist"],
  ["--report ./people.csv", "--overwrite-input"],
  ["--report - --json", "standard output"],
  ["--outside-column note", "already has"],
  ["more.csv", "too many"],
])("%s exits with 2, names the cause and leaves no file", async (flags, cause) => {
  const before = files();
  const { status, out, err } = await fair(`adapt ${FIT} --out new.csv --save new.fair ${flags}`);
  expect([status, out, files()]).toEqual([2, "", before]);
  expect(err).toContain(cause);
  expect(err).not.toMatch(/^\s+at /m);
});

test("--bands makes groups of a number, through the report and a saved model", async () => {
  const roles = "--order age,wage --protected age --bands age=30,45 --baseline 35 --outcome wage";
  await output(`adapt wages.csv ${roles} --learner linear --folds 2 --report bands.html --save bands.fair --json`);
  expect(read("bands.html")).toMatch(/bands of <b>age<\/b>.*45 and over/s);
  const twins = await rowsOf(Buffer.from(await output("apply bands.fair wages.csv --threads 2 --chunk-rows 100")));
  expect(twins.every(({ age }) => age >= 30 && age < 45)).toBe(true);
});
