import type { Table } from "@fair/core";
import {
  cellNumber,
  decodeChanges,
  getColumn,
  isMissing,
  levelCell,
  replaceCells,
  schemaIn,
} from "@fair/core/internal";
import { SharedColumn, takeValues } from "@fair/quantile/internal";
import { bandCell } from "./bands.js";
import { HAS_VALUE, tokenCell } from "./blanks.js";
import { blanksOf, type Layout, ownVariables, schemaOf, stateName } from "./layout.js";
import { padLike } from "./padding.js";
import type { Reading } from "./read.js";
import { mapValues, movingRows, type Records, valuesOf } from "./records.js";
import { scatterRows } from "./rows.js";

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
        scatterRows(part, 1, rows, values);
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

/** The twins' cells of one column. Whoever leaves a blank is written in the style of a cell that has a value. */
function writeColumn(layout: Layout, { table, records }: Reading, moves: Moves, name: string): unknown[] {
  const schema = schemaIn(table, schemaOf(layout, name));
  const [own, before, after] = [getColumn(table, name).cells, valuesOf(records, name), valuesOf(moves, name)];
  const decimals = layout.padding?.[layout.variables.findIndex((other) => other.name === name)];
  const write = (cells: ArrayLike<unknown>, values: Float64Array): unknown[] => {
    const twins = decodeChanges(cells, new SharedColumn(schema, values), after);
    return decimals ? twins.map((cell, row) => padLike(cells[row], cell, decimals)) : twins;
  };
  const blanks = blanksOf(layout, name);
  if (!blanks) return write(own, before);
  const first = before.findIndex((value) => !Number.isNaN(value));
  const madeUp = schema.levels?.[0] ?? (schema.notation ? blanks.like : (0).toFixed(decimals));
  // A word such as "Exempt" is text among numbers too, so only training shows how its column is stored.
  const isText = (cell: unknown): boolean =>
    typeof cell === "string" &&
    (blanks.isBesideText || isMissing(cell) || !Number.isNaN(cellNumber(cell)) || Number.isNaN(+madeUp));
  const specimen = (cell: unknown): unknown =>
    first >= 0 ? own[first] : isText(cell) || (blanks.isBesideText && Number.isNaN(+madeUp)) ? madeUp : +madeUp;
  const models = Array.from(own, (cell, row) => (Number.isNaN(before[row]) ? specimen(cell) : cell));
  const modelled = first >= 0 ? before[first] : schema.levels ? 0 : Number.NaN;
  const states = valuesOf(records, stateName(name));
  const entered = moves.values.get(stateName(name)) ?? states;
  return write(
    models,
    before.map((value) => (Number.isNaN(value) ? modelled : value)),
  ).map((cell, row) => {
    if (!Number.isNaN(after[row])) return cell;
    const stays = Number.isNaN(before[row]) && !(entered[row] > HAS_VALUE && entered[row] !== states[row]);
    return stays ? own[row] : tokenCell(blanks, entered[row] || 1, models[row], schema);
  });
}

/** The table of twins. Moved rows get the target's group, so that a later model cannot see their own. */
export function writeMoves(layout: Layout, reading: Reading, moves: Moves, withOutcome: boolean): Table {
  const { table, records } = reading;
  const cells = new Map<string, unknown[]>();
  for (const { name } of ownVariables(layout)) {
    if (moves.values.has(name) && (withOutcome || name !== layout.outcome))
      cells.set(name, writeColumn(layout, reading, moves, name));
  }
  const moving = movingRows(layout, records.group);
  for (const [i, { name, levels }] of layout.protectedColumns.entries()) {
    const target = layout.groups[layout.target][i];
    const column = Array.from(getColumn(table, name).cells);
    const band = layout.bands?.find((one) => one.name === name);
    for (const row of moving) {
      const own = layout.groups[records.group[row]][i];
      if (own === target) continue;
      column[row] = band
        ? bandCell(band, column[row], valuesOf(moves, name)[row])
        : levelCell(column[row], levels, own, target);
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
