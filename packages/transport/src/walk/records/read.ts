import { FairError, type Table, takeRows } from "@fair/core";
import {
  extendKey,
  findColumn,
  getColumn,
  invalidCellsError,
  isMissing,
  missingCellsError,
  nameRows,
  quote,
  quoteList,
  type ReadColumn,
  readColumn,
  readWeights,
  withPlainNumbers,
} from "@fair/core/internal";
import { findBreaches } from "../../rules/rows.js";
import { ruleBookOf } from "../../rules/rule-book.js";
import { ranksInBands, readProtected } from "./bands.js";
import { readStates } from "./blanks.js";
import { invalidCounts, takeApart } from "./counts.js";
import { BYSTANDER, blanksOf, groupLabel, groupLabels, type Layout, rankName, schemaOf, stateName } from "./layout.js";
import { idKey } from "./people.js";
import { columnsIn, movingRows, type Records, rowsWhere, takeRecords, valuesOf } from "./records.js";

/** A row that was set aside instead of stopping the run. */
export interface RejectedRow {
  /** Its index in the input. */
  readonly row: number;
  /** The code of the error that it would have caused. */
  readonly code: FairError["code"];
  /** That error's message. */
  readonly message: string;
  /** The column at fault. */
  readonly column?: string;
}

export interface ReadPolicy {
  readonly unseen?: "error" | "flag";
  readonly badRows?: "error" | "reject";
  readonly firstRow?: number;
  readonly weights?: string;
  /** Set for rows that are fitted on, which must have the column of counts if there is one. */
  readonly isTraining?: boolean;
}

/** The rows of a table that a model can work on. */
export interface Reading {
  readonly table: Table;
  readonly records: Records;
  /** The index in the input of each row that is left. A counted row is there once for each of its people. */
  readonly kept: Int32Array;
  readonly dropped: readonly number[];
  readonly rejected: readonly RejectedRow[];
  /** For each variable, the input rows whose level was never seen, and which are read as missing. */
  readonly unseen: ReadonlyMap<string, readonly number[]>;
}

/** Decides the fate of rows that cannot be read: an error, a reject or a drop. */
class Screen {
  readonly dropped: Set<number> = new Set();
  readonly rejected: Map<number, RejectedRow> = new Map();

  constructor(
    readonly table: Table,
    readonly layout: Layout,
    readonly policy: ReadPolicy,
  ) {}

  refuse(rows: readonly number[], errorFor: (rows: readonly number[]) => FairError): void {
    if (rows.length > 0 && this.policy.badRows !== "reject") throw errorFor(rows);
    for (const row of rows.filter((row) => !this.rejected.has(row))) {
      const { code, message, details } = errorFor([row]);
      this.rejected.set(row, { row, code, message, column: details.column });
    }
  }

  missing(name: string, rows: readonly number[], remedy: string): void {
    if (this.layout.missing === "drop") for (const row of rows) this.dropped.add(row);
    else this.refuse(rows, (some) => missingCellsError(this.table, name, some, remedy));
  }
}

/** Adds the numbers of banded columns, and their ranks, to `values`. */
function readGroups(screen: Screen, values: Map<string, Float64Array>): Int32Array {
  const { table, layout } = screen;
  const columns = readProtected(table, layout);
  for (const column of columns) {
    screen.missing(
      column.name,
      column.missing,
      'Every row needs a group: fill them in, select the others with --where, or set missing to "drop".',
    );
    screen.refuse(column.invalid, (rows) => invalidCellsError(table, column, rows, true));
  }
  for (const band of layout.bands ?? []) {
    const numbers = columns.find(({ name }) => name === band.name)?.numbers as Float64Array;
    values.set(band.name, numbers).set(rankName(band.name), ranksInBands(band, numbers));
  }
  const codesAt = (row: number): number[] => columns.map((column) => column.values[row]);
  const known = new Map(layout.groups.map((codes, group) => [codes.length === 1 ? codes[0] : codes.join(), group]));
  const group = new Int32Array(table.rowCount);
  const strangers: number[] = [];
  for (let row = 0; row < group.length; row++) {
    group[row] = known.get(columns.length === 1 ? columns[0].values[row] : codesAt(row).join()) ?? BYSTANDER;
    if (group[row] === BYSTANDER && !layout.hasBystanders && !codesAt(row).some(Number.isNaN)) strangers.push(row);
  }
  screen.refuse(strangers, ([row]) => {
    const message = `The group ${quote(groupLabel(layout, codesAt(row)))}, at ${nameRows(table, [row])}, is not among those of the training data: ${quoteList(groupLabels(layout))}.`;
    return new FairError("unseen-level", message, { column: columns[0].name, rows: [row] });
  });
  return group;
}

/** Returns the rows whose level is unseen, when those are to be flagged. */
function screenVariable(screen: Screen, column: ReadColumn, group: Int32Array): readonly number[] {
  const takesPart = (row: number): boolean => group[row] !== BYSTANDER;
  const { layout, policy } = screen;
  const isLearning = layout.missing === "learn";
  if (layout.missing !== "keep" && !(isLearning && blanksOf(layout, column.name))) {
    const remedy = `${isLearning && !policy.isTraining ? "The training rows had none. " : ""}Fill them in, or set missing to "drop" or "keep".`;
    screen.missing(column.name, column.missing.filter(takesPart), remedy);
  }
  const invalid = column.invalid.filter(takesPart);
  if (column.levels && screen.policy.unseen === "flag") return invalid;
  screen.refuse(invalid, (rows) => invalidCellsError(screen.table, column, rows));
  return [];
}

/** In every group, though the target's IDs are never used: dropping only some groups' rows would select by group. */
function dropBlanks(screen: Screen, name: string | undefined, group: Int32Array): void {
  const cells = (name !== undefined && findColumn(screen.table, name)?.cells) || [];
  for (let row = 0; row < cells.length; row++) {
    if (group[row] !== BYSTANDER && isMissing(cells[row])) screen.dropped.add(row);
  }
}

function idKeys(screen: Screen, id: string, rows: Int32Array): Float64Array {
  const { cells } = getColumn(screen.table, id, "the ID, on which each person's draws depend");
  const keys = new Float64Array(cells.length);
  const blank: number[] = [];
  for (const row of rows) {
    if (isMissing(cells[row])) blank.push(row);
    else keys[row] = idKey(cells[row]);
  }
  screen.missing(id, blank, 'Every row needs an ID: fill them in, or set missing to "drop".');
  return keys;
}

function extendKeys(keys: Float64Array, column: Float64Array, rows: Int32Array): void {
  for (let i = 0; i < rows.length; i++) keys[rows[i]] = extendKey(keys[rows[i]], column[rows[i]]);
}

/** Position is part of the key, or identical rows would all move together. */
function contentKeys(screen: Screen, values: Records["values"], rows: Int32Array): Float64Array {
  const keys = new Float64Array(screen.table.rowCount);
  for (const row of rows) keys[row] = (screen.policy.firstRow ?? 0) + row;
  const { inputs, variables, levelKeys } = screen.layout;
  for (const name of inputs) {
    const own = levelKeys?.[variables.findIndex((schema) => schema.name === name)];
    const column = valuesOf({ values }, name);
    extendKeys(keys, own ? column.map((code) => own[code] ?? code) : column, rows);
  }
  return keys;
}

/** Refuses rows that break a rule which has no exceptions. A column that only the outcome makes optional is read if the rows have it. */
function screenRules(screen: Screen, group: Int32Array, values: Map<string, Float64Array>): void {
  const { table, layout } = screen;
  const book = ruleBookOf(layout);
  if (book.names.length === 0) return;
  for (const schema of layout.variables.filter(({ name }) => book.names.includes(name) && !values.has(name))) {
    if (findColumn(table, schema.name)) values.set(schema.name, readColumn(table, schema).values);
  }
  const among = rowsWhere(group.length, (row) => group[row] !== BYSTANDER && !screen.dropped.has(row));
  const columns = columnsIn(layout, { group, values }, book.names);
  for (const { text, rows, error } of findBreaches(book, table, columns, among)) {
    if (!layout.constraints?.withExceptions?.includes(text)) screen.refuse(rows, error);
  }
}

/** A name finds its column in any letter case, so "x" and "X" could be one column in two roles. */
function checkOneNameEach(table: Table, names: readonly string[]): void {
  const namesOf = new Map<string, string>();
  for (const name of names) {
    const header = findColumn(table, name)?.name ?? name;
    const other = namesOf.get(header) ?? name;
    if (other !== name) {
      const message = `${quote(other)} and ${quote(name)} both stand for the column ${quote(header)}. Use one spelling.`;
      throw new FairError("duplicate-column", message, { column: header });
    }
    namesOf.set(header, name);
  }
}

/** Reads the groups and the named variables, which must include the layout's inputs. */
export function readRecords(written: Table, layout: Layout, names: readonly string[], policy: ReadPolicy): Reading {
  const valued = [...layout.protectedColumns, ...layout.variables].map(({ name }) => name);
  const table = withPlainNumbers(written, [...valued, layout.counts, policy.weights]);
  const roles = [...layout.protectedColumns.map(({ name }) => name), ...names, layout.id, layout.counts];
  checkOneNameEach(
    table,
    roles.filter((name) => name !== undefined),
  );
  const screen = new Screen(table, layout, policy);
  const values = new Map<string, Float64Array>();
  const group = readGroups(screen, values);
  const unseen = new Map<string, readonly number[]>();
  for (const name of names) {
    if (name === layout.outcome) {
      const why = layout.inputs.includes(name) ? ", on which an adapted variable depends" : "";
      getColumn(table, name, `the outcome${why}`);
    }
    const column = readColumn(table, schemaOf(layout, name));
    const blanks = blanksOf(layout, name);
    if (blanks) values.set(stateName(name), readStates(table, layout, blanks, column));
    values.set(name, column.values);
    unseen.set(name, screenVariable(screen, column, group));
  }
  const counts =
    layout.counts !== undefined && (policy.isTraining || findColumn(table, layout.counts)) ? layout.counts : undefined;
  if (layout.missing === "drop")
    for (const name of [layout.id, policy.weights, counts]) dropBlanks(screen, name, group);
  if (counts !== undefined) {
    const [rows, error] = invalidCounts(table, counts, group);
    screen.refuse(
      rows.filter((row) => !screen.dropped.has(row)),
      error,
    );
  }
  screenRules(screen, group, values);
  const moving = movingRows(layout, group);
  const keys = layout.id === undefined ? contentKeys(screen, values, moving) : idKeys(screen, layout.id, moving);
  const kept = rowsWhere(table.rowCount, (row) => !screen.dropped.has(row) && !screen.rejected.has(row));
  const isWhole = kept.length === table.rowCount;
  const keptTable = isWhole ? table : takeRows(table, kept);
  const records = isWhole ? { group, values, keys } : takeRecords({ group, values, keys }, kept);
  const takesPart = (row: number): boolean => records.group[row] !== BYSTANDER;
  const weights = policy.weights === undefined ? undefined : readWeights(keptTable, policy.weights, takesPart);
  const whole = {
    table: keptTable,
    records: { group: records.group, values: records.values, keys: records.keys, weights },
    kept,
  };
  const rows = counts === undefined ? whole : takeApart(whole, counts, Boolean(policy.isTraining));
  return {
    table: rows.table,
    records: rows.records,
    kept: rows.kept,
    dropped: [...screen.dropped].filter((row) => !screen.rejected.has(row)).sort((a, b) => a - b),
    rejected: [...screen.rejected.values()].sort((a, b) => a.row - b.row),
    unseen,
  };
}
