import { readFileSync } from "node:fs";
import type { Table } from "@fair/core";
import { withPlainNumbers } from "@fair/core/internal";
import { createTableWriter, type ReadResult, type WriteOptions } from "../src/index.js";

export function fixture(name: string): Uint8Array {
  return new Uint8Array(readFileSync(new URL(`../fixtures/${name}`, import.meta.url)));
}

export function cellsByName({ columns }: Table): Record<string, unknown[]> {
  return Object.fromEntries(columns.map(({ name, cells }) => [name, Array.from(cells)]));
}

/** The table as it is once every column has a role. */
export function allValued(table: Table): Table {
  return withPlainNumbers(
    table,
    table.columns.map(({ name }) => name),
  );
}

export async function* inBlocks(data: string | Uint8Array, size: number): AsyncGenerator<Uint8Array> {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let at = 0; at < bytes.length; at += size) yield bytes.slice(at, at + size);
}

export async function gather<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function writeChunks(
  chunks: AsyncIterable<ReadResult>,
  options: WriteOptions,
  prepare = (table: Table) => table,
): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  const writer = createTableWriter({ write: (bytes) => parts.push(bytes) }, options);
  for await (const { table } of chunks) await writer.write(prepare(table));
  await writer.close();
  return Buffer.concat(parts);
}
