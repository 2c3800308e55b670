import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, Writable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { ARROW } from "@fair/core/internal";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { cellsByName } from "../../testing/files.js";
import { createTableWriter, readChunks, readTable, withOutputs, writeTable } from "./index.js";

const DATA = { a: ["x", "y"], b: ["é", "z"] };
const CSV = "a,b\nx,é\ny,z\n";
let folder = "";
const at = (name) => join(folder, name);
const listing = () => fs.readdirSync(folder).sort();
const contents = (name) => fs.readFileSync(at(name), "utf8");

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), "fair-io-"));
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

describe("reading", () => {
  it.each(["csv", "tsv.gz", "json", "jsonl.gz", "feather", "arrows", "PARQUET"])(
    "finds .%s by name, and through a pipe",
    async (extension) => {
      const path = at(`data.${extension}`);
      await writeTable(path, DATA);
      expect(cellsByName((await readTable(path)).table)).toEqual(DATA);
      expect(cellsByName((await readTable(fs.createReadStream(path, { highWaterMark: 7 }))).table)).toEqual(DATA);
    },
  );

  it("names what is wrong with a file", async () => {
    fs.writeFileSync(at("cut.csv.gz"), gzipSync(CSV).subarray(0, 20));
    fs.writeFileSync(at("book.csv"), "PK\x03\x04");
    await writeTable(at("typed.csv"), DATA, { format: "parquet" });
    const codes = {
      "none.csv": "file-not-found",
      ".": "not-a-file",
      "cut.csv.gz": "corrupt-file",
      "book.csv": "corrupt-file",
      "typed.csv": "wrong-format",
    };
    for (const [name, code] of Object.entries(codes)) await expect(readTable(at(name))).rejects.toMatchObject({ code });
  });

  it("takes no more from an endless source than is asked for, and then closes it", async () => {
    let [blocks, isClosed] = [0, false];
    async function* endless() {
      try {
        for (yield "a,b\n"; ; blocks++) yield "1,2\n".repeat(1000);
      } finally {
        isClosed = true;
      }
    }
    for await (const { table } of readChunks(endless(), { chunkRows: 5000 })) if (table.lines[0] > 5000) break;
    expect([blocks, isClosed]).toEqual([9, true]);
  });

  it("stops waiting for a silent pipe when aborted", async () => {
    const [controller, pipe] = [new AbortController(), new PassThrough()];
    const reading = readTable(pipe, { signal: controller.signal });
    setTimeout(() => controller.abort(new Error("stop")));
    await expect(reading).rejects.toThrow("stop");
  });
});

describe("outputs", () => {
  it("appear together, and keep the mode of a file they replace", async () => {
    fs.writeFileSync(at("old"), "old", { mode: 0o600 });
    await withOutputs(async (open) => {
      await writeTable(await open(at("new.csv")), DATA);
      await (await open(at("old"))).write("replaced");
      expect([fs.existsSync(at("new.csv")), contents("old")]).toEqual([false, "old"]);
    });
    expect([listing(), contents("new.csv"), contents("old")]).toEqual([["new.csv", "old"], CSV, "replaced"]);
    expect(fs.statSync(at("old")).mode & 0o777).toBe(0o600);
  });

  it.each([
    ["the work throws", () => Promise.reject(new Error("failed"))],
    ["the last rename fails", () => fs.mkdirSync(at("last"))],
  ])("leave everything as it was when %s", async (_, fail) => {
    fs.writeFileSync(at("old"), "old");
    const run = withOutputs(async (open) => {
      for (const name of ["old", "new.gz", "last"]) await (await open(at(name))).write("new");
      await fail();
    });
    await expect(run).rejects.toThrow();
    expect([listing().filter((name) => name !== "last"), contents("old")]).toEqual([["old"], "old"]);
  });

  it("are gone as soon as the signal aborts", async () => {
    const controller = new AbortController();
    let left = ["not aborted"];
    const work = async (open) => {
      await (await open(at("a"))).write("a");
      controller.abort(new Error("stop"));
      left = listing();
    };
    await expect(withOutputs(work, { signal: controller.signal })).rejects.toThrow("stop");
    expect(left).toEqual([]);
  });

  it("are refused on opening", async () => {
    const opening = (...paths) => withOutputs((open) => Promise.all(paths.map(open)));
    await expect(opening(at("none/a.csv"))).rejects.toMatchObject({ code: "folder-not-found" });
    await expect(opening(folder)).rejects.toMatchObject({ code: "not-a-file" });
    await expect(opening(at("a"), `${folder}/./a`)).rejects.toMatchObject({ code: "duplicate-output" });
    await expect.poll(listing).toEqual([]);
  });

  it.each([
    ["EPIPE", "closed-pipe"],
    ["ENOSPC", "disk-full"],
    ["EACCES", "permission-denied"],
  ])("report %s", async (system, code) => {
    const stream = new Writable({
      write: (_bytes, _encoding, done) => done(Object.assign(new Error(), { code: system })),
    });
    await expect(writeTable(stream, DATA)).rejects.toMatchObject({ code });
  });

  it.skipIf(process.platform === "win32")(
    "write through links, FIFOs and descriptors without replacing them",
    async () => {
      fs.symlinkSync("real.csv", at("link.csv"));
      await writeTable(at("link.csv"), DATA);
      expect([fs.lstatSync(at("link.csv")).isSymbolicLink(), contents("real.csv")]).toEqual([true, CSV]);
      execFileSync("mkfifo", [at("fifo")]);
      const [received] = await Promise.all([fs.promises.readFile(at("fifo"), "utf8"), writeTable(at("fifo"), DATA)]);
      expect([fs.statSync(at("fifo")).isFIFO(), received]).toEqual([true, CSV]);
      const descriptor = fs.openSync(at("real.csv"), "a");
      await writeTable(`/dev/fd/${descriptor}`, DATA);
      fs.closeSync(descriptor);
      expect(contents("real.csv")).toBe(CSV + CSV);
    },
  );

  it("gzip to the same bytes for any chunk size", async () => {
    const csv = `n,root\n${Array.from({ length: 30_000 }, (_, n) => `${n},${Math.sqrt(n)}\n`).join("")}`;
    for (const chunkRows of [100, 20_000]) {
      await withOutputs(async (open) => {
        const writer = createTableWriter(await open(at(`${chunkRows}.csv.gz`)));
        for await (const { table } of readChunks(Buffer.from(csv), { chunkRows })) await writer.write(table);
        await writer.close();
      });
    }
    const [small, large] = listing().map((name) => fs.readFileSync(at(name)));
    expect([small.equals(large), String(gunzipSync(small)) === csv]).toEqual([true, true]);
  });
});

describe("a named pandas range", () => {
  /** As pyarrow writes some of a frame's rows: with the range of all four. */
  function frame(x) {
    const frame = { index_columns: [{ kind: "range", name: "id", start: 100, stop: 104, step: 1 }] };
    const storage = { name: "x", type: { typeId: ARROW.text }, nullable: true, pandas: { frame } };
    return { columns: [{ name: "x", cells: x, storage }], rowCount: x.length };
  }
  const reread = async (name, table) => {
    await writeTable(at(name), table);
    return cellsByName((await readTable(at(name))).table);
  };

  it.each(["parquet", "arrow"])("is a column of a .%s file only if it is as long", async (format) => {
    expect((await reread(`all.${format}`, frame([..."abcd"]))).id).toEqual([100n, 101n, 102n, 103n]);
    expect(await reread(`some.${format}`, frame([..."bd"]))).toEqual({ x: ["b", "d"] });
  });

  it("is refused in a stream, which cannot be counted first", async () => {
    await expect(reread("some.arrows", frame([..."bd"]))).rejects.toThrow(/pandas index.*reset_index/);
  });

  it("is dropped from the parts of a folder, and does not come back when they are written as one", async () => {
    for (const [sex, x] of [
      ["f", "ac"],
      ["m", "bd"],
    ]) {
      fs.mkdirSync(at(`parts/sex=${sex}`), { recursive: true });
      await writeTable(at(`parts/sex=${sex}/0.parquet`), frame([...x]));
    }
    const { table } = await readTable(at("parts"));
    expect(await reread("one.parquet", table)).toEqual({ x: [..."acbd"], sex: [..."ffmm"] });
  });
});

const FLOAT32 = { typeId: ARROW.float, precision: 1 };
const FLOAT64 = { typeId: ARROW.float, precision: 2 };
const listOf = (type) => ({ typeId: ARROW.list, children: [{ name: "element", type, nullable: true }] });

it.each([
  [FLOAT32, 0.5, FLOAT64, 1_234_567.89],
  [FLOAT32, 0.5, { typeId: ARROW.int, bitWidth: 32, isSigned: true }, 16_777_217],
  [listOf(FLOAT32), [0.5], listOf(FLOAT64), [1_234_567.89]],
])("parts of different types keep their values in a streamed copy (%#)", async (first, small, second, large) => {
  fs.mkdirSync(at("parts"));
  for (const [name, type, cell] of [
    ["a", first, small],
    ["b", second, large],
  ]) {
    const storage = { name: "x", type, nullable: true };
    await writeTable(at(`parts/${name}.parquet`), { columns: [{ name: "x", cells: [cell], storage }], rowCount: 1 });
  }
  await withOutputs(async (open) => {
    const writer = createTableWriter(await open(at("copy.parquet")));
    for await (const { table } of readChunks(at("parts"), { chunkRows: 1 })) await writer.write(table);
    await writer.close();
  });
  expect(cellsByName((await readTable(at("copy.parquet"))).table).x).toEqual([small, large]);
});

describe.skipIf(process.platform === "win32")("an output is no more readable than its inputs", () => {
  const modeOf = (name) => fs.statSync(at(name)).mode & 0o777;
  const input = (name, mode) => {
    fs.writeFileSync(at(name), "");
    fs.chmodSync(at(name), mode);
    return at(name);
  };
  const made = async (...inputs) => {
    await withOutputs(
      async (open) => {
        await open(at("out"));
        const temporary = listing().find((name) => name.startsWith(".fair-"));
        whileWritten = modeOf(temporary);
      },
      { inputs },
    );
    expect(whileWritten).toBe(modeOf("out"));
    return modeOf("out");
  };
  let whileWritten = 0;
  const usual = 0o666 & ~process.umask();

  it.each([
    [[0o644], 0o666],
    [[0o444], 0o666],
    [[0o640], 0o660],
    [[0o400], 0o600],
    [[0o644, 0o600], 0o600],
  ])("%j", async (modes, most) => {
    expect(await made(...modes.map((mode, index) => input(`in${index}`, mode)))).toBe(most & usual);
  });

  it("when it replaces an open file, and when one part of a folder is closed", async () => {
    input("out", 0o664);
    fs.mkdirSync(at("parts/a=1"), { recursive: true, mode: 0o755 });
    input("parts/a=1/0.parquet", 0o600);
    expect(await made(at("parts"))).toBe(0o600);
  });

  it.skipIf(process.getuid?.() !== 0)("and is open to their group, or to none if they have two", async () => {
    const [first, second] = ["a", "b"].map((name) => input(name, 0o640));
    fs.chownSync(first, 0, 4242);
    expect([await made(first), fs.statSync(at("out")).gid]).toEqual([0o660 & usual, 4242]);
    expect(await made(first, second)).toBe(0o600);
  });
});
