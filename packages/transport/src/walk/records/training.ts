import { type ColumnSchema, FairError, inferSchema, type KindDeclaration, type Table, type Warning } from "@fair/core";
import { findColumn, getColumn, isMissing, plural, quote } from "@fair/core/internal";
import { checkGroupSizes, chooseGroups, type GroupName, withoutBystanders } from "./groups.js";
import type { Layout, MissingPolicy } from "./layout.js";
import { findPeople, idText } from "./people.js";
import { type Reading, readRecords } from "./read.js";
import { joinRecords, type Records } from "./records.js";

/** Options on how rows are read, shared by every method. */
export interface TableOptions {
  /** The kind, and the level order, of any column whose inferred one is wrong. */
  readonly kinds?: Readonly<Record<string, KindDeclaration>>;
  /** A column that identifies people. With it, a person's twin does not depend on the batch or the row order. */
  readonly id?: string;
  /** A column of survey or inverse-selection weights, which enter every fit and summary. */
  readonly weights?: string;
  /**
   * For a missing cell in a modelled column: "error" (the default); "drop" the row, and count it; or "keep" the
   * cell missing, in which case it counts as a value of its own for the variables that depend on it.
   */
  readonly missing?: MissingPolicy;
}

export interface TrainingRoles extends TableOptions {
  readonly protectedColumns: readonly string[];
  readonly to: GroupName;
  readonly from?: GroupName;
  /** Every modelled column that is not protected. */
  readonly variables: readonly string[];
  /** The variables that new rows must have. */
  readonly inputs: readonly string[];
  readonly outcome?: string;
}

/** Training rows, and any test rows, ready to fit on. */
export interface Training {
  readonly layout: Layout;
  readonly train: Reading;
  readonly test?: Reading;
  /** The training rows and then the test rows. */
  readonly records: Records;
  readonly warnings: readonly Warning[];
}

function checkColumns(table: Table, roles: TrainingRoles): void {
  if (table.rowCount === 0) throw new FairError("no-rows", "The training data has no rows.");
  for (const name of roles.protectedColumns) getColumn(table, name, "the protected attribute");
  for (const name of roles.variables) getColumn(table, name, "a variable of the model");
  for (const name of Object.keys(roles.kinds ?? {})) getColumn(table, name, "named in kinds");
  if (roles.id === undefined) return;
  getColumn(table, roles.id, "the ID");
  if (roles.variables.includes(roles.id) || roles.protectedColumns.includes(roles.id)) {
    const message = `The ID ${quote(roles.id)} is also a variable of the model. Leave it out of the graph.`;
    throw new FairError("invalid-option", message, { column: roles.id });
  }
}

/** Test rows help to fit, so their levels and fractions count too. */
function inferFromBoth(
  train: Table,
  test: Table | undefined,
  name: string,
  declaration?: KindDeclaration,
): ColumnSchema {
  const schema = inferSchema(train, name, declaration);
  const more = test && findColumn(test, name);
  if (!more) return schema;
  const column = getColumn(train, name);
  // Test rows go first, so that an error, which can now only be theirs, names their own row numbers.
  const cells = [...Array.from(more.cells), ...Array.from(column.cells)];
  const lines = test.lines && [...Array.from(test.lines), ...new Array(train.rowCount).fill(0)];
  return inTestData(() =>
    inferSchema({ columns: [{ ...column, cells }], rowCount: cells.length, lines }, name, declaration),
  );
}

/** Says which of two tables an error is about. */
export function inTestData<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FairError)) throw error;
    throw new FairError(error.code, `In the test data: ${error.message}`, error.details);
  }
}

function inferLayout(train: Table, test: Table | undefined, roles: TrainingRoles): Layout {
  const kinds = new Map(Object.entries(roles.kinds ?? {}));
  const protectedColumns = roles.protectedColumns.map((name): Required<ColumnSchema> => {
    const declared = kinds.get(name);
    const levels = typeof declared === "object" ? declared.levels : undefined;
    return inferSchema(train, name, { kind: "nominal", levels }) as Required<ColumnSchema>;
  });
  const sides = { protectedColumns, ...chooseGroups(train, protectedColumns, roles.to, roles.from) };
  const modelled = withoutBystanders(train, sides, roles.variables);
  const infer = (name: string): ColumnSchema =>
    inferFromBoth(modelled, roles.inputs.includes(name) ? test : undefined, name, kinds.get(name));
  return {
    ...sides,
    variables: roles.variables.toSorted().map(infer),
    inputs: roles.inputs.toSorted(),
    outcome: roles.outcome,
    id: roles.id,
    missing: roles.missing ?? "error",
  };
}

function repeatedIdWarnings(table: Table, id: string | undefined): Warning[] {
  if (id === undefined) return [];
  const ids = Array.from(getColumn(table, id).cells).filter((cell) => !isMissing(cell));
  const repeats = ids.length - new Set(ids.map(idText)).size;
  if (repeats === 0) return [];
  const message = `The ID ${quote(id)} repeats in ${plural(repeats, "row")}. Rows with one ID share their random draws and are resampled together, which is right only if they are one person.`;
  return [{ code: "repeated-ids", message, column: id }];
}

/** Rows that are fitted on know whose they are, so that their ranks leave that person out. */
function asTrainingRows(reading: Reading, { id }: Layout): Reading {
  const { table, records } = reading;
  return { ...reading, records: { ...records, clusters: findPeople(table, id, records.group) } };
}

function readBoth(
  table: Table,
  testTable: Table | undefined,
  layout: Layout,
  weights?: string,
): Omit<Training, "warnings"> {
  const names = layout.variables.map((schema) => schema.name);
  const train = asTrainingRows(readRecords(table, layout, names, { weights }), layout);
  if (!testTable) return { layout, train, records: train.records };
  const policy = { weights, firstRow: table.rowCount };
  const test = inTestData(() => asTrainingRows(readRecords(testTable, layout, layout.inputs, policy), layout));
  return { layout, train, test, records: joinRecords(train.records, test.records) };
}

/** Checks the roles against the data, infers the layout, and reads the rows. */
export function readTraining(table: Table, testTable: Table | undefined, roles: TrainingRoles): Training {
  checkColumns(table, roles);
  const test = testTable?.rowCount ? testTable : undefined;
  let read = readBoth(table, test, inferLayout(table, test, roles), roles.weights);
  const dropped = read.train.dropped.length + (read.test?.dropped.length ?? 0);
  const warnings: Warning[] = [];
  if (dropped > 0) {
    if (read.train.kept.length === 0) throw new FairError("no-rows", "Every training row has a missing value.");
    read = readKeptRows(read, roles);
    warnings.push({ code: "dropped-rows", message: `Dropped ${plural(dropped, "row")} with missing values.` });
  }
  warnings.push(...checkGroupSizes(read.layout, read.train.records), ...repeatedIdWarnings(table, roles.id));
  return { ...read, warnings };
}

/** Reads again what is left, so that a level or group that occurs only in dropped rows leaves no trace. */
function readKeptRows(first: Omit<Training, "warnings">, roles: TrainingRoles): Omit<Training, "warnings"> {
  const [train, test] = [first.train.table, first.test?.table];
  const again = readBoth(train, test, inferLayout(train, test, roles), roles.weights);
  const restore = (reading: Reading, { kept, dropped }: Reading): Reading => ({ ...reading, kept, dropped });
  return {
    ...again,
    train: restore(again.train, first.train),
    test: again.test && first.test && restore(again.test, first.test),
  };
}
