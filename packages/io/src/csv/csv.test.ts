import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allValued, cellsByName, gather, inBlocks, writeChunks } from "../../testing/files.js";
import { encodeTable, readChunks, readTable } from "../index.js";

const CLEAN = 'id,name,pay,ok\n007,"Lee, Jo",1250.5,TRUE\n008,Zoë,NA,FALSE\n009,Al,-0.25,TRUE\n';
const SEMICOLONS = "id;name;pay;ok\n007;Lee, Jo;1250,5;TRUE\n008;Zoë;NA;FALSE\n009;Al;-0,25;TRUE\n";
const text = async (data, options = {}) => Buffer.from((await encodeTable(data, options)).bytes).toString();
const cells = async (source, options = {}) => cellsByName(allValued((await readTable(source, options)).table));
const codes = async (source) => (await readTable(source)).warnings.map(({ code }) => code);

describe("a file as people save it comes out as the clean file", () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      "byte-order mark": `\ufeff${CLEAN}`,
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      CR: CLEAN.replaceAll("\n", "\r"),
      "mixed line ends": CLEAN.replace("\n", "\r\n"),
      "no last line end": CLEAN.trimEnd(),
      "semicolons and decimal commas": SEMICOLONS,
      "points that group thousands": SEMICOLONS.replace("1250", "1.250"),
      "a sep line": `sep=;\r\n${SEMICOLONS}`,
      tabs: SEMICOLONS.replaceAll(";", "\t"),
      "spaces after commas": CLEAN.replace(/,(?! )/g, ", "),
      "aligned columns": CLEAN.replace(/,(?! )/g, "  ,  "),
      "quoted numbers": CLEAN.replace(/-?\d[\d.]*/g, '"$&"'),
      "quoted decimal commas": CLEAN.replace(/(-?\d+)\.(\d+)/g, '"$1,$2"'),
      "a title": `Pay report\n\n${CLEAN}`,
      "a title with commas": `Pay report, by Jo, 2024\n${CLEAN}`,
      "a title with commas over semicolons": `Pay report, 2024\n${SEMICOLONS}`,
      "padded titles": `Pay report,,,\nExported,2024-01-02,,\n,,,\n${CLEAN}`,
      "blank rows": `\n${CLEAN.replaceAll("E\n", "E\n\n,,,\n  \n")}`,
      "empty columns on the right": CLEAN.replaceAll("\n", ",,\n"),
      "a delimiter after each row": CLEAN.replaceAll("E\n", "E,\n"),
      "spaces around headers": CLEAN.replace("name", " name "),
    }),
  )("%s", async (_, file) => {
    expect(await text(allValued((await readTable(file)).table))).toBe(CLEAN);
    expect(String(await writeChunks(readChunks(inBlocks(file, 1), { chunkRows: 1 }), {}, allValued))).toBe(CLEAN);
  });
});

describe("headers", () => {
  it("warns of a skipped title, and counts lines from the top of the file", async () => {
    const { table, warnings } = await readTable('Report\n\na,b\n1,"x\ny"\n\n2,z\n');
    expect(table.lines).toEqual([4, 7]);
    expect(warnings).toMatchObject([{ code: "skipped-title", message: expect.stringContaining('"Report"') }]);
  });

  it("takes the header from the stated line", async () => {
    expect(await cells('x,"y\na,b\n1,2\n', { headerLine: 2 })).toEqual({ a: ["1"], b: ["2"] });
  });

  it.each([
    ",a,b\n1,x,5\n2,y,6\n",
    '"a","b"\n"1","x",5\n"2","y",6\n',
    "a\tb\n1\tx\t5\n2\ty\t6\n",
    '"a" "b"\n"1" "x" 5\n"2" "y" 6\n',
  ])("keeps an unnamed index: %j", async (file) =>
    expect(await text((await readTable(file)).table)).toBe(",a,b\n1,x,5\n2,y,6\n"),
  );

  it.each(["a,b\nx,5,7\ny,6,8\n", "a,b,c\nx,5,7,1\ny,6,8,2\n"])(
    "does not shift columns under a short header: %j",
    async (file) => {
      await expect(readTable(file)).rejects.toMatchObject({ code: "malformed-row" });
    },
  );

  it("keeps headers that differ in case or spaces apart", async () => {
    expect(Object.keys(await cells("age,Age,age ,__proto__\n1,2,3,4\n"))).toEqual(["age", "Age", "age ", "__proto__"]);
    expect(await codes("age,Age\n1,2\n")).toEqual(["similar-headers"]);
  });

  it("reads one column, or no rows, and refuses an empty file", async () => {
    expect(await cells('note\na;b\nc\n""\nd\n')).toEqual({ note: ["a;b", "c", "", "d"] });
    expect(await cells("a;b\n")).toEqual({ a: [], b: [] });
    await expect(readTable("\n")).rejects.toMatchObject({ code: "empty-data" });
  });
});

describe("a row of totals", () => {
  const PEOPLE = "who,sex,pay\nAl,m,1\nBo,f,2\n";

  it.each([
    "Total,,3",
    "Grand Total:,,$3.00",
    ",TOTAL,3\n,,\n",
    "Summe,,3",
    "Total,,3\nAverage,,1.5",
    "Total,3",
    "Total pay,,3",
  ])("is left out, with a note: %j", async (totals) => {
    const chunks = await gather(readChunks(inBlocks(PEOPLE + totals, 1), { chunkRows: 1 }));
    expect(chunks.flatMap(({ table }) => cellsByName(table).who)).toEqual(["Al", "Bo"]);
    expect(chunks.flatMap(({ warnings }) => warnings)).toContainEqual({
      code: "total-row",
      message: expect.stringMatching(/^Left out .* lines? 4/),
    });
  });

  it.each(["Sum,f,3", "Max,m,", "Total,f,3", "Mean,1,3"])("is not a person: %j", async (row) => {
    expect([(await cells(PEOPLE + row)).who.length, await codes(PEOPLE + row)]).toEqual([3, []]);
  });

  it.each(["Total,1\nShell,2\nTotal,3\n", "Shell,2\nTotal,1\nTotal,3\n"])(
    "is not a label that recurs: %j",
    async (rows) => {
      const file = `employer,pay\n${rows}`;
      expect([(await cells(file)).pay.length, await codes(file)]).toEqual([3, ["total-row"]]);
    },
  );
});

describe("ambiguous files", () => {
  it.each([
    ["a;b\nx;1,234\n", "1234", "1.234"],
    ["a;b\nx;1.234\n", "1.234", "1234"],
    ["a;b\n0,5;1.234\n", "1.234", "1234"],
  ])("names the option that settles %j", async (file, withPoint, withComma) => {
    await expect(cells(file)).rejects.toThrow(/"b" holds "1.234" at line 2.*decimal \(--decimal\)/);
    expect((await cells(file, { decimal: "." })).b).toEqual([withPoint]);
    expect((await cells(file, { decimal: "," })).b).toEqual([withComma]);
  });

  it.each([
    'a,b\n1,"1,2"\n2,"3,4"\n',
    "a,b\n1,192.168.100.200\n",
    "a,b\n1,123 456 789\n",
    'a,b\n0.5,"3,1"\n',
    'a,b\n1,"1,234"\n',
  ])("leaves what may not be a number: %j", async (file) =>
    expect(await text(allValued((await readTable(file)).table))).toBe(file),
  );

  it("leaves a comma in a column of text", async () => {
    expect(await cells("a;b\n1,5;1,5\n2;soon\n")).toEqual({ a: ["1.5", "2"], b: ["1,5", "soon"] });
  });

  it("cleans a decimal comma that first comes after many rows", async () => {
    const file = `a;b\n${"x;1\n".repeat(3000)}x;2,5\n`;
    expect(String(await writeChunks(readChunks(inBlocks(file, 99), { chunkRows: 7 }), {}, allValued))).toMatch(
      /x,1\nx,2.5\n$/,
    );
  });

  it("asks for the delimiter when two fit", async () => {
    await expect(readTable("a;b,c\nx;y,z\n")).rejects.toThrow(/delimiter \(--delimiter\)/);
    expect(await cells("a;b,c\nx;y,z\n", { delimiter: ";" })).toEqual({ a: ["x"], "b,c": ["y,z"] });
  });

  it("asks for the encoding, and uses it", async () => {
    await expect(readTable(Buffer.from("a\nZoë\n", "latin1"))).rejects.toThrow(/encoding \(--encoding\)/);
    expect(await cells(Buffer.from("a\nZoë\n", "latin1"), { encoding: "windows-1252" })).toEqual({ a: ["Zoë"] });
    expect(await cells(Buffer.from("\ufeffa\nZoë\n", "utf16le"), { encoding: "utf-16le" })).toEqual({ a: ["Zoë"] });
    await expect(readTable(Buffer.from("a"), { encoding: "klingon" })).rejects.toMatchObject({
      code: "invalid-option",
    });
  });
});

describe("malformed rows", () => {
  const FILE = 'a,b\n1,x\n2\n3,"y"z\n4,"ok"\n5,x,extra\na,b\n6,"open\n7,x\r\n';

  it("stop the reading with their line", async () => {
    await expect(readTable(FILE)).rejects.toThrow(/^Line 3 .*1 cell, but the header on line 1 has 2/);
  });

  it.each([1, 5, 1000])("are handed over, and cost no other row, in blocks of %i bytes", async (size) => {
    const chunks = await gather(readChunks(inBlocks(FILE, size), { badRows: "reject", chunkRows: 2 }));
    expect(chunks.flatMap(({ table }) => cellsByName(table).a)).toEqual(["1", "4", "7"]);
    const rejected = chunks.flatMap((chunk) => chunk.rejected.map(({ line, text }) => `${line}:${text}`));
    expect(rejected).toEqual(["3:2", '4:3,"y"z', "6:5,x,extra", "7:a,b", '8:6,"open']);
  });

  it("are found alike however the bytes arrive", async () => {
    const junk = fc.string({ unit: fc.constantFrom("x", "1", ",", ",", '"', " ", "\n", "\n", "\r\n"), maxLength: 60 });
    const read = (source) => readTable(source, { badRows: "reject", headerLine: 1, delimiter: ",", decimal: "." });
    const property = fc.asyncProperty(junk, fc.integer({ min: 1, max: 9 }), async (body, size) => {
      expect(await read(inBlocks(`a,b\n${body}`, size))).toEqual(await read(`a,b\n${body}`));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("cost one line when a quote stays open for longer than any row", async () => {
    const file = `a,b\n1,"open\n${`2,${"x".repeat(1000)}\n`.repeat(9000)}`;
    const { table, rejected } = await readTable(file, { badRows: "reject" });
    expect([table.rowCount, rejected.map(({ line }) => line)]).toEqual([9000, [2]]);
  });

  it("are refused past the limits", async () => {
    await expect(readTable(`a,b\n1,"${"x".repeat(8_000_001)}`)).rejects.toMatchObject({ code: "row-too-long" });
    const wide = Array.from({ length: 20_001 }, (_, column) => `c${column}`).join();
    await expect(readTable(wide)).rejects.toMatchObject({ code: "too-many-columns" });
  });
});

describe("writing", () => {
  it("gives back any text", async () => {
    const cell = fc.string({
      unit: fc.constantFrom("x", "é", ",", ";", "\t", '"', " ", "\n", "\r", "\ufeff"),
      maxLength: 5,
    });
    const rows = fc.array(fc.tuple(cell, cell), { maxLength: 6 });
    const property = fc.asyncProperty(rows, fc.constantFrom("csv", "tsv"), async (pairs, format) => {
      const data = { id: pairs.map((_, row) => String(row)), a: pairs.map(([a]) => a), b: pairs.map(([, b]) => b) };
      expect(await cells((await encodeTable(data, { format })).bytes, { format })).toEqual(data);
    });
    await fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it("keeps a row of missing values", async () => {
    expect(await cells(await text({ a: [1, null], b: [2, null] }))).toEqual({ a: ["1", ""], b: ["2", ""] });
  });
});

describe("cells that look like formulas", () => {
  const RUN = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-1-cmd|x!A0", "- to do", "＝1", "-5 to A1", "'=1"];
  const SAFE = ["-1.5", "-1e-3", "+15550100", "-$20.00", "-1 234 €", "+5%", "-", "--", "-Inf", "a=b", "'tis", "'-"];
  const RANGES = ["-5-0", "-10--5", "-10 to -5", "-5% - <0%", "-1 or less", "-$5 – $5"];

  it("get an apostrophe, in the header too, and are counted", async () => {
    const { bytes, warnings } = await encodeTable({ "=h": RUN });
    expect(Buffer.from(bytes).toString()).toBe(["=h", ...RUN].map((cell) => `'${cell}\n`).join(""));
    expect(warnings).toMatchObject([{ code: "escaped-formulas", column: "=h", count: RUN.length + 1 }]);
    expect(await text({ a: ["=1+1"] }, { format: "tsv" })).toBe("a\n'=1+1\n");
  });

  it("do not include numbers, amounts, dashes and ranges", async () => {
    const a = [...SAFE, ...RANGES, -2];
    expect(await text({ a })).toBe(`a\n${a.join("\n")}\n`);
  });

  it("stay as they are on request, and in other formats", async () => {
    expect(await text({ a: ["=1+1"] }, { escapeFormulas: false })).toBe("a\n=1+1\n");
    expect(await text({ a: ["=1+1"] }, { format: "ndjson" })).toBe('{"a":"=1+1"}\n');
  });

  it("come back as they were, however many apostrophes they had", async () => {
    const cell = fc.string({ unit: fc.constantFrom("'", "=", "-", "@", "1", "x", " ", ","), maxLength: 5 });
    const property = fc.asyncProperty(fc.array(cell, { maxLength: 6 }), async (some) => {
      const data = { id: some.map((_, row) => String(row)), "=a": some };
      expect(cellsByName((await readTable((await encodeTable(data)).bytes)).table)).toEqual(data);
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });
});
