import { randomBytes } from "node:crypto";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { cellsByName, fixture, inBlocks } from "../../testing/files.js";
import { sheetRows, workbook } from "../../testing/workbook.js";
import { createTableWriter, readTable } from "../index.js";

const BOOK = fixture("peers/odd-book.xlsx");
const cells = async (source, options = {}) => cellsByName((await readTable(source, options)).table);
const under = (cell, options) => workbook(`${sheetRows([["a"]])}<row>${cell}</row>`, options);

it("reads what openpyxl wrote, with the sheet's row numbers", async () => {
  const { table, warnings } = await readTable(inBlocks(BOOK, 100), { sheet: "people" });
  expect(cellsByName(table)).toEqual({
    id: ["007", "008", "009"],
    hired: ["2020-02-29", "1999-12-31", ""],
    seen: ["2024-01-02T03:04:05", "2024-01-03T00:00:00", ""],
    starts: ["08:30:00", "17:00:00", ""],
    pay: ["0.3", "1250.5", "#DIV/0!"],
    active: ["TRUE", "FALSE", ""],
    note: [" a,b ", "", "1,5"],
  });
  expect([table.lines, warnings.map(({ code }) => code)]).toEqual([[4, 5, 6], ["skipped-title"]]);
});

it("names the other sheets", async () => {
  expect((await readTable(BOOK)).warnings[0].message).toMatch(/"Read me".*--sheet.*"People"/);
  await expect(readTable(BOOK, { sheet: "Staff" })).rejects.toThrow(/no sheet "Staff".*"Read me", "People"/);
});

it.each([
  ['<c s="1"><v>59</v></c>', {}, "1900-02-28"],
  ['<c s="1"><v>61</v></c>', {}, "1900-03-01"],
  ['<c s="1"><v>1</v></c>', { properties: 'date1904="1"' }, "1904-01-02"],
  ['<c s="2"><v>501</v></c>', {}, "00501"],
  ["<c><v>16.199999999999999</v></c>", {}, "16.2"],
  ["<c><v>9007199254740993</v></c>", {}, "9007199254740993"],
  ["<c><f>1+1</f><v>2</v></c>", {}, "2"],
  [
    '<c t="s"><v>1</v></c>',
    { strings: "<si><t/></si><si><r><t>R&amp;</t></r><r><t>D_x000A_</t></r><rPh><t>x</t></rPh></si>" },
    "R&D\n",
  ],
])("reads %s", async (cell, options, text) => expect(await cells(under(cell, options))).toEqual({ a: [text] }));

it("reads a table that starts away from the corner, under stated names", async () => {
  const rows = '<row r="3"><c r="C3"><v>1</v></c><c r="E3"><v>2</v></c></row>';
  expect(await cells(workbook(rows), { names: ["a", "b", "c"] })).toEqual({ a: ["1"], b: [""], c: ["2"] });
});

it.each([
  ["a formula without its result", under("<c><f>1+1</f><v/></c>"), "invalid-cell"],
  ["a string that is not there", under('<c t="s"><v>9</v></c>'), "corrupt-file"],
  ["a file cut short", BOOK.slice(0, 3000), "corrupt-file"],
  ["another archive", zipSync({ "a.csv": new Uint8Array(9) }), "unsupported-format"],
  ["an empty sheet", workbook(""), "empty-data"],
  ["too many cells", workbook('<row><c r="XFD1"><v>1</v></c></row>'.repeat(1300)), "too-large"],
])("refuses %s", async (_, bytes, code) => {
  await expect(readTable(bytes)).rejects.toMatchObject({ code });
});

it("refuses a part past the limit before unpacking it", async () => {
  const bytes = Buffer.from(under(`<!--${randomBytes(600_000).toString("hex")}-->`));
  // The noise makes the size below possible. The stated size lies 22 bytes before the name in the central directory.
  bytes.writeUInt32LE(2 ** 29, bytes.lastIndexOf("xl/one.xml") - 22);
  await expect(readTable(bytes)).rejects.toMatchObject({ code: "too-large" });
});

it("does not write CSV under a workbook's name", () => {
  expect(() => createTableWriter({ name: "out.xlsx", write() {} })).toThrow(/not written/);
});
