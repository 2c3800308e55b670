import { type Column, type Table, takeRows } from "@fair/core";
import { type Layout, schemaOf } from "../records/layout.js";
import type { Moves } from "../records/moves.js";
import type { Reading } from "../records/read.js";
import { type Records, takeRecords } from "../records/records.js";
import { describeMoves, type Transformed } from "../twin-model.js";

/** Rows as the walk read them. Every array has one entry for each row of `table`. */
export interface People
  extends Pick<Reading, "table" | "kept" | "dropped">,
    Pick<Records, "group" | "weights" | "clusters"> {
  /** A variable as numbers: the same object each time. */
  column(name: string): Column;
}

/** The twins of some people. */
export interface Twins {
  readonly people: People;
  /** A variable as the twins have it, whether or not it moved. */
  column(name: string): Column;
  /** The twins as a table, with what happened to each row. */
  describe(): Transformed<Table>;
}

/** Rows, and where they went. */
export interface MovedRows {
  readonly reading: Reading;
  readonly moves: Moves;
}

function columnsOf(layout: Layout, values: Records["values"]): (name: string) => Column | undefined {
  const columns = new Map(Array.from(values, ([name, own]) => [name, { ...schemaOf(layout, name), values: own }]));
  return (name) => columns.get(name);
}

export function peopleOf(layout: Layout, { table, kept, dropped, records }: Reading): People {
  const { group, weights, clusters, values } = records;
  return { table, kept, dropped, group, weights, clusters, column: columnsOf(layout, values) as People["column"] };
}

export function twinsOf(layout: Layout, { reading, moves }: MovedRows, withOutcome: boolean): Twins {
  const [people, moved] = [peopleOf(layout, reading), columnsOf(layout, moves.values)];
  return {
    people,
    column: (name) => moved(name) ?? people.column(name),
    describe: () => describeMoves(layout, reading, moves, withOutcome),
  };
}

/** A sample of the rows, which may repeat. */
export function sampleReading(reading: Reading, rows: Int32Array | undefined): Reading {
  if (!rows) return reading;
  const kept = rows.map((row) => reading.kept[row]);
  return { ...reading, table: takeRows(reading.table, rows), records: takeRecords(reading.records, rows), kept };
}
