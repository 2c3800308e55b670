import {
  type ColumnKind,
  type ColumnSchema,
  FairError,
  inferSchema,
  isFairError,
  type Table,
  type TableColumn,
  toNumbers,
} from "@fair/core";
import { encodeTable, type ReadResult, readTable } from "@fair/io";
import wages from "../../../../examples/wages/wages.csv?raw";
import { simulateAdmissions } from "../data/admissions.ts";
import { type ColumnProfile, type Dataset, isNumeric, type Source } from "../data/dataset.ts";
import type { ExampleName } from "../data/examples.ts";
import { inPageWords } from "../parts/page-words.ts";

const MOST_MEGABYTES = 100;
const MOST_COLUMNS = 500;
const MOST_VALUES = 60;
const KINDS = ["nominal", "continuous", "integer", "binary", "ordinal"] as const;
const SAMPLES = 4;
const SAMPLE_LENGTH = 40;

export async function readSource({ file, reading }: Source): Promise<ReadResult> {
  const refuse = (code: string, problem: string): never => {
    throw new FairError(code, `"${file.name}" ${problem}`);
  };
  if (file.size > MOST_MEGABYTES * 1e6) {
    refuse("too-large", `is over ${MOST_MEGABYTES} MB. Open a sample of it here, or use the fair command.`);
  }
  const result = await readTable(file, reading);
  const { rowCount, columns } = result.table;
  if (rowCount === 0) refuse("no-rows", "has no rows. Choose a file with a header line, and then a line per person.");
  if (columns.length > MOST_COLUMNS) {
    refuse("too-large", `has over ${MOST_COLUMNS} columns. Keep those that you need, or use the fair command.`);
  }
  return result;
}

function middleOf(table: Table, schema: ColumnSchema): number | undefined {
  const rising = toNumbers(table, schema).filter(Number.isFinite).sort();
  return rising.subarray(rising.length >> 1).find((value) => value > rising[0]) ?? rising[0];
}

/** The levels once labels that differ only by case take their commonest spelling, if that makes the column readable. */
function mergedLevels(table: Table, { name, cells }: TableColumn): readonly string[] | undefined {
  const spellings = Map.groupBy(Array.from(cells), (cell) => String(cell ?? "").trim());
  const rising = [...spellings].sort(([, a], [, b]) => a.length - b.length);
  const commonest = [...new Map(rising.map(([text]) => [text.toLowerCase(), text])).values()];
  try {
    const { levels } = inferSchema(
      { rowCount: commonest.length, columns: [{ name, cells: commonest }] },
      name,
      "nominal",
    );
    return inferSchema(table, name, { kind: "nominal", levels }).levels;
  } catch (error) {
    if (!isFairError(error)) throw error;
    return undefined;
  }
}

/** Tries each kind that can be refused, so that the page can answer a change of kind at once. */
function profileColumn(table: Table, column: TableColumn): ColumnProfile {
  const { name, cells } = column;
  const problems: ColumnProfile["problems"] = {};
  let hasLookAlikes = false;
  const tryKind = (kind?: ColumnKind): ColumnSchema | undefined => {
    try {
      const schema = inferSchema(table, name, kind);
      // A word among declared numbers is refused only when the cells are read.
      if (isNumeric(kind)) toNumbers(table, schema);
      return schema;
    } catch (error) {
      if (!isFairError(error)) throw error;
      problems[kind ?? "inferred"] = inPageWords(error.message);
      hasLookAlikes ||= error.code === "ambiguous-labels";
      return undefined;
    }
  };
  const inferred = tryKind();
  const [nominal, continuous] = KINDS.map((kind) => (kind === inferred?.kind ? inferred : tryKind(kind)));
  const levels = nominal?.levels ?? (hasLookAlikes ? mergedLevels(table, column) : undefined);
  const values = levels && levels.length <= MOST_VALUES ? levels : undefined;
  const quantity = isNumeric(inferred?.kind) ? inferred : continuous;
  const type = quantity?.notation?.type;
  const first = Array.from({ length: Math.min(cells.length, 200) }, (_, row) => String(cells[row] ?? ""));
  return {
    name,
    samples: [...new Set(first)].slice(0, SAMPLES).map((text) => text.slice(0, SAMPLE_LENGTH)),
    kind: inferred?.kind,
    problems,
    values,
    merged: !!values && !nominal,
    middle: quantity && middleOf(table, quantity),
    states: inferred?.states,
    clock: type === "number" ? undefined : type,
  };
}

export async function openFile(source: Source): Promise<Dataset> {
  const { table, warnings } = await readSource(source);
  if (table.columns.length < 2) {
    const message = `"${source.file.name}" has only one column. Choose a table with a column of groups and at least one more, or set the separator under “How the file is read”.`;
    throw new FairError("too-few-columns", message);
  }
  const columns = table.columns.map((column) => profileColumn(table, column));
  // A copy, since a browser refuses to read a file again once it has changed on disk.
  const file = new File([await source.file.arrayBuffer()], source.file.name);
  return { key: Date.now(), reading: source.reading, file, rowCount: table.rowCount, columns, warnings };
}

async function simulated(name: Exclude<ExampleName, "wages">): Promise<object[]> {
  if (name === "admissions") return simulateAdmissions();
  const { twoGaussians } = await import("@fair/transport");
  const round = (value: number): number => Number(value.toFixed(4));
  return twoGaussians().rows.map(({ s, x1, x2, y }, row) => ({ id: row + 1, s, x1: round(x1), x2: round(x2), y }));
}

/** An example becomes a file too, so that the visitor can take it away and get the same result from it. */
export async function openExample(name: ExampleName): Promise<Dataset> {
  const content = name === "wages" ? wages : (await encodeTable(await simulated(name))).bytes;
  return openFile({ file: new File([content], `${name}.csv`), reading: {} });
}
