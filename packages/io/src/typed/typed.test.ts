import { createHash } from "node:crypto";
import { inferSchema, toTable } from "@fair/core";
import { replaceCells } from "@fair/core/internal";
import { tableFromIPC } from "apache-arrow";
import { describe, expect, it } from "vitest";
import { cellsByName, fixture, gather, inBlocks, writeChunks } from "../../testing/files.js";
import { encodeTable, FORMATS, readChunks, readTable, toArrow } from "../index.js";

// The values that fixtures/pyarrow_files.py gives to pyarrow.
const COMMON = {
  id: [9007199254740993n, -(2n ** 63n), null],
  zip: ["00123", "", null],
  score: [0.1, Infinity, null],
  count: [1, -2, null],
  flag: [true, false, null],
  day: ["2024-02-29", "0001-01-01", null],
  price: ["12.30", "-0.05", null],
  seen: ["2023-11-14T22:13:20.123456Z", "1969-12-31T23:59:59.999999Z", null],
  tags: [["a", null], [], null],
};
const read = async (source) => (await readTable(source)).table;
const typesOf = async (table) => (await toArrow(table)).table.schema.fields.map(({ type }) => String(type));

describe("files written by pyarrow", () => {
  it.each([
    "common.arrows",
    "common-lz4.arrow",
    "common-zstd.arrow",
    "common-gzip.parquet",
    "common-zstd.parquet",
    "common-spark.parquet",
  ])("reads %s", async (name) => expect(cellsByName(await read(inBlocks(fixture(name), 50)))).toEqual(COMMON));

  it.each(["all.arrow", "all.parquet"])("keeps every digit and the level order of %s", async (name) => {
    const table = await read(new File([fixture(name)], name));
    expect(cellsByName(structuredClone(table))).toMatchObject({
      ...COMMON,
      nanos: ["2023-11-14T22:13:20.123456789Z", "1969-12-31T23:59:59.999999999Z", null],
      never: [2n ** 63n - 1n, "9999-12-31T23:59:59.999999", null],
      clock: ["00:00:00.000000001", "23:59:59.999999999", null],
      wide: ["1234567890123456789012345678.0123456789", "-0.0000000001", null],
      u64: [2n ** 64n - 1n, 0n, null],
      large: ["\ufeffmark", "😀", null],
      lookup: [
        [
          { key: 2, value: "b" },
          { key: 1, value: null },
        ],
        [],
        null,
      ],
    });
    expect(inferSchema(table, "grade")).toEqual({
      name: "grade",
      kind: "ordinal",
      levels: ["low", "middle", "high", "top"],
    });
  });

  it.each(["long.arrow", "long.parquet"])("reads the many pages of %s", async (name) => {
    const third = Array.from({ length: 20_000 }, (_, n) => (n % 3 ? null : `v${n % 7}`));
    expect(cellsByName(await read(fixture(name))).third).toEqual(third);
  });

  // After a change to the writers, run `pyarrow_files.py check`, which records the new bytes if pyarrow accepts them.
  it.each(Object.entries(JSON.parse(Buffer.from(fixture("checked.json")).toString())))(
    "writes the bytes that pyarrow read back unchanged: %s",
    async (pair, digest) => {
      const [name, format] = pair.split(" ");
      const { bytes, warnings } = await encodeTable(structuredClone(await read(fixture(name))), { format });
      expect(warnings).toEqual([]);
      expect(createHash("sha256").update(bytes).digest("hex")).toBe(digest);
    },
  );

  it.each(["all.arrow", "all.parquet", "common.arrows"])("refuses %s cut short", async (name) => {
    for (const length of [9, 700, 2000]) {
      await expect(read(fixture(name).slice(0, length))).rejects.toMatchObject({ code: "corrupt-file" });
    }
  });

  it("warns of a stream without its end marker, and reads streams that are joined", async () => {
    const stream = fixture("common.arrows");
    expect((await readTable(stream.slice(0, -8))).warnings).toMatchObject([{ code: "unfinished-stream" }]);
    expect((await read(Buffer.concat([stream, stream]))).rowCount).toBe(6);
  });

  it("refuses a type that it cannot carry", async () => {
    await expect(toArrow(await read(fixture("interval.arrow")))).rejects.toMatchObject({ code: "unsupported-type" });
  });

  it("takes a sliced Arrow table directly, and gives it back", async () => {
    const arrow = tableFromIPC(fixture("all.arrow"));
    const expected = Object.entries(cellsByName(await read(fixture("all.arrow")))).map(([name, cells]) => [
      name,
      cells.slice(1),
    ]);
    const { table } = await toArrow(arrow.slice(1));
    expect(cellsByName(toTable(table))).toEqual(Object.fromEntries(expected));
    expect(await typesOf(table)).toEqual(arrow.schema.fields.map(({ type }) => String(type)));
  });
});

describe.each(["arrow", "arrows", "parquet"])("writing %s", (format) => {
  const roundTrip = async (data, options = {}) => {
    const { bytes, warnings } = await encodeTable(data, { format, ...options });
    return { table: await read(bytes), changed: warnings.map(({ column }) => column) };
  };

  it("widens a type that new values do not fit, and says so", async () => {
    const fresh = {
      count: [1.5, -2, null],
      price: ["12.345", "1", null],
      grade: ["new", "low", null],
      city: ["Rome", "Oslo", null],
      i8: [300, 0, null],
      required: [1, null, 3],
    };
    const { table, changed } = await roundTrip(
      replaceCells(await read(fixture("all.arrow")), new Map(Object.entries(fresh))),
    );
    expect(cellsByName(table)).toMatchObject({ ...fresh, price: [12.345, 1, null], i8: [300n, 0n, null] });
    expect(changed).toEqual(["count", "price", "grade", "i8"]);
  });

  it("makes numbers of plain numbers in CSV, and of nothing else", async () => {
    const { table } = await roundTrip(
      await read(
        "id,zip,x,ok,phone,code,huge,long\n9007199254740993,00123,39.0,TRUE,+1555,12E3,99999999999999999999,0.1234567890123456789012\nNA,1,1e+05,,1,1,1,1\n",
      ),
    );
    expect(await typesOf(table)).toEqual(["Int64", "Utf8", "Float64", "Bool", "Utf8", "Utf8", "Utf8", "Utf8"]);
    expect(cellsByName(table)).toMatchObject({ id: [9007199254740993n, null], zip: ["00123", "1"], x: [39, 1e5] });
  });

  it("infers types from JavaScript values", async () => {
    const data = { s: ["1", "2"], nested: [{ a: [0.5] }, { b: "x" }], at: [new Date(1), null], mixed: [1, "a"] };
    const { table, changed } = await roundTrip(data);
    expect(cellsByName(table)).toEqual({
      s: ["1", "2"],
      nested: [
        { a: [0.5], b: null },
        { a: null, b: "x" },
      ],
      at: ["1970-01-01T00:00:00.001Z", null],
      mixed: ["1", "a"],
    });
    expect(changed).toEqual(["mixed"]);
  });

  it("keeps the columns of a table without rows", async () => {
    const all = await read(fixture("all.arrow"));
    const { table } = await roundTrip({
      columns: all.columns.map((column) => ({ ...column, cells: [] })),
      rowCount: 0,
    });
    expect(await typesOf(table)).toEqual(await typesOf(all));
  });

  it("refuses a late value that a stream's type cannot hold, and names the option", async () => {
    const file = `n\n${"1\n".repeat(17_000)}1.5\n`;
    await expect(writeChunks(readChunks(file), { format })).rejects.toThrow(/"1.5" at line 17002.*types \(--type\)/);
    const table = await read(await writeChunks(readChunks(file), { format, types: { n: "float64" } }));
    expect(table.columns[0].cells[17_000]).toBe(1.5);
  });

  it("adds to a dictionary from batch to batch", async () => {
    const { storage } = (await read(fixture("all.arrow"))).columns.find(({ name }) => name === "city");
    const cells = Array.from({ length: 17_000 }, (_, row) => `city ${row >> 8}`);
    const { table } = await roundTrip({ columns: [{ name: "city", cells, storage }], rowCount: cells.length });
    expect(table.columns[0].cells).toEqual(cells);
  });
});

it.each(FORMATS)("writes the same %s for any chunk size", async (format) => {
  // More rows than the format's first batch.
  const length = /arrow|parquet/.test(format) ? 17_000 : 2500;
  const file = `id,x,note\n${Array.from({ length }, (_, n) => `${n},${n / 8},"a\n${n % 5}"`).join("\n")}`;
  const whole = Buffer.from((await encodeTable(await read(file), { format })).bytes);
  for (const chunkRows of [37, 1000]) {
    expect((await writeChunks(readChunks(inBlocks(file, 999), { chunkRows }), { format })).equals(whole)).toBe(true);
  }
});

it.each(FORMATS)("ends chunks of %s by their size, and writes the same bytes for any", async (format) => {
  const data = { note: Array.from({ length: 90 }, (_, row) => String.fromCharCode(97 + (row % 26)).repeat(100_000)) };
  const { bytes } = await encodeTable(data, { format });
  const chunks = await gather(readChunks(bytes, { format }));
  expect(chunks.map(({ table }) => table.rowCount)).toEqual([80, 10]);
  expect((await writeChunks(readChunks(bytes, { format, chunkRows: 7 }), { format })).equals(bytes)).toBe(true);
});
