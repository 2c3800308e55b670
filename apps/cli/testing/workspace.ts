import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { createRandom, toRows } from "@fair/core";
import { readTable } from "@fair/io/node";
import { afterAll, beforeAll } from "vitest";
import { run } from "../src/run.js";

export const BUILT_COMMAND = fileURLToPath(new URL("../dist/fair.js", import.meta.url));
export const ROLES = "--graph people.dag --protected group --baseline a --outcome y --id id";
export const FIT = `people.csv ${ROLES} --learner linear`;

export const write = writeFileSync;
export const read = (name) => readFileSync(name, "utf8");
export const lines = (text) => text.trimEnd().split("\n");
export const files = (folder = ".") => readdirSync(folder).sort();
export const rowsOf = async (source) => toRows((await readTable(source)).table);

/** Group b is 1 lower in x, and so 1 + 0.5 lower in y. `id` has leading zeros and `note` is free text. */
export function people(count, seed = 1) {
  const random = createRandom(seed);
  const rows = Array.from({ length: count }, (_, i) => {
    const b = i % 2;
    const x = random.normal() - b;
    const y = x - 0.5 * b + 0.3 * random.normal();
    const job = ["art", "law", "tax"][Math.floor((3 - 1.5 * b) * random.uniform() + 0.75 * b)];
    return `0${i},${b ? "b" : "a"},${job},${x.toFixed(3)},${y.toFixed(3)},"=note, ${i}"`;
  });
  return `id,group,job,x,y,note\n${rows.join("\n")}\n`;
}

/** Runs a file's tests in a folder of their own, which holds people.csv, people.dag and the wage example. */
export function inScratchFolder() {
  const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "fair-cli-"))];
  beforeAll(() => {
    process.chdir(folder);
    cpSync(fileURLToPath(new URL("../../../examples/wages", import.meta.url)), ".", { recursive: true });
    write("people.csv", people(400));
    write("people.dag", "group -> { job x y }; x -> y");
  });
  afterAll(() => {
    process.chdir(home);
    rmSync(folder, { recursive: true });
  });
}

function collector(isTTY) {
  const parts = [];
  const stream = new Writable({ write: (part, _, done) => done(void parts.push(part)) });
  return Object.assign(stream, { isTTY, bytes: () => Buffer.concat(parts) });
}

/** Runs a command line in this process. Single quotes keep an argument whole. */
export async function fair(line, { input = "", isTTY = false } = {}) {
  const args = (line.match(/'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^'|'$/g, ""));
  const [stdout, stderr] = [collector(isTTY), collector(isTTY)];
  const stdin = Object.assign(Readable.from([Buffer.from(input)]), { isTTY });
  const status = await run(args, { stdin, stdout, stderr, signal: new AbortController().signal });
  return { status, bytes: stdout.bytes(), out: String(stdout.bytes()), err: String(stderr.bytes()) };
}

/** The standard output of a run that must succeed. */
export async function output(line, options) {
  const { status, out, err } = await fair(line, options);
  if (status !== 0) throw new Error(`fair ${line} exited with ${status}:\n${err}`);
  return out;
}

export const json = async (line, options) => JSON.parse(await output(`${line} --json`, options));

/** A learner module with saving hooks: one slope, and uniform noise as wide as its option says. */
export const PLUG_IN = `
const input = (x, i) => x.columns[0]?.values[i] ?? 0;
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
export default ({ width = 8 }) => {
  const load = (state) => ({ state, quantile: (x, u) => u.map((p, i) => state.center + input(x, i) + state.width * (p - 0.5)) });
  return { name: "mine", fit: ({ x, y }) => load({ width, center: mean(y.map((v, i) => v - input(x, i))) }), save: (model) => model.state, load };
};`;
