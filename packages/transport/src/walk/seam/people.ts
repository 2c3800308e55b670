import { type Column, type Table, takeRows } from "@fair/core";
import { takeValues } from "@fair/quantile/internal";
import { finishMoves, type Outline } from "../finish.js";
import { type Layout, schemaOf } from "../records/layout.js";
import type { Moves } from "../records/moves.js";
import type { Reading } from "../records/read.js";
import { type Records, sharedColumn, takeRecords } from "../records/records.js";
import { describeMoves, type Transformed } from "../twin-model.js";

/** Rows as the walk read them, with counted rows taken apart. Every array has one entry for each row of `table`. */
export interface People
  extends Pick<Reading, "table" | "kept" | "dropped">,
    Pick<Records, "group" | "weights" | "counts" | "clusters" | "order"> {
  /** A variable as numbers: the same object each time. */
  column(name: string): Column;
}

/** The twins of some people. */
export interface Twins {
  readonly people: People;
  /** A variable as the twins have it, whether or not it moved. */
  column(name: string): Column;
  /** The twins as a table, with what happened to each row. With `apart`, it has one row for each of `people`. */
  describe(options?: { readonly apart?: boolean }): Transformed<Table>;
  /** The same people's twins at another strength. */
  at(strength: number): Twins;
}

/** Rows, and where they went. */
export interface MovedRows {
  readonly reading: Reading;
  readonly moves: Moves;
}

function columnsOf(layout: Layout, values: Records["values"]): (name: string) => Column | undefined {
  const columns = new Map(
    Array.from(values.keys(), (name) => [name, sharedColumn(schemaOf(layout, name), { values })]),
  );
  return (name) => columns.get(name);
}

export function peopleOf(layout: Layout, { table, kept, dropped, records }: Reading): People {
  const { keys: _, values, ...facts } = records;
  return { table, kept, dropped, ...facts, column: columnsOf(layout, values) as People["column"] };
}

/** Full twins, brought to the model's strength or another. */
export function twinsOf(
  outline: Outline,
  full: MovedRows,
  withOutcome: boolean,
  strength: number = outline.layout.strength ?? 1,
  people: People = peopleOf(outline.layout, full.reading),
): Twins & MovedRows {
  const [{ layout }, { reading }] = [outline, full];
  const moves = finishMoves(outline, reading.records, full.moves, { strength, withOutcome });
  const moved = columnsOf(layout, moves.values);
  const twins: Twins & MovedRows = {
    ...{ people, reading, moves },
    column: (name) => moved(name) ?? people.column(name),
    describe: (options) => describeMoves(layout, reading, moves, { ...options, strength, withOutcome }),
    at: (other) => (other === strength ? twins : twinsOf(outline, full, withOutcome, other, people)),
  };
  return twins;
}

/** A sample of the rows, which may repeat. */
export function sampleReading(reading: Reading, rows: Int32Array | undefined): Reading {
  if (!rows) return reading;
  const kept = takeValues(reading.kept, rows);
  return { ...reading, table: takeRows(reading.table, rows), records: takeRecords(reading.records, rows), kept };
}
