import { FairError } from "../errors.js";
import { quote, quoteList, suggest, typeable } from "../wording.js";
import type { Marks } from "./notation/decimal-mark.js";
import type { Spelling } from "./notation/find-notation.js";
import type { KindDeclaration } from "./schema.js";

/** What a reader was told, and what it found, of how a column spells numbers and dates. */
export interface FileSpelling extends Spelling {
  /** The marks that the rest of the file has. */
  readonly usual?: Marks;
  /** The marks of bare numbers that get decimal points once a role needs their values. */
  readonly marks?: Marks;
  /** The words and codes that stand for no value. */
  readonly na?: readonly string[];
  /** Set once bare numbers have decimal points. */
  readonly isPlain?: boolean;
  /** Set while no role has shown that cells such as "1.10" are numbers. A format with types keeps them as text. */
  readonly mayBeCodes?: boolean;
}

/** One column of a table, with its cells as they arrived. */
export interface TableColumn {
  /** The column's header. */
  readonly name: string;
  /** One value per row, of any type. Text such as "1e+05" is read as a number only where a model needs it. */
  readonly cells: ArrayLike<unknown>;
  /** The kind that the source states, such as the level order of an ordered Arrow dictionary. */
  readonly declared?: KindDeclaration;
  /** What a reader leaves for whichever role comes to need the column's values. */
  readonly spelling?: FileSpelling;
  /** What a reader leaves for a writer, so that the column keeps its stored type. */
  readonly storage?: unknown;
  /** The header that its file gave to an earlier column too. CSV is written with that header again. */
  readonly repeats?: string;
}

/** Columns of equal length. Plain data, which Fair never changes in place. */
export interface Table {
  /** The columns, in order. */
  readonly columns: readonly TableColumn[];
  /** The number of rows. */
  readonly rowCount: number;
  /** The line of its file on which each row starts, for messages. */
  readonly lines?: ArrayLike<number>;
  /** Each row's index in a source without lines, once `where` has left others out. */
  readonly indices?: ArrayLike<number>;
}

/** Equal for names that differ only in letter case, white space or unseen characters. */
export function foldName(name: string): string {
  return typeable(name).normalize().toLowerCase();
}

function findInAnyCase({ columns }: Table, name: string): TableColumn | undefined {
  const folded = foldName(String(name));
  const alike = columns.filter((column) => foldName(column.name) === folded);
  if (alike.length < 2) return alike[0];
  const message = `The name ${quote(name)} fits the columns ${quoteList(alike.map((column) => column.name))}, which differ only in case or spaces. Spell it as one of them, or rename one.`;
  throw new FairError("duplicate-column", message, { column: name });
}

/** Columns under one header can be used only while they agree, since then it does not matter which is meant. */
function checkRepeats(table: Table, { name, cells }: TableColumn): void {
  for (const other of table.columns) {
    if (other.repeats !== name || other.cells === cells) continue;
    for (let row = 0; row < table.rowCount; row++) {
      if (Object.is(cells[row], other.cells[row])) continue;
      const message = `Two columns are named ${quote(name)}, and they differ at ${nameRows(table, [row])}. Rename one.`;
      throw new FairError("duplicate-column", message, { column: name });
    }
  }
}

/** The column of that name, or else the one that has it in another letter case or spacing, if there is one. */
export function findColumn(table: Table, name: string): TableColumn | undefined {
  const column = table.columns.find((column) => column.name === name) ?? findInAnyCase(table, name);
  if (column) checkRepeats(table, column);
  return column;
}

/** The column of that name, or an error that suggests the nearest. `role` says why it is needed. */
export function getColumn(table: Table, name: string, role: string = ""): TableColumn {
  const column = findColumn(table, name);
  if (column) return column;
  const names = table.columns.map((other) => typeable(other.name));
  const hint = suggest(name, names) || (names.length > 0 ? ` Its columns are ${quoteList(names, 30)}.` : "");
  throw new FairError("unknown-column", `The data has no column ${quote(name)}${role && ` (${role})`}.${hint}`, {
    column: name,
  });
}

function take<Value>(values: ArrayLike<Value>, rows: ArrayLike<number>): Value[] {
  const taken = new Array<Value>(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** The given rows, in the given order; an index may repeat. */
export function takeRows(table: Table, rows: ArrayLike<number>): Table {
  return {
    columns: table.columns.map((column) => ({ ...column, cells: take(column.cells, rows) })),
    rowCount: rows.length,
    ...(table.lines && { lines: take(table.lines, rows) }),
    ...(table.indices && { indices: take(table.indices, rows) }),
  };
}

/** The table without the given rows. With none to leave out, it is the same table. */
export function withoutRows(table: Table, rows: readonly number[]): Table {
  if (rows.length === 0) return table;
  const gone = new Set(rows);
  const kept = Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => !gone.has(row));
  return takeRows(table, kept);
}

/** The table with new cells in the named columns, and in their repeats, which would give the old ones away. Other columns are shared, not copied. */
export function replaceCells(table: Table, cells: ReadonlyMap<string, ArrayLike<unknown>>): Table {
  const byHeader = new Map<string | undefined, ArrayLike<unknown>>();
  const names = new Set<string>();
  for (const { name } of table.columns) names.add(name);
  for (const [name, value] of cells) byHeader.set(names.has(name) ? name : findInAnyCase(table, name)?.name, value);
  const replace = (column: TableColumn): TableColumn => {
    const replacement = byHeader.get(column.name) ?? byHeader.get(column.repeats ?? column.name);
    return replacement ? { ...column, cells: replacement } : column;
  };
  return { ...table, columns: table.columns.map(replace) };
}

/** How many rows at fault an error names. */
export const ROWS_NAMED = 5;

/** Names the first few rows as the user would look for them: "lines 4, 9" or "row index 2". */
export function nameRows(table: Table, rows: readonly number[]): string {
  const { lines, indices } = table;
  const shown = rows.slice(0, ROWS_NAMED).map((row) => (lines ?? indices)?.[row] ?? row);
  const noun = lines ? ["line", "lines"] : ["row index", "row indices"];
  return `${noun[rows.length > 1 ? 1 : 0]} ${shown.join(", ")}${rows.length > ROWS_NAMED ? ", …" : ""}`;
}
