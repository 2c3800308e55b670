import { type ColumnSchema, FairError, inferSchema, type KindDeclaration, type Table, type Warning } from "@fair/core";
import type { WithLevels } from "@fair/core/internal";
import {
  type Bands,
  codeWarnings,
  cutsOf,
  findColumn,
  getColumn,
  isMissing,
  plural,
  quote,
  readBands,
  readColumn,
  withoutRows,
  withPlainNumbers,
} from "@fair/core/internal";
import { measureRounding } from "../../rules/rows.js";
import { ruleBookOf } from "../../rules/rule-book.js";
import { withBandQuantiles } from "./bands.js";
import { countsWarnings } from "./counts.js";
import { checkGroupSizes, chooseGroups, type GroupName, groupShares, withoutBystanders } from "./groups.js";
import { BYSTANDER, type Constraints, type Layout, type MissingPolicy, schemaOf } from "./layout.js";
import { isUnordered, orderOfAppearance, placesIn } from "./level-order.js";
import { measurePadding } from "./padding.js";
import { identifyPeople, idText } from "./people.js";
import { type Reading, readRecords } from "./read.js";
import { columnsIn, joinRecords, type Records, rowsWhere, valuesOf } from "./records.js";
import { tagPeople } from "./tags.js";

/** Options on how rows are read, shared by every method. */
export interface TableOptions {
  /** The kind, and the level order, of any column whose inferred one is wrong. */
  readonly kinds?: Readonly<Record<string, KindDeclaration>>;
  /** A column that identifies people. With it, a person's twin does not depend on the batch or the row order. */
  readonly id?: string;
  /** A column of survey or inverse-selection weights, which enter every fit and summary. */
  readonly weights?: string;
  /**
   * A column of how many people each row stands for. The result is that of a table with a row for each of them, and a
   * row comes back as several, with their counts, where its people get different twins.
   */
  readonly counts?: string;
  /**
   * How far people move, from 0 (the record as observed) to 1 (the full twin, and the default). A number moves that
   * share of the way, and a category changes with that probability. Above 0, the protected column holds the target's value.
   */
  readonly strength?: number;
  /**
   * For a missing cell in a modelled column: "error" (the default); "drop" the row, and count it; or "keep" the
   * cell missing, in which case it counts as a value of its own for the variables that depend on it.
   */
  readonly missing?: MissingPolicy;
}

export interface TrainingRoles extends TableOptions {
  readonly protectedColumns: readonly string[];
  readonly bands?: Bands;
  readonly to?: GroupName;
  /** With "barycenter", `to` only names the reference group, and defaults to the largest. */
  readonly target?: "baseline" | "barycenter";
  readonly constraints?: Constraints;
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
  if (roles.counts !== undefined) {
    getColumn(table, roles.counts, "the counts");
    if ([...roles.variables, ...roles.protectedColumns, roles.id, roles.weights].includes(roles.counts)) {
      const message = `The column of counts, ${quote(roles.counts)}, cannot also be a variable, the ID or the weights.`;
      throw new FairError("invalid-option", message, { column: roles.counts });
    }
  }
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
  const protectedColumns = roles.protectedColumns.map((name): WithLevels<ColumnSchema> => {
    const cuts = cutsOf(roles.bands, name);
    if (cuts) return { name, kind: "nominal", levels: readBands(train, name, cuts).levels };
    const declared = kinds.get(name);
    const levels = typeof declared === "object" ? declared.levels : undefined;
    return inferSchema(train, name, { kind: "nominal", levels }) as WithLevels<ColumnSchema>;
  });
  const bands = Object.entries(roles.bands ?? {}).map(([name, cuts]) => ({ name, cuts: [...cuts], quantiles: [] }));
  const attribute = { protectedColumns, ...(bands.length > 0 && { bands }) };
  const sides = { ...attribute, ...chooseGroups(train, attribute, roles.to, roles.from) };
  const modelled = withoutBystanders(train, sides, roles.variables);
  const infer = (name: string): ColumnSchema =>
    inferFromBoth(modelled, roles.inputs.includes(name) ? test : undefined, name, kinds.get(name));
  const variables = roles.variables.toSorted().map(infer);
  const padding = variables.map(({ name, levels, notation }) =>
    levels || notation ? 0 : measurePadding(getColumn(modelled, name).cells),
  );
  const keysOf = (schema: ColumnSchema): number[] | null => {
    const codes = isUnordered(schema) && readColumn(modelled, schema).values;
    return codes ? [...placesIn(orderOfAppearance(schema, codes, codes.keys()))] : null;
  };
  return {
    ...sides,
    ...(roles.id === undefined && { levelKeys: variables.map(keysOf) }),
    // Until the rows are read, the shares only say that everyone moves.
    ...(roles.target === "barycenter" && { shares: [] }),
    ...(padding.some(Boolean) && { padding }),
    ...(roles.counts !== undefined && { counts: roles.counts }),
    strength: roles.strength ?? 1,
    variables,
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

/** How each derived column is rounded, which the rows must show before they can be checked against its formula. */
function withConstraints(table: Table, layout: Layout, constraints: Constraints | undefined): Layout {
  if (!constraints) return layout;
  const book = ruleBookOf({ ...layout, constraints });
  const { records } = readRecords(
    table,
    { ...layout, counts: undefined },
    layout.variables.map(({ name }) => name),
    {},
  );
  const columns = columnsIn(layout, records, book.names);
  const rows = rowsWhere(records.group.length, (row) => records.group[row] !== BYSTANDER);
  const formulas = book.formulas.map((formula) => {
    const { kind, levels } = schemaOf(layout, book.names[formula.slot]);
    return { text: formula.text, ...(!levels && measureRounding(formula, columns, rows, kind === "integer")) };
  });
  return { ...layout, constraints: { rules: constraints.rules, formulas } };
}

/** Without a baseline, the largest group is the reference. */
function withShares(layout: Layout, records: Records, { to }: TrainingRoles): Layout {
  if (!layout.shares) return layout;
  const shares = groupShares(layout, records);
  return { ...layout, shares, target: to === undefined ? shares.indexOf(Math.max(...shares)) : layout.target };
}

function copiesWarnings(copies: number, { counts }: Layout): Warning[] {
  const message = `${plural(copies, "row")} repeat another in every modelled column, far more than chance explains. Such rows count as one person in ranks and resamples. Check for a table that was stacked or joined twice.`;
  return copies > 0 && counts === undefined ? [{ code: "repeated-rows", message }] : [];
}

function readBoth(table: Table, testTable: Table | undefined, roles: TrainingRoles): Training {
  const inferred = withConstraints(table, inferLayout(table, testTable, roles), roles.constraints);
  const read = (rows: Table, names: readonly string[], firstRow: number): [Reading, copies: number] => {
    const reading = readRecords(rows, inferred, names, { weights: roles.weights, isTraining: true, firstRow });
    const { records, copies } = identifyPeople(reading.table, inferred, reading.records);
    return [{ ...reading, records: { ...records, tags: tagPeople(reading.table, inferred.id, records) } }, copies];
  };
  const [train, copies] = read(
    table,
    inferred.variables.map((schema) => schema.name),
    0,
  );
  const layout = withShares(inferred, train.records, roles);
  const warnings = copiesWarnings(copies, layout);
  if (!testTable) return { layout, train, records: train.records, warnings };
  const [test] = inTestData(() => read(testTable, layout.inputs, table.rowCount));
  return { layout, train, test, records: joinRecords(train.records, test.records, layout.inputs), warnings };
}

/** Checks the roles against the data, infers the layout, and reads the rows. */
export function readTraining(written: Table, testTable: Table | undefined, roles: TrainingRoles): Training {
  checkColumns(written, roles);
  const table = withPlainNumbers(written, roles.variables);
  const test = testTable?.rowCount ? withPlainNumbers(testTable, roles.variables) : undefined;
  let read = readBoth(table, test, roles);
  const dropped = read.train.dropped.length + (read.test?.dropped.length ?? 0);
  const warnings: Warning[] = [];
  if (dropped > 0) {
    if (read.train.kept.length === 0) throw new FairError("no-rows", "Every training row has a missing value.");
    read = readKeptRows([table, test], read, roles);
    warnings.push({ code: "dropped-rows", message: `Dropped ${plural(dropped, "row")} with missing values.` });
  }
  warnings.push(
    ...countsWarnings(read.layout, read.train.records, roles.weights),
    ...read.layout.variables.flatMap((schema) =>
      Object.hasOwn(roles.kinds ?? {}, schema.name)
        ? []
        : codeWarnings({ ...schema, values: valuesOf(read.train.records, schema.name) }),
    ),
    ...checkGroupSizes(read.layout, read.train.records),
    ...repeatedIdWarnings(table, roles.id),
    ...read.warnings,
  );
  return { ...read, layout: withBandQuantiles(read.layout, read.train), warnings };
}

/** Reads again what is left, so that a level or group that occurs only in dropped rows leaves no trace. */
function readKeptRows([table, test]: [Table, Table | undefined], first: Training, roles: TrainingRoles): Training {
  const again = readBoth(
    withoutRows(table, first.train.dropped),
    test && withoutRows(test, first.test?.dropped ?? []),
    roles,
  );
  const restore = (reading: Reading, { kept, dropped }: Reading): Reading => {
    const indices = [...new Set(kept)];
    return { ...reading, kept: reading.kept.map((row) => indices[row]), dropped };
  };
  return {
    ...again,
    train: restore(again.train, first.train),
    test: again.test && first.test && restore(again.test, first.test),
  };
}
