import { FairError } from "@fair/core";
import { peek } from "../bytes.js";
import {
  CHUNK_SIZE,
  checkColumnCount,
  checkNesting,
  checkRowLength,
  DEEPEST_NESTING,
  SAMPLE_LINES,
} from "../limits.js";
import type { Piece, RejectedLine } from "../options.js";
import { depthOf, parseExact, writtenKeys } from "./exact.js";
import { type JsonRecord, splitItems, splitLines } from "./split.js";

const MANY_BRACKETS = new RegExp(`^(?:[^[{]*[[{]){${DEEPEST_NESTING}}`);

/** The row, or why it is not one. */
function parseRow({ line, text }: JsonRecord): Record<string, unknown> | string {
  if (MANY_BRACKETS.test(text)) checkNesting(depthOf(text) - 1, `Line ${line}`);
  try {
    const row = parseExact(text);
    const isObject = typeof row === "object" && row !== null && !Array.isArray(row);
    return isObject ? (row as Record<string, unknown>) : 'It is not an object. Write each row as {"column": value}.';
  } catch (error) {
    return `It is not valid JSON: ${(error as Error).message}.`;
  }
}

/** `names` gathers the columns of all pieces so far. A key that a row lacks is `undefined`, which null is not. */
function toPiece(records: readonly JsonRecord[], names: Set<string>): Piece {
  const rows: Record<string, unknown>[] = [];
  const lines: number[] = [];
  const rejected: RejectedLine[] = [];
  for (const record of records) {
    const row = parseRow(record);
    if (typeof row === "string") {
      rejected.push({ ...record, message: row });
      continue;
    }
    if (Object.keys(row).some((key) => !names.has(key))) for (const key of writtenKeys(record.text)) names.add(key);
    checkColumnCount(names.size);
    rows.push(row);
    lines.push(record.line);
  }
  const columns = Array.from(names, (name) => ({
    name,
    cells: rows.map((row) => (Object.hasOwn(row, name) ? row[name] : undefined)),
  }));
  return { table: { columns, rowCount: rows.length, lines }, rejected };
}

/** A lone object of lists or objects is a table laid out another way, not one row. */
function refuseOtherLayouts({ table }: Piece): void {
  const isNested = (cell: unknown): boolean => typeof cell === "object" && cell !== null;
  if (table.rowCount !== 1 || table.columns.length === 0) return;
  const nested = table.columns.filter(({ cells }) => isNested(cells[0]));
  const wrapsRows = nested.some(({ cells }) => Array.isArray(cells[0]) && isNested(cells[0][0]));
  if (nested.length < table.columns.length && !wrapsRows) return;
  const message =
    'The JSON is one object that holds lists or objects. Save it as an array with one object per row (in pandas, orient="records"), or set format (--input-format) to "ndjson" if it is one row.';
  throw new FairError("malformed-json", message);
}

export async function* readJson(blocks: AsyncIterable<string>, format: "json" | "ndjson"): AsyncGenerator<Piece> {
  let [start, passed] = ["", 0];
  const { all } = await peek(blocks, (block) => {
    checkRowLength(passed, 1);
    passed += block.length;
    start = (start + block).trimStart();
    return start.length > 2;
  });
  if (format === "json" && start === "") throw new FairError("empty-data", "The data is empty: it holds no JSON.");
  // Spark names files of lines ".json", and other programs indent each object of a series.
  const isArray = format === "json" ? start.startsWith("[") : /^\[\s*([{\]]|$)/.test(start);
  const isLines = !isArray && !/^\{\r?\n/.test(start);
  const names = new Set<string>();
  // The first piece always spans the sample, so that a key missing from the first rows is still in the header.
  let sample: JsonRecord[] | undefined = [];
  let size = 0;
  for await (const records of isLines ? splitLines(all) : splitItems(all, isArray)) {
    sample?.push(...records);
    for (const { text } of records) size += text.length;
    if (sample && sample.length < SAMPLE_LINES && size < CHUNK_SIZE) continue;
    yield toPiece(sample ?? records, names);
    sample = undefined;
  }
  if (!sample) return;
  const piece = toPiece(sample, names);
  if (format === "json" && !isArray) refuseOtherLayouts(piece);
  yield piece;
}
