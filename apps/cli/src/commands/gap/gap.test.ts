import { readTable, writeTable } from "@fair/io/node";
import { describe, expect, test } from "vitest";
import { fair, files, inScratchFolder, json, lines, output, read, rowsOf, write } from "../../../testing/workspace.js";

inScratchFolder();
const ROLES = "--protected group --baseline a --outcome y";
const GAP = `gap people.csv ${ROLES} --controls x,job`;
const holds = ({ interval: [low, high] }, truth) => low < truth && truth < high && high - low < 0.5;
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** people.csv, with `y` replaced in every tenth row. */
function writeWithOutcome(name, cell) {
  const replace = (line, i) => (i % 10 === 2 ? line.replace(/[^,]+(?=,")/, cell) : line);
  write(name, lines(read("people.csv")).map(replace).join("\n"));
}

test("it finds the raw gap of 1.5 and the adjusted gap of 0.5, from controls or from a graph", async () => {
  const { gaps } = await json(GAP);
  expect([gaps.length, holds(gaps[0].raw, 1.5), holds(gaps[0].adjusted, 0.5)]).toEqual([1, true, true]);
  const byGraph = await json(`gap people.csv ${ROLES} --graph people.dag --resolving x,job`);
  expect(byGraph.gaps[0].adjusted.value).toBeCloseTo(gaps[0].adjusted.value, 9);
  const byTiers = await json(`gap people.csv ${ROLES} --tiers 'group; x,job; y' --resolving x,job`);
  expect(byTiers.gaps[0].adjusted.value).toBeCloseTo(gaps[0].adjusted.value, 9);
  expect(await output(GAP)).toMatch(/^Among people alike in x and job, mean y is 0\.\d+ lower where group is b/);
});

test("--controls overrides the graph of a config file that is shared with adapt", async () => {
  write("shared.json", JSON.stringify({ graph: "people.dag", resolving: ["job"], missing: "learn" }));
  expect((await json(`${GAP} --config shared.json`)).gaps).toEqual((await json(GAP)).gaps);
});

test("--people lists everyone, and its raises close the gap", async () => {
  const [{ budget, adjusted }] = (await json(`${GAP} --id id --people raises.csv`)).gaps;
  const rows = await rowsOf("raises.csv");
  expect(lines(read("raises.csv"))[0]).toBe("id,line,group,actual,expected,low,high,shortfall,raise,below,compared");
  expect(rows.map(({ id }) => id)).toEqual((await rowsOf("people.csv")).map(({ id }) => id));
  const raises = rows.filter(({ group, compared }) => group === "b" && compared === "true").map(({ raise }) => +raise);
  expect(mean(raises)).toBeCloseTo(adjusted.value, 3);
  expect(mean(raises) * raises.length).toBeCloseTo(budget.value, 6);
});

test.for(["csv", "parquet"])("with --where and no ID, people are named by their place in the %s file", async (type) => {
  const [all, name] = [await rowsOf("people.csv"), `copy.${type}`];
  await writeTable(name, (await readTable("people.csv")).table);
  await output(`gap ${name} ${ROLES} --controls x --where 'x > -1' --people some.csv`);
  const rows = await rowsOf("some.csv");
  expect(rows).toHaveLength(all.filter(({ x }) => x > -1).length);
  for (const { line, row = line - 2, actual } of rows) expect(+actual).toBe(+all[row].y);
});

test("--report opens with the finding, and holds no ID", async () => {
  const [{ finding }] = (await json(`${GAP} --id note --people raises.csv --report gap.html`)).gaps;
  const page = read("gap.html");
  expect(page.slice(0, page.indexOf("</header>"))).toContain(finding.slice(0, finding.indexOf(")")));
  expect(page).not.toMatch(/=note|raises\.csv/);
});

describe("a cell of the outcome that is no amount", () => {
  const gapIn = (name, more = "") => json(`gap ${name} ${ROLES} --controls x ${more}`);

  test("is refused if it is a code, unless --na declares it", async () => {
    writeWithOutcome("blank.csv", "");
    writeWithOutcome("coded.csv", "999999");
    const { status, err } = await fair(`gap coded.csv ${ROLES} --controls x`);
    expect([status, err]).toEqual([2, expect.stringMatching(/999999.*--na/)]);
    const { gaps, leftOut } = await gapIn("coded.csv", "--na y=999999");
    expect([gaps, leftOut]).toEqual([(await gapIn("blank.csv")).gaps, 40]);
  });

  test("is left out, and named, if it is a word", async () => {
    writeWithOutcome("blank.csv", "");
    writeWithOutcome("worded.csv", "Exempt");
    const { gaps, warnings } = await gapIn("worded.csv");
    expect(gaps).toEqual((await gapIn("blank.csv")).gaps);
    expect(warnings.map(({ message }) => message).join()).toContain("Exempt");
  });
});

test.for([
  [`gap people.csv ${ROLES}`, "either --controls"],
  [`${GAP} --graph people.dag`, "either --controls"],
  [`${GAP} --resolving x`, "--resolving goes with --graph"],
  [`${GAP} --people -`, "Name a file"],
  [`${GAP} --people people.csv`, "would replace"],
  [`gap people.csv ${ROLES} --controls jbo --report none.html`, 'Did you mean "job"'],
  ["gap people.csv --protected group --baseline a --controls x", "--outcome"],
])("%s is refused", async ([line, words]) => {
  const before = files();
  const { status, err } = await fair(line);
  expect([status, err, files()]).toEqual([2, expect.stringContaining(words), before]);
});
