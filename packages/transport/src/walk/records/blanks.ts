// Whether a cell has a value, is blank, or holds a word or code is a variable of its own, which moves just before its column.
import type { ColumnSchema, Table } from "@fair/core";
import {
  cellNumber,
  getColumn,
  isMissing,
  quantityLike,
  quantityReader,
  type ReadColumn,
  readColumn,
  schemaIn,
  stateFinder,
} from "@fair/core/internal";
import { type Blanks, type Layout, schemaOf, stateName } from "./layout.js";

/** The state of a cell that has a value. State k + 1 is the column's token k. */
export const HAS_VALUE = 0;

function tokenFinder(tokens: readonly string[], { notation }: ColumnSchema): (cell: unknown) => number {
  const [find, blank] = [stateFinder(tokens, notation), tokens.indexOf("")];
  return (cell) => (isMissing(cell) ? blank : find(cell));
}

function commonest(cells: readonly unknown[]): unknown {
  const counts = new Map<unknown, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return [...counts].sort(([a, first], [b, second]) => second - first || (`${a}` < `${b}` ? -1 : 1))[0]?.[0];
}

/** A column's ways to have no value, if it has any among the rows that take part. */
export function findBlanks(
  table: Table,
  schema: ColumnSchema,
  takesPart: (row: number) => boolean,
): Blanks | undefined {
  const { name, levels, notation, states = [] } = schema;
  const { cells } = getColumn(table, name);
  if (
    states.length === 0 &&
    !Array.prototype.includes.call(cells, undefined) &&
    !Array.prototype.some.call(cells, isMissing)
  )
    return undefined;
  const { values, missing } = readColumn(table, schema);
  const empty = missing.filter(takesPart).map((row) => cells[row]);
  if (empty.length === 0) return undefined;
  const all = ["", ...states];
  const held = new Set(empty.map(tokenFinder(all, schema)));
  const specimen = cells[values.findIndex((value) => !Number.isNaN(value))];
  const cell = commonest(empty.filter(isMissing)) ?? null;
  return {
    column: name,
    tokens: all.filter((_, k) => held.has(k)),
    cell: typeof cell === "string" || typeof cell === "number" ? cell : null,
    isBesideText: typeof specimen === "string",
    // A label may be a rare one, and the levels give one when it is needed.
    like: levels ? "" : String(quantityLike(specimen instanceof Date ? specimen.toJSON() : specimen, 0, notation)),
  };
}

export function stateSchema({ column, tokens }: Blanks): ColumnSchema {
  const levels = ["(value)", ...tokens.map((token) => token || "(blank)")];
  return { name: stateName(column), kind: levels.length > 2 ? "nominal" : "binary", levels };
}

/** Each row's state. A way to have no value that training never saw counts as the first that it did. */
export function readStates(
  table: Table,
  layout: Layout,
  blanks: Blanks,
  { missing, invalid }: ReadColumn,
): Float64Array {
  const { cells } = getColumn(table, blanks.column);
  const find = tokenFinder(blanks.tokens, schemaIn(table, schemaOf(layout, blanks.column)));
  const states = new Float64Array(cells.length);
  for (const row of missing) states[row] = 1 + Math.max(0, find(cells[row]));
  for (const row of invalid) states[row] = Number.NaN;
  return states;
}

/** The cell of a twin who enters a state, stored as their own `cell` was. */
export function tokenCell(blanks: Blanks, state: number, cell: unknown, { levels, notation }: ColumnSchema): unknown {
  const token = blanks.tokens[state - 1];
  const isText = typeof cell === "string";
  if (token === "") return isText === blanks.isBesideText ? blanks.cell : isText ? "" : null;
  const code = levels && isText ? Number.NaN : quantityReader(notation)(token) || cellNumber(token);
  return Number.isNaN(code) ? token : quantityLike(cell, code, notation);
}
