import { readFileSync } from "node:fs";
import { createRandom } from "@fair/core";
import { ARROW } from "@fair/core/internal";
import { readTable, writeTable } from "@fair/io/node";
import { beforeAll, describe, expect, it } from "vitest";
import { fair, inScratchFolder, json, lines, output, read, rowsOf, write } from "../../testing/workspace.js";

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
  expect(err).toMatch(/training range, 201[01]-\d\d-\d\d to 2016-/);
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

describe("new rows that are spelled otherwise than the training rows", () => {
  const monthFirst = (date) => `${date.slice(5, 7)}/${date.slice(8)}/${date.slice(0, 4)}`;
  const applied = async (rows, flags = "") => rowsOf(Buffer.from(await output(`apply ${flags}`, { input: csv(rows) })));

  it("follow --date-order in apply and drift, on workers too", async () => {
    await adapted(csv(respell(PEOPLE, "hired", dayFirst)), "--save day.fair");
    const many = Array.from({ length: 36_000 }, (_, i) => PEOPLE[i % 200]);
    const expected = respell(await applied(many, "clean.fair"), "hired", monthFirst);
    const input = csv(respell(PEOPLE, "hired", monthFirst));
    for (const model of ["day.fair", "clean.fair"]) {
      const flags = `${model} --date-order month-first`;
      expect(await applied(respell(many, "hired", monthFirst), `${flags} --threads 2`)).toEqual(expected);
      expect(await output(`drift ${flags}`, { input })).toBe(await output("drift clean.fair", { input: csv(PEOPLE) }));
      expect((await fair(`apply ${model}`, { input })).err).toMatch(/which is not a .* date.*--date-order/);
    }
  });

  it("follow --decimal", async () => {
    const [points, commas] = ["en-US", "de-DE"].map((locale) => (pay) => `${Number(pay).toLocaleString(locale)} €`);
    await adapted(csv(respell(PEOPLE, "pay", points)), "--outcome bonus --save euros.fair");
    const twins = await applied(respell(PEOPLE, "pay", points), "euros.fair");
    expect(await applied(respell(PEOPLE, "pay", commas), "euros.fair --decimal ,")).toEqual(
      respell(twins, "pay", (pay) => pay.replace(",", ".")),
    );
  });

  it("have not drifted for passing through 32-bit floats", async () => {
    const rows = PEOPLE.map((row, i) => ({ ...row, bonus: ["0.8", "1", "0.8", "0.6", "0.8"][i % 5] }));
    const widened = respell(rows, "bonus", (bonus) => String(Math.fround(bonus)));
    for (const [training, later] of [
      [rows, widened],
      [widened, rows],
    ]) {
      await adapted(csv(training), "--save fte.fair");
      const [same, other] = [training, later].map((some) => json("drift fte.fair", { input: csv(some) }));
      expect([await other, (await other).drifted]).toEqual([await same, false]);
    }
  });
});

it("decimal commas give the clean file's twins, test rows and scorer's input", async () => {
  const rows = respell(PEOPLE, "bonus", (bonus) => Number(bonus).toFixed(2));
  write("points.csv", csv(rows));
  write("commas.csv", csv(rows).replaceAll(",", ";").replaceAll(".", ","));
  const scorer = `"${process.execPath}" -e "fs.writeFileSync(process.argv[1], t = fs.readFileSync(0)); process.stdout.write((1 + os.EOL).repeat(200))"`;
  const results = [];
  for (const name of ["points", "commas"]) {
    const twins = await output(`adapt ${name}.csv ${ROLES} --test ${name}.csv --test-out test.csv`);
    await fair(`audit ${name}.csv --protected sex --scorer '${scorer} ${name}.seen'`);
    results.push([twins, read("test.csv"), read(`${name}.seen`), await output(`twins ${name}.csv --model clean.fair`)]);
  }
  expect(results[1]).toEqual(results[0]);
});

it("a header with a line break can be typed, and every suggestion pasted", async () => {
  const long = `Pay, ${"before any deductions ".repeat(5)}in 2024`;
  const input = csv(PEOPLE, ["id", "sex", "hired", '"Bonus\r\n(in  %)"', long]);
  const run = (names, more = "") =>
    fair(`adapt - --order 'sex,${names}' --protected sex --baseline m --learner linear ${more}`, { input });
  const [, suggested] = /Did you mean "(.*)"\?/.exec((await run("Bonus in %")).err);
  expect(suggested).toBe("Bonus (in %)");
  const { status, out } = await run(suggested, `--rule '${suggested} >= 0' --where '${suggested} < 19'`);
  expect([status, out]).toEqual([0, expect.stringContaining('"Bonus\r\n(in  %)"')]);
  const [, listed] = /In a list, write it as '(.*)'/.exec((await run(long)).err);
  expect((await run(listed)).status).toBe(0);
});

describe("--where", () => {
  const WHERE = `--where 'note != "skip"' --where 'bonus >= 2'`;
  const all = PEOPLE.map((row, i) => ({ ...row, note: i % 5 ? "" : "skip", pay: i % 5 ? row.pay : "unknown" }));
  const some = all.filter(({ note, bonus }) => note === "" && bonus >= 2);
  const [whole, selected] = [all, some].map((rows) => csv(rows, [...HEADER, "note"]));
  const counts = { kept: some.length, leftOut: 200 - some.length };

  it.each([
    `adapt - ${ROLES}`,
    "apply clean.fair --chunk-rows 7",
    "drift clean.fair",
    "transport - --columns bonus,pay --protected sex --from f --to m --method gaussian",
    `bootstrap - ${ROLES} --outcome pay --replicates 2`,
    `twins - ${ROLES}`,
    "audit - --protected sex --scores pay --threshold 42000",
    `tune - ${ROLES} --candidate linear --folds 2`,
    "graph --order sex,bonus,pay -",
  ])("%s gives the result of the selected rows, and counts the others", async (line) => {
    const expected = JSON.parse((await fair(`${line} --json`, { input: selected })).out);
    expect(JSON.parse((await fair(`${line} ${WHERE} --json`, { input: whole })).out)).toEqual({
      ...expected,
      where: { data: counts },
    });
    const { out, err } = await fair(`${line} ${WHERE}`, { input: whole });
    expect(out + err).toContain(`kept ${counts.kept} of 200 rows, and left out ${counts.leftOut}.`);
  });

  it("comes from a config file too, and selects test rows that have its columns", async () => {
    write("where.json", JSON.stringify({ where: "note == '' and bonus >= 2" }));
    write("all.csv", whole);
    write("bare.csv", csv(PEOPLE));
    const line = `adapt all.csv ${ROLES} --config where.json --test-out t.csv --test`;
    expect((await json(`${line} all.csv`)).where).toEqual({ data: counts, test: counts });
    expect((await fair(`${line} bare.csv`)).err).toMatch(/not applied to the test rows, which have no column "note"/);
    expect(await rowsOf("t.csv")).toHaveLength(200);
  });

  it("leaves a reject of a typed file its own index", async () => {
    await writeTable(
      "all.parquet",
      all.map((row, i) => (i === 151 ? { ...row, sex: "x" } : row)),
    );
    await output(`apply clean.fair all.parquet --where 'note == ""' --chunk-rows 50 --rejects r.csv --out t.csv`);
    expect(await rowsOf("r.csv")).toMatchObject([
      { fair_row: "151", fair_reason: expect.stringContaining("row index 151,") },
    ]);
  });

  it("says so if no row is left", async () => {
    expect((await fair(`adapt - ${ROLES} --where 'bonus > 99'`, { input: whole })).err).toMatch(
      /None of the 200 rows meets/,
    );
  });
});

describe("text that a spreadsheet would run", () => {
  const input = csv(
    PEOPLE.map((row, i) => ({ ...row, note: ["=1+1", "-$5", "-", "ok"][i % 4] })),
    [...HEADER, "note"],
  );
  const notes = (text) =>
    lines(text)
      .slice(1, 5)
      .map((line) => line.split(",").at(-1));

  it.each([`adapt - ${ROLES}`, "apply clean.fair"])("%s escapes and counts it, unless told not to", async (line) => {
    const { out, err } = await fair(line, { input });
    expect([notes(out), err]).toEqual([
      ["'=1+1", "-$5", "-", "ok"],
      expect.stringContaining("apostrophe before 50 cells"),
    ]);
    expect((await json(`${line} --out t.csv`, { input })).escapedCells).toBe(50);
    expect(notes(await output(`${line} --no-escape-formulas`, { input }))).toEqual(notes(input));
    expect(notes(await output("apply clean.fair --no-escape-formulas", { input: out }))).toEqual(notes(input));
    write("plain.json", '{ "escapeFormulas": false }');
    expect(notes(await output(`${line} --config plain.json`, { input }))).toEqual(notes(input));
    expect(await output(`${line} --config plain.json --escape-formulas`, { input })).toBe(out);
  });

  it("reaches a scorer as it is", async () => {
    const scorer = `"${process.execPath}" -e "fs.writeFileSync(process.argv[1], fs.readFileSync(0))" seen.csv`;
    await fair(`audit - --protected sex --scorer '${scorer}'`, { input: await adapted(input) });
    expect(notes(read("seen.csv"))).toEqual(notes(input));
  });
});
