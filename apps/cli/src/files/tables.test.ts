import { readFileSync } from "node:fs";
import { createRandom } from "@fair/core";
import { ARROW } from "@fair/core/internal";
import { readTable, writeTable } from "@fair/io/node";
import { beforeAll, describe, expect, it } from "vitest";
import { fair, inScratchFolder, lines, output, read, rowsOf, write } from "../../testing/workspace.js";

inScratchFolder();

const DAY = 86_400_000;
const ROLES = "--order sex,hired,bonus,pay --protected sex --baseline m --id id --learner linear --threads 1";
const HEADER = ["id", "sex", "hired", "bonus", "pay"];
const random = createRandom(3);
/** Women were hired 1,000 days later. */
const PEOPLE = Array.from({ length: 200 }, (_, i) => ({
  id: String(i + 1),
  sex: i % 2 ? "f" : "m",
  hired: new Date((15_000 + 1000 * (i % 2) + random.below(900)) * DAY).toJSON().slice(0, 10),
  bonus: String(random.below(200) / 10),
  pay: String(40_000 - 5000 * (i % 2) + random.below(9000)),
}));
const csv = (rows, header = HEADER) =>
  `${[header, ...rows.map(Object.values)].map((cells) => cells.map((cell) => (cell.includes(",") ? `"${cell}"` : cell)).join()).join("\n")}\n`;
const respell = (rows, name, spell) => rows.map((row) => ({ ...row, [name]: spell(row[name]) }));
const adapted = (input, flags = "") => output(`adapt - ${ROLES} ${flags}`, { input });
const dayFirst = (date) => date.split("-").reverse().join("/");
const meanDay = (rows) => rows.reduce((sum, { hired }) => sum + Date.parse(hired) / DAY, 0) / rows.length;
const women = (rows) => rows.filter((_, i) => i % 2);

let twins = [];
beforeAll(async () => {
  twins = await rowsOf(Buffer.from(await adapted(csv(PEOPLE), "--save clean.fair")));
});

describe("dates", () => {
  it("move as quantities", () => {
    expect(Math.abs(meanDay(women(twins)) - meanDay(PEOPLE.filter(({ sex }) => sex === "m")))).toBeLessThan(30);
    expect(twins.filter(({ hired }) => !/^\d{4}-\d\d-\d\d$/.test(hired))).toEqual([]);
  });

  it("keep to the first of the month, and need their order stated where no cell shows it", async () => {
    const months = respell(PEOPLE, "hired", (date) => `${date.slice(0, 8)}01`);
    const moved = await rowsOf(Buffer.from(await adapted(csv(months))));
    expect(moved.filter(({ hired }) => !hired.endsWith("-01"))).toEqual([]);
    expect(meanDay(women(months)) - meanDay(women(moved))).toBeGreaterThan(900);
    const input = csv(respell(months, "hired", dayFirst));
    expect((await fair(`adapt - ${ROLES}`, { input })).err).toMatch(/day-first or month-first.*--date-order/);
    expect(await adapted(input, "--date-order day-first")).toBe(csv(respell(moved, "hired", dayFirst)));
  });
});

it.each([
  ["dollars", "pay", (pay) => `$${Number(pay).toLocaleString("en-US")}`],
  ["thousands", "pay", (pay) => Number(pay).toLocaleString("en-US")],
  ["percent", "bonus", (bonus) => `${bonus}%`],
  ["dates with the day first", "hired", dayFirst],
])("%s give the clean file's twins in their own format, from a saved model too", async (_, name, spell) => {
  const input = csv(respell(PEOPLE, name, spell));
  expect(await adapted(input, "--save own.fair")).toBe(csv(respell(twins, name, spell)));
  const applied = await rowsOf(Buffer.from(await output("apply clean.fair", { input: csv(PEOPLE) })));
  expect(await output("apply own.fair", { input })).toBe(csv(respell(applied, name, spell)));
});

it("a report draws dates and money", async () => {
  await adapted(
    csv(respell(respell(PEOPLE, "hired", dayFirst), "pay", (pay) => `$${pay}`)),
    "--outcome pay --report r.html --ids 2 --folds 2",
  );
  expect(
    read("r.html")
      .match(/Mean [^<]*/g)
      .join(),
  ).toMatch(/Mean 201\d-\d\d-\d\d/);
});

it("an audit of money is that of the plain numbers", async () => {
  const audited = (rows) => output("audit - --protected sex --scores pay --outcome bonus --json", { input: csv(rows) });
  const formatted = respell(
    respell(PEOPLE, "pay", (pay) => `$${pay}`),
    "bonus",
    (bonus) => `${bonus}%`,
  );
  expect(await audited(formatted)).toBe(await audited(PEOPLE));
});

it("drift speaks of dates as dates", async () => {
  const input = csv(respell(PEOPLE, "hired", (date) => date.replace(/^201/, "205")));
  const { out, err } = await fair("drift clean.fair", { input });
  expect(out).toMatch(/hired .* (at most|below) 201\d-\d\d-\d\d/);
  expect(err).toMatch(/training range, 2011-\d\d-\d\d to 2016-/);
});

it("dates of a typed file move, and keep their type", async () => {
  const { table } = await readTable(Buffer.from(csv(PEOPLE)));
  const storage = { name: "hired", nullable: true, type: { typeId: ARROW.date, unit: 0 } };
  const columns = table.columns.map((column) => (column.name === "hired" ? { ...column, storage } : column));
  await writeTable("typed.parquet", { ...table, columns });
  await output(`adapt typed.parquet ${ROLES} --out twins.parquet`);
  const hired = (await readTable("twins.parquet")).table.columns[2];
  expect(hired).toMatchObject({ cells: twins.map((twin) => twin.hired), storage: { type: storage.type } });
});

describe("headers", () => {
  const UPPER = HEADER.map((name) => name.toUpperCase());

  it("may have another letter case than the graph, its rules or the model", async () => {
    const input = csv(PEOPLE, UPPER);
    expect(await adapted(input)).toBe(csv(twins, UPPER));
    expect(lines(await adapted(input, "--rule 'bonus <= pay'"))).toHaveLength(201);
    const [upper, lower] = [input, csv(PEOPLE)].map((input) => output("apply clean.fair", { input }));
    expect(lines(await upper).slice(1)).toEqual(lines(await lower).slice(1));
  });

  it("are ambiguous only when two differ by case alone", async () => {
    const input = csv(
      PEOPLE.map((row) => ({ ...row, more: "1" })),
      [...UPPER, "Pay"],
    );
    expect((await fair(`adapt - ${ROLES}`, { input })).err).toMatch(/"pay" fits the columns "PAY", "Pay"/);
    const twice = await fair(`adapt - ${ROLES} --order Pay`, { input: csv(PEOPLE) });
    expect(twice.err).toMatch(/both stand for the column "pay"/);
  });

  it("may repeat: unused columns pass through, and equal ones move together", async () => {
    const wider = (rows) => rows.map((row) => ({ ...row, a: "x", b: "y", again: row.pay }));
    const header = [...HEADER, "note", "note", "pay"];
    expect(await adapted(csv(wider(PEOPLE), header))).toBe(csv(wider(twins), header));
    const input = csv(
      respell(wider(PEOPLE), "again", () => "1"),
      header,
    );
    expect((await fair(`adapt - ${ROLES}`, { input })).err).toMatch(
      /Two columns are named "pay", and they differ at line 2/,
    );
  });

  it("may be given by --names", async () => {
    const input = lines(csv(PEOPLE)).slice(1).join("\n").replaceAll(",", ", ");
    expect((await fair(`adapt - ${ROLES}`, { input })).err).toMatch(/no header.*--names/);
    expect(await adapted(input, `--names ${HEADER}`)).toBe(csv(twins));
  });
});

it("a workbook, and cells between spaces, give the clean file's twins", async () => {
  // PEOPLE, in cells of numbers and dates.
  write("people.xlsx", readFileSync(new URL("../../testing/people.xlsx", import.meta.url)));
  expect(await output(`adapt people.xlsx --sheet One ${ROLES}`)).toBe(csv(twins));
  expect(await adapted(csv(PEOPLE).replaceAll(",", " "))).toBe(csv(twins));
});

it.each([`adapt - ${ROLES}`, "apply clean.fair", "apply clean.fair --decimal ,"])(
  "%s leaves IDs and unused cells as they are",
  async (line) => {
    const dotted = PEOPLE.map((row) => ({
      ...row,
      id: `1.${row.id.padStart(3, "0")}`,
      account: "100.200",
      rate: "1.000,50",
    }));
    const rows = respell(dotted, "bonus", (bonus) => bonus.replace(".", ",")).map(Object.values);
    const input = [[...HEADER, "account", "rate"], ...rows].map((cells) => cells.join(";")).join("\n");
    const kept = ({ id, account, rate }) => [id, account, rate];
    expect((await rowsOf(Buffer.from(await output(line, { input })))).map(kept)).toEqual(dotted.map(kept));
  },
);

it.each([
  `twins - ${ROLES}`,
  "twins - --model clean.fair",
  "drift clean.fair",
  "audit - --protected sex --scores bonus --threshold 5",
])("%s is not stopped by a dotted ID or an unused cell", async (line) => {
  const rows = PEOPLE.map((row) => [...Object.values({ ...row, id: `1.${row.id.padStart(3, "0")}` }), "100.200"]);
  const input = [[...HEADER, "account"], ...rows].map((cells) =>
    cells.map((cell, i) => (i === 3 ? cell.replace(".", ",") : cell)).join(";"),
  );
  expect(await fair(line, { input: input.join("\n") })).toMatchObject({ status: 0 });
});

it.each([`adapt - ${ROLES}`, "apply clean.fair"])("%s names an error cell among decimal commas", async (line) => {
  const rows = PEOPLE.map((row, i) => ({ ...row, bonus: i === 9 ? "#NV" : row.bonus.replace(".", ",") }));
  const input = [HEADER, ...rows.map(Object.values)].map((cells) => cells.join(";")).join("\n");
  expect((await fair(line, { input })).err).toMatch(/"bonus" holds "#NV" at line 11/);
});

it("numbers that look like codes get a warning, until their kind is declared", async () => {
  const codes = ["10115", "20457", "50837", "58597", "80331", "90402"];
  const input = csv(PEOPLE.map((row, i) => ({ ...row, pay: codes[(i % 5) + (i % 2)] })));
  expect((await fair(`adapt - ${ROLES}`, { input })).err).toMatch(/"pay" look like codes.*--kind/);
  expect((await fair(`adapt - ${ROLES} --kind pay=integer`, { input })).err).not.toMatch(/look like codes/);
  expect((await fair(`adapt - ${ROLES}`, { input: csv(PEOPLE) })).err).not.toMatch(/look like codes/);
});
