// What a report records of the run that made it.
import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import type { Table } from "@fair/core";
import { encodeTable } from "@fair/io";
import type { Provenance } from "@fair/plot";
import type { Key, Settings } from "../options/flags.js";
import { PIPE } from "../options/values.js";
import { VERSION } from "../version.js";

/** These change no result, so the same run gives the same report whatever they are. */
const UNRECORDED: readonly Key[] = [
  "threads",
  "quiet",
  "json",
  "overwriteInput",
  "out",
  "testOut",
  "save",
  "report",
  "reasons",
  "people",
];

interface Inputs {
  readonly data: Table;
  readonly test?: Table;
  readonly model?: Uint8Array;
}

type Hash = [name: string, sha256: string];

async function sha256(parts: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<string> {
  const hash = createHash("sha256");
  for await (const part of parts) hash.update(part);
  return hash.digest("hex");
}

/** A file's hash is that of its bytes, which sha256sum can check. A pipe cannot be read twice, and a folder has none. */
async function hashTable(name: string, path: string, table: Table): Promise<Hash> {
  if (path !== PIPE && statSync(path).isFile()) return [name, await sha256(createReadStream(path))];
  return [
    `${name}, as CSV`,
    await sha256([(await encodeTable(table, { format: "csv", escapeFormulas: false })).bytes]),
  ];
}

export async function provenanceOf(settings: Settings, { data, test, model }: Inputs): Promise<Provenance> {
  const hashes = [await hashTable("data", settings.data ?? PIPE, data)];
  if (test) hashes.push(await hashTable("test rows", settings.test ?? PIPE, test));
  if (model) hashes.push(["model", await sha256([model])]);
  const recorded = Object.entries(settings).filter(([key]) => !UNRECORDED.includes(key as Key));
  recorded.sort(([a], [b]) => (a < b ? -1 : 1));
  return { version: VERSION, settings: Object.fromEntries(recorded), hashes: Object.fromEntries(hashes) };
}
