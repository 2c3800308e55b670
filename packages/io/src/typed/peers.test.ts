// The files are those of fixtures/peer_files.py.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { takeRows } from "@fair/core";
import { replaceCells } from "@fair/core/internal";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { afterAll, describe, expect, it } from "vitest";
import { cellsByName, fixture, gather } from "../../testing/files.js";
import { decodeLz4Frames } from "../arrow/lz4-frame.js";
import { encodeTable, formatOf, toArrow } from "../index.js";
import { readChunks, readTable } from "../node/index.js";

const PEERS = fileURLToPath(new URL("../../fixtures/peers", import.meta.url));
const read = async (name) => (await readTable(join(PEERS, name))).table;
const cells = async (name) => cellsByName(await read(name));
const each = (cell) => Array.from({ length: 12 }, (_, row) => cell(row));
const PEOPLE = {
  id: each((row) => BigInt(101 + row)),
  team: each((row) => (row < 6 ? "a/b" : "c d")),
  grade: each((row) => ["high", "low", "middle"][row % 3]),
  children: each((row) => (row === 3 ? null : row % 4)),
  change: each((row) => (row === 0 ? -0 : 0)),
  pay: each((row) => `${1000 + row}.50`),
  hired: each((row) => `2020-02-${18 + row}`),
  seen: each((row) => `2024-01-02T03:04:${String(row).padStart(2, "0")}.678901`),
  active: each((row) => row % 2 === 0),
};

describe("files of pandas, polars, DuckDB and Spark", () => {
  it.each(readdirSync(PEERS).filter((name) => /^(pandas|polars|duckdb|spark)/.test(name)))("reads %s", async (name) => {
    const found = await cells(name);
    found.children = found.children.map((count) => (count === null ? null : Number(count)));
    // Spark's timestamps are instants, and DuckDB's dictionaries have one zero.
    if (name.startsWith("spark")) found.seen = found.seen.map((time) => time.replace(/Z$/, ""));
    const change = name.startsWith("duckdb") ? each(() => expect.closeTo(0)) : PEOPLE.change;
    expect(found).toEqual({ ...PEOPLE, change });
  });

  // After a change to the writers, run `peer_files.py check`, which records the new bytes if the peers accept them.
  it.each(Object.entries(JSON.parse(Buffer.from(fixture("peers/checked.json")).toString())))(
    "writes the bytes that its writer read as it reads %s",
    async (name, digest) => {
      const { bytes, warnings } = await encodeTable(structuredClone(await read(name)), { format: formatOf(name) });
      expect([createHash("sha256").update(bytes).digest("hex"), warnings]).toEqual([digest, []]);
    },
  );

  it.each(["plain", "dictionary"])("reads INT96 from %s pages", async (kind) => {
    const [first, second] = PEOPLE.seen.map((time) => `${time}Z`);
    expect(await cells(`odd-int96-${kind}.parquet`)).toEqual({ at: [second, null], all: [[first, second], []] });
  });

  it("reads dictionaries of views and of intervals", async () => {
    expect(await cells("odd-polars-labels.arrow")).toEqual({
      name: ["a label of more than twelve bytes", "short", null],
    });
    const [low, high] = [
      { left: 0n, right: 5n },
      { left: 5n, right: 10n },
    ];
    expect(await cells("odd-pandas-cut.feather")).toEqual({ band: [low, high, low] });
  });

  it("keeps the order of levels, or says that the file has none", async () => {
    expect((await read("odd-polars-enum.parquet")).columns[0].declared.levels).toEqual(["low", "middle", "high"]);
    const { warnings } = await readTable(join(PEERS, "odd-no-dictionary.parquet"));
    expect(warnings).toMatchObject([{ code: "lost-order", column: "grade" }]);
  });

  it("keeps a named index with its rows, and does not claim a type that was widened", async () => {
    const some = takeRows(await read("pandas-range-index.parquet"), [5, 2]);
    const { table } = await toArrow(replaceCells(some, new Map([["children", [0.5, null]]])));
    const { index_columns, columns } = JSON.parse(table.schema.metadata.get("pandas"));
    expect([index_columns, [...table.getChild("id")]]).toEqual([["id"], [106n, 103n]]);
    const types = Object.fromEntries(columns.map(({ name, numpy_type }) => [name, numpy_type]));
    expect(types).toMatchObject({ children: "object", active: "boolean" });
  });
});

describe("Parquet", () => {
  it("keeps 0 and -0 apart, also in lists", async () => {
    const x = Array.from({ length: 100 }, (_, row) => (row === 0 ? -0 : row === 1 ? 0.5 : 0));
    const data = { x, lists: x.map((value) => [value]) };
    expect(cellsByName((await readTable((await encodeTable(data, { format: "parquet" })).bytes)).table)).toEqual(data);
  });

  it("reads a map without values as its keys, and writes it", async () => {
    const writer = new ByteWriter();
    const [root, set, entry, key] = [
      { name: "schema", num_children: 1 },
      { name: "set", repetition_type: "OPTIONAL", num_children: 1, converted_type: "LIST" },
      { name: "key_value", repetition_type: "REPEATED", num_children: 1 },
      { name: "key", repetition_type: "REQUIRED", type: "INT32" },
    ];
    // The library writes no such map, but a list has the same pages.
    const file = new ParquetWriter({ writer, schema: [root, set, entry, key] });
    file.write({ columnData: [{ name: "set", data: [[1, 2], []] }] });
    Object.assign(file, { schema: [root, { ...set, converted_type: "MAP" }, entry, key] }).finish();
    const { bytes } = await encodeTable((await readTable(writer.getBytes())).table, { format: "parquet" });
    expect(cellsByName((await readTable(bytes)).table)).toEqual({ set: [[1, 2], []] });
  });
});

describe("LZ4 frames", () => {
  const content = Buffer.concat([Buffer.from("0123456789".repeat(13_108)), createHash("sha512").digest()]);
  const [checked, bare] = [fixture("peers/odd-checked.lz4"), fixture("peers/odd-bare.lz4")];

  it("are read with and without checksums, one after another", async () => {
    const skippable = Buffer.from("5f2a4d1802000000ffff", "hex");
    const decoded = decodeLz4Frames(Buffer.concat([checked, skippable, bare]));
    expect(Buffer.concat([content, content]).equals(decoded)).toBe(true);
    const { n } = await cells("odd-polars-long.arrow");
    expect(n).toEqual(Array.from({ length: 20_000 }, (_, row) => BigInt(row % 10)));
  });

  it("are refused when any byte is changed or any end is cut", () => {
    for (let at = 0; at < checked.length; at += at < 30 || at > checked.length - 20 ? 1 : 23) {
      expect(() => decodeLz4Frames(checked.with(at, checked[at] ^ 1))).toThrow("LZ4");
      expect(() => decodeLz4Frames(checked.subarray(0, Math.max(1, at)))).toThrow("LZ4");
    }
  });
});

describe("folders of parts", () => {
  const home = mkdtempSync(join(tmpdir(), "fair-parts-"));
  afterAll(() => rmSync(home, { recursive: true }));
  async function folderOf(parts) {
    const folder = mkdtempSync(join(home, "table-"));
    for (const [path, data] of Object.entries(parts)) {
      mkdirSync(join(folder, path, ".."), { recursive: true });
      writeFileSync(join(folder, path), data ? (await encodeTable(data, { format: "parquet" })).bytes : "no");
    }
    return folder;
  }

  it("types partitions, and reads parts in the order of their numbers", async () => {
    const folder = await folderOf({
      "n=10/zip=007/part-0": { x: ["d"] },
      "n=9/zip=12/part-10.parquet": { x: ["b", "c"] },
      "n=9/zip=12/part-2.parquet": { x: ["a"] },
      "n=__HIVE_DEFAULT_PARTITION__/zip=12/part-0": { x: ["e"] },
      _SUCCESS: undefined,
    });
    const expected = { x: [..."eabcd"], n: [null, 9, 9, 9, 10], zip: ["12", "12", "12", "12", "007"] };
    expect(cellsByName((await readTable(folder)).table)).toEqual(expected);
    expect((await gather(readChunks(folder, { chunkRows: 2 }))).map(({ table }) => table.rowCount)).toEqual([2, 2, 1]);
  });

  it.each([
    [{ _SUCCESS: undefined }, "holds no Parquet files"],
    [{ a: { x: [1] }, b: { y: [1] } }, 'only some of its parts have the columns "y", "x"'],
    [{ a: { x: [1] }, "k=1/b": { x: [1] } }, "is not partitioned as"],
    [{ "old/a": { x: [1] } }, '"old" is not a partition'],
    [{ a: { x: [1] }, "_delta_log/0.json": undefined }, "Delta table"],
    [{ a: { x: [1] }, "_temporary/b": { x: [1] } }, "still writing"],
    [{ a: { x: [1] }, "notes.txt": undefined }, '"notes.txt" is not a Parquet part'],
    [{ a: { x: [1] }, "b.parquet": undefined }, /In the part .*b.parquet/],
  ])("refuses %j", async (parts, message) => await expect(readTable(await folderOf(parts))).rejects.toThrow(message));

  it("refuses parts whose ordered levels differ", async () => {
    const folder = await folderOf({});
    cpSync(join(PEERS, "odd-polars-enum.parquet"), join(folder, "a"));
    const [column] = (await read("odd-polars-enum.parquet")).columns;
    const reversed = { ...column, storage: { ...column.storage, levels: ["high", "middle", "low"] } };
    const { bytes } = await encodeTable({ columns: [reversed], rowCount: 2 }, { format: "parquet" });
    writeFileSync(join(folder, "b"), bytes);
    await expect(readTable(folder)).rejects.toThrow("different ordered levels");
  });
});
