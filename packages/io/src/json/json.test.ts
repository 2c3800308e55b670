import { describe, expect, it } from "vitest";
import { cellsByName, inBlocks, writeChunks } from "../../testing/files.js";
import { readChunks, readTable } from "../index.js";

const ROWS = [
  '{"id":9007199254740993,"2020":"007","__proto__":null,"deep":{"n":[-18446744073709551617,"]},\\""]}}',
  '{"id":2,"2020":"9007199254740993","deep":0.12345678901234567890123}',
];
const LINES = `${ROWS.join("\n")}\n`;
const convert = async (source, format, options = {}) =>
  String(await writeChunks(readChunks(source, options), { format }));

describe("JSON", () => {
  it.each([
    ["lines", LINES],
    ["lines with CRLF and blanks", `\ufeff${ROWS.join("\r\n\r\n")}`],
    ["an array", `[${ROWS.join()}]`],
    ["an indented array", `[\n  ${ROWS.join(",\n  ")}\n]\n`],
    ["a series of indented objects", ROWS.map((row) => `{\n${row.slice(1)}`).join("\n")],
  ])("keeps long numbers, key order, nulls and absent keys of %s", async (_, file) => {
    expect(await convert(inBlocks(file, 3), "ndjson", { chunkRows: 1 })).toBe(LINES);
    expect(await convert(file, "json", { format: "json" })).toBe(`[\n${ROWS.join(",\n")}\n]\n`);
  });

  it("reads the NaN and Infinity that Python writes", async () => {
    const { table } = await readTable('{"a":NaN,"b":-Infinity,"c":": NaN"}');
    expect(cellsByName(table)).toEqual({ a: [Number.NaN], b: [-Infinity], c: [": NaN"] });
  });

  it("hands over bad lines", async () => {
    const file = '{"a":1}\n{"a":\n[1]\n{"a":4}\n';
    await expect(readTable(file)).rejects.toThrow(/^Line 2 /);
    const { table, rejected } = await readTable(file, { badRows: "reject" });
    expect(table.lines).toEqual([1, 4]);
    expect(rejected).toMatchObject([
      { line: 2, text: '{"a":' },
      { line: 3, text: "[1]" },
    ]);
  });

  it.each([
    ['[{"a":1},{"a"', "malformed-json"],
    ['[{"a":1}] x', "malformed-json"],
    ['{"a":[1,2],"b":[3,4]}', "malformed-json"],
    ["", "empty-data"],
    [`{"a":${"[".repeat(1e5)}`, "too-deep"],
  ])("refuses case %#", async (file, code) => {
    await expect(readTable(file, { format: "json" })).rejects.toMatchObject({ code });
  });

  it("writes CSV numbers as numbers, and codes as text", async () => {
    expect(await convert("n,zip,ok,word\n1e+05,00123,TRUE,NA\nNA,10001,,x\n", "ndjson")).toBe(
      '{"n":1e+05,"zip":"00123","ok":true,"word":"NA"}\n{"n":null,"zip":"10001","ok":null,"word":"x"}\n',
    );
  });

  it("puts a key that the first rows lack in a CSV header, and refuses one that comes too late", async () => {
    expect(await convert('{"a":1}\n{"a":2,"b":3}\n', "csv", { chunkRows: 1 })).toBe("a,b\n1,\n2,3\n");
    const late = inBlocks(`${'{"a":1}\n'.repeat(2000)}{"b":1}\n`, 100);
    await expect(convert(late, "csv", { chunkRows: 10 })).rejects.toMatchObject({ code: "late-column" });
  });
});
