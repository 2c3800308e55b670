import { inferSchema, toNumbers } from "@fair/core";
import { withPlainNumbers } from "@fair/core/internal";
import { describe, expect, it } from "vitest";
import { allValued, cellsByName, gather, inBlocks } from "../../testing/files.js";
import { encodeTable, readChunks, readTable } from "../index.js";

const cells = async (source, options = {}) => cellsByName(allValued((await readTable(source, options)).table));
const codes = async (source, options = {}) => (await readTable(source, options)).warnings.map(({ code }) => code);

describe("the header", () => {
  it.each(["Pay;;;;\nid;sex;age;2024;2025\n0;m;34;5;6\n1;f;37;7;8\n", "Pay\nname,2024,2025\nAl,5,6\nBo,7,8\n"])(
    "is found under a title though it holds years: %j",
    async (file) => expect((await cells(file))[2025]).toEqual(["6", "8"]),
  );

  it("is doubted when it names few columns", async () => {
    expect(await codes("Pay,,\nname,10,20\nAl,5,6\nBo,7,8\n")).toEqual(["doubtful-header"]);
  });

  it.each([
    "39, clerk, 7\n50, clerk, 8\n",
    "1,2.5\n3,4\n",
    "A11 6 7\nA12 48 9\nA11 12 3\n",
    "|note\n39,a,7\n50,a,8\n51,b,9\n",
  ])("is missed in %j", async (file) => {
    await expect(readTable(file)).rejects.toMatchObject({ code: "no-header", message: /--names/ });
  });

  it.each(["0,1,2\n5,6,7\n", ",0,1\n0,6,7\n", "2023,2024\n5,6\n", "a,b\nx,y\n", "id,1,2\n5,6,7\n"])(
    "is accepted in %j",
    async (file) => {
      expect((await readTable(file)).table.rowCount).toBe(1);
    },
  );

  it.each([
    ["1,x\n2,y\n", []],
    ["|note\n1,x\n2,y\n", ["skipped-title"]],
    ["A,b\n1,x\n2,y\n", []],
    ["old,name\n1,x\n2,y\n", ["replaced-header"]],
  ])("can be stated for %j", async (file, warnings) => {
    expect(await cells(file, { names: ["a", "b"] })).toEqual({ a: ["1", "2"], b: ["x", "y"] });
    expect(await codes(file, { names: ["a", "b"] })).toEqual(warnings);
  });

  it("has to be stated in full, and without repeats", async () => {
    await expect(readTable("1,2,3\n", { names: ["a", "b"] })).rejects.toThrow(/3 cells, but names \(--names\) has 2/);
    await expect(readTable("1,2\n", { names: ["a", "a"] })).rejects.toMatchObject({ code: "invalid-option" });
  });

  it("may repeat a name, and is written as it was", async () => {
    const file = "a,a,a (2),a\n1,2,3,4\n";
    expect(await cells(file)).toEqual({ a: ["1"], "a (3)": ["2"], "a (2)": ["3"], "a (4)": ["4"] });
    expect(Buffer.from((await encodeTable((await readTable(file)).table)).bytes).toString()).toBe(file);
  });
});

describe("quotes", () => {
  const DITTO = 'id\tnote\n1\t"\n2\tok\n3\t"\n4\tx\n';

  it.each([DITTO, 'id,size,n\n1,"big,5\n2,12",6\n', 'who,note\nAl,"\nBo,"\n'])(
    "do not swallow the rows of %j",
    async (file) => {
      await expect(readTable(file)).rejects.toThrow(/^Line 2 .*looks like a row.*--quotes/);
    },
  );

  it("are text, or make one cell, as stated", async () => {
    expect((await cells(DITTO, { quotes: "none" })).note).toEqual(['"', "ok", '"', "x"]);
    expect((await cells(DITTO, { quotes: "doubled" })).note).toEqual(["\n2\tok\n3\t", "x"]);
  });

  it("still hold an address of two lines", async () => {
    expect((await cells('id,home\n1,"12 High St\nLeeds, UK"\n')).home).toEqual(["12 High St\nLeeds, UK"]);
  });

  it.each([1, 1000])("are escaped by backslashes on request, in blocks of %i bytes", async (size) => {
    const file = 'id,s\n1,"say \\"hi\\", ok"\n2,"a,\\\\"\n3,c:\\x\n4,""\n5,"a\\"\nb"\n';
    await expect(readTable(file)).rejects.toThrow(/--quotes\) to "backslash"/);
    expect((await cells(inBlocks(file, size), { quotes: "backslash" })).s).toEqual([
      'say "hi", ok',
      "a,\\",
      "c:\\x",
      "",
      'a"\nb',
    ]);
  });
});

it("names a stray carriage return", async () => {
  await expect(readTable("a,b\n1,x\n2,y\r3,z\n")).rejects.toThrow(/^Line 3 .*carriage return/);
});

it("reads cells between spaces, or names the option", async () => {
  expect(await cells("id sex pay\n1 f 5\n2 m 6\n")).toEqual({ id: ["1", "2"], sex: ["f", "m"], pay: ["5", "6"] });
  expect(await cells("full name\nAl Lee\nBo Li\n")).toEqual({ "full name": ["Al Lee", "Bo Li"] });
  expect(await codes("id:sex:pay\n1:f:5\n")).toEqual(["one-column"]);
});

it.each([
  ["a,b\n1,2\n,\n\n3,4\n,\n", /2 rows .* lines 3, 6\./],
  ["a\n1\n\n3\n", /1 row .* line 3\./],
])("tells of the wholly missing rows in %j", async (file, message) => {
  const chunks = await gather(readChunks(inBlocks(file, 1), { chunkRows: 1 }));
  expect(chunks.flatMap(({ warnings }) => warnings)).toEqual([
    { code: "empty-rows", message: expect.stringMatching(message) },
  ]);
});

it("reads decimal commas around an error cell, and leaves verbatim columns alone", async () => {
  const file = "id;pay\n1.001;1,5\n1.010;#NV\n";
  expect(await cells(file, { verbatim: (name) => name === "id" })).toEqual({
    id: ["1.001", "1.010"],
    pay: ["1.5", "#NV"],
  });
});

it.each([
  ["id;n\n1.100;1,5\n1.200;2\n", '{"id":"1.100","n":1.5}'],
  ["id,n\n1.10,1.5\n1.1,2\n", '{"id":"1.10","n":1.5}'],
  ["id,n\n7,1.5\n8,2\n", '{"id":7,"n":1.5}'],
])("keeps dotted codes as text in a format with types: %j", async (file, first) => {
  const table = withPlainNumbers((await readTable(file)).table, ["n"]);
  const { bytes } = await encodeTable(table, { format: "ndjson" });
  expect(Buffer.from(bytes).toString().split("\n")[0]).toBe(first);
});

it("leaves every cell as it is written until a role needs its value", async () => {
  const { table } = await readTable("id;code;pay;fee\n1,10;10.001;1.250,5;44.494 €\n1,1;10.011;-2,5E-03;950 €\n");
  const written = { id: ["1,10", "1,1"], code: ["10.001", "10.011"], fee: ["44.494 €", "950 €"] };
  expect(cellsByName(table)).toEqual({ ...written, pay: ["1.250,5", "-2,5E-03"] });
  expect(cellsByName(withPlainNumbers(table, ["pay", "fee"]))).toEqual({ ...written, pay: ["1250.5", "-2.5E-03"] });
  const numbers = (name) => [...toNumbers(table, inferSchema(table, name))];
  expect([numbers("pay"), numbers("fee")]).toEqual([
    [1250.5, -0.0025],
    [44_494, 950],
  ]);
});

it("reads a number once, though two roles need it", async () => {
  const { table } = await readTable("a;b\n1,234;1\n", { decimal: "," });
  expect(cellsByName(allValued(allValued(table))).a).toEqual(["1.234"]);
});
