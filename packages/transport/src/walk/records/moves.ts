import type { Table } from "@fair/core";
import { decodeChanges, getColumn, levelCell, numberLike, replaceCells, schemaIn } from "@fair/core/internal";
import { takeValues } from "@fair/quantile/internal";
import { type Layout, schemaOf } from "./layout.js";
import { padLike } from "./padding.js";
import type { Reading } from "./read.js";
import { mapValues, movingRows, type Records, valuesOf } from "./records.js";

/** Where rows went. Each array has one entry per row. */
export interface Moves {
  /** The twin's values, for each variable that moves. */
  readonly values: ReadonlyMap<string, Float64Array>;
  /** Each row's rank in its own group, for each variable that moves by rank. NaN where there is none. */
  readonly ranks: ReadonlyMap<string, Float64Array>;
  /** 1 where the row lies outside what training saw of that variable. */
  readonly outside: ReadonlyMap<string, Uint8Array>;
}

/** A row whose twin rests on extrapolation. */
export interface OutsideRow {
  /** Its index in the input. */
  readonly row: number;
  /** The columns in which it, or its twin, lies outside what training saw in that group. */
  readonly columns: readonly string[];
}

/** The moves of some rows, and which rows they are. */
export interface MovedPart {
  readonly rows: Int32Array;
  readonly moves: Moves;
}

/** Puts the parts together. Rows in no part stay as they are. */
export function assembleMoves(records: Records, parts: readonly MovedPart[]): Moves {
  const count = records.group.length;
  const gather = <Values extends Float64Array | Uint8Array>(
    field: (moves: Moves) => ReadonlyMap<string, Values>,
    start: (name: string) => Values,
  ): Map<string, Values> => {
    const whole = new Map<string, Values>();
    for (const { rows, moves } of parts) {
      for (const [name, part] of field(moves)) {
        const values = whole.get(name) ?? start(name);
        for (let i = 0; i < rows.length; i++) values[rows[i]] = part[i];
        whole.set(name, values);
      }
    }
    return whole;
  };
  return {
    values: gather(
      (moves) => moves.values,
      (name) => valuesOf(records, name).slice(),
    ),
    ranks: gather(
      (moves) => moves.ranks,
      () => new Float64Array(count).fill(Number.NaN),
    ),
    outside: gather(
      (moves) => moves.outside,
      () => new Uint8Array(count),
    ),
  };
}

export function takeMoves({ values, ranks, outside }: Moves, rows: Int32Array): Moves {
  return {
    values: mapValues(values, (column) => takeValues(column, rows)),
    ranks: mapValues(ranks, (column) => takeValues(column, rows)),
    outside: mapValues(outside, (column) => new Uint8Array(rows.map((row) => column[row]))),
  };
}

/** The table of twins. Moved rows get the target's group, so that a later model cannot see their own. */
export function writeMoves(
  layout: Layout,
  { table, records }: Reading,
  moves: Moves,
  withOutcome: boolean,
  banded: ReadonlyMap<string, Float64Array>,
): Table {
  const cells = new Map<string, unknown[]>();
  for (const [name, after] of moves.values) {
    if (name === layout.outcome && !withOutcome) continue;
    const before = { ...schemaIn(table, schemaOf(layout, name)), values: valuesOf(records, name) };
    const original = getColumn(table, name).cells;
    const decimals = layout.padding?.[layout.variables.findIndex((schema) => schema.name === name)];
    const twins = decodeChanges(original, before, after);
    cells.set(name, decimals ? twins.map((cell, row) => padLike(original[row], cell, decimals)) : twins);
  }
  const moving = movingRows(layout, records.group);
  for (const [i, { name, levels }] of layout.protectedColumns.entries()) {
    const target = layout.groups[layout.target][i];
    const column = Array.from(getColumn(table, name).cells);
    const numbers = banded.get(name);
    for (const row of moving) {
      const own = layout.groups[records.group[row]][i];
      if (own === target) continue;
      column[row] = numbers ? numberLike(column[row], numbers[row]) : levelCell(column[row], levels, own, target);
    }
    cells.set(name, column);
  }
  return replaceCells(table, cells);
}

export function outsideRows({ kept, unseen }: Reading, moves: Moves): OutsideRow[] {
  const columnsOf = new Map<number, Set<string>>();
  const flag = (row: number, name: string): unknown =>
    columnsOf.set(row, (columnsOf.get(row) ?? new Set<string>()).add(name));
  for (const [name, flags] of moves.outside) {
    for (let i = flags.indexOf(1); i >= 0; i = flags.indexOf(1, i + 1)) flag(kept[i], name);
  }
  for (const [name, rows] of unseen) for (const row of rows) flag(row, name);
  if (columnsOf.size === 0) return [];
  const flagged = [...new Set(kept.filter((row) => columnsOf.has(row)))];
  return flagged.map((row) => ({ row, columns: [...(columnsOf.get(row) ?? [])].sort() }));
}
