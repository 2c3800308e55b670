import { randomBytes } from "node:crypto";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { cellsByName, fixture, inBlocks } from "../../testing/files.js";
import { sheetRows, workbook } from "../../testing/workbook.js";
import { createTableWriter, encodeTable, readTable, sheetNames } from "../index.js";

const BOOK = fixture("peers/odd-book.xlsx");
const cells = async (source, options = {}) => cellsByName((await readTable(source, options)).table);
const ASKS = { calculation: 'fullCalcOnLoad="1"' };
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

it("passes over a cover, and names the other sheets", async () => {
  expect([await sheetNames(BOOK), await sheetNames("a,b\n")]).toEqual([["Read me", "People"], []]);
  expect((await readTable(BOOK)).warnings[0].message).toMatch(/^Read the sheet "People".*--sheet.*"Read me"/);
  expect(await cells(BOOK, { sheet: "Read me" })).toEqual({ "Made-up people": [] });
  await expect(readTable(BOOK, { sheet: "Staff" })).rejects.toThrow(/no sheet "Staff".*"Read me", "People"/);
});

it.each([
  ['<c s="1"><v>59</v></c>', {}, "1900-02-28"],
  ['<c s="1"><v>61</v></c>', {}, "1900-03-01"],
  ['<c s="1"><v>1</v></c>', { properties: 'date1904="1"' }, "1904-01-02"],
  ['<c s="1"><v>-1659</v></c>', {}, "1895-06-15"],
  ['<c t="inlineStr"><is><t>&#134071;&#x1F600;&#235;</t></is></c>', {}, "𠮷😀ë"],
  ["<c><f>1-1</f><v>0</v></c>", {}, "0"],
  ["<c><f>1+1</f><v>2</v></c>", ASKS, "2"],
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

it.each([
  ["openpyxl", "<f>1+1</f><v/>", "", ASKS],
  ["XlsxWriter", "<f>1+1</f><v>0</v>", "", ASKS],
  ["openxlsx", "<f>1+1</f>", 't="str"', {}],
])("refuses a formula that %s did not calculate", async (_, content, type, options) => {
  const message = expect.stringMatching(/formula in A2 was saved without being calculated/);
  await expect(readTable(under(`<c r="A2" ${type}>${content}</c>`, options))).rejects.toMatchObject({
    code: "invalid-cell",
    message,
  });
});

it("reads results that are empty or zero among others, and needs none for a row of totals", async () => {
  const row = (who, type, result) => `<row><c t="str"><v>${who}</v></c><c ${type}><f>x</f>${result}</c></row>`;
  const rows = [
    row("Al", 't="str"', "<v></v>"),
    row("Bo", "", "<v>0</v>"),
    row("Cy", "", "<v>2</v>"),
    row("Total", "", ""),
  ];
  expect((await cells(workbook(sheetRows([["who", "pay"]]) + rows.join(""), ASKS))).pay).toEqual(["", "0", "2"]);
});

it("fills merged cells, but for a title", async () => {
  const rows = [["Pay"], ["sex", "a", "b"], ["f", 1, 2], ["", 3, ""], ["m", 5, 6], ["", 7, 8], ["", 9, 10]];
  const book = workbook(sheetRows(rows), { merged: ["A1:C1", "A3:A4", "B4:C4", "A5:A6"] });
  expect(await cells(book)).toEqual({
    sex: ["f", "f", "m", "m", ""],
    a: ["1", "3", "5", "7", "9"],
    b: ["2", "3", "6", "8", "10"],
  });
});

it("keeps an apostrophe, and text that looks like a formula stays text in CSV", async () => {
  const { table } = await readTable(
    workbook(
      sheetRows([
        ["n", "note"],
        [1, "=1+1"],
        [2, "'=2"],
      ]),
    ),
  );
  expect(Buffer.from((await encodeTable(table)).bytes).toString()).toBe("n,note\n1,'=1+1\n2,''=2\n");
});

it("reads a table that starts away from the corner, under stated names", async () => {
  const rows = '<row r="3"><c r="C3"><v>1</v></c><c r="E3"><v>2</v></c></row>';
  expect(await cells(workbook(rows), { names: ["a", "b", "c"] })).toEqual({ a: ["1"], b: [""], c: ["2"] });
});

it.each([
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
