import { type ColumnSchema, FairError, type Table, type Warning } from "@fair/core";
import { cellText, getColumn, isMissing, plural, quote, withoutRows, withPlainNumbers } from "@fair/core/internal";
import { ruleBookOf } from "../../rules/rule-book.js";
import { measureBands, ranksInBands } from "./bands.js";
import { findCategoryCodes } from "./category-codes.js";
import { countsWarnings } from "./counts.js";
import { checkGroupSizes, countByGroup, groupShares } from "./groups.js";
import { inferLayout, inTestData, withConstraints } from "./infer-layout.js";
import { columnOf, type Layout, ownVariables, rankName } from "./layout.js";
import { checkOutcomeEnds, stateWarnings, wildWarnings } from "./odd-cells.js";
import { identifyPeople, idText } from "./people.js";
import { withoutRareLabels } from "./rare-levels.js";
import { type Reading, readRecords } from "./read.js";
import { joinRecords, type Records, sharedColumn, valuesOf } from "./records.js";
import { checkColumns, type TrainingRoles } from "./roles.js";
import { tagPeople } from "./tags.js";

/** Training rows, and any test rows, ready to fit on. */
export interface Training {
  readonly layout: Layout;
  readonly train: Reading;
  readonly test?: Reading;
  /** The training rows and then the test rows. */
  readonly records: Records;
  readonly warnings: readonly Warning[];
}

function repeatedIdWarnings(table: Table, id: string | undefined): Warning[] {
  if (id === undefined) return [];
  const ids = Array.from(getColumn(table, id).cells).filter((cell) => !isMissing(cell));
  const repeats = ids.length - new Set(ids.map(idText)).size;
  if (repeats === 0) return [];
  const message = `The ID ${quote(id)} repeats in ${plural(repeats, "row")}. Rows with one ID share their random draws and are resampled together, which is right only if they are one person.`;
  return [{ code: "repeated-ids", message, column: id }];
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

/** The same rows with other values. */
function mapRecords({ train, test, records, ...rest }: Training, change: (rows: Records) => Records): Training {
  const changed = (reading: Reading): Reading => ({ ...reading, records: change(reading.records) });
  const own = changed(train);
  return { ...rest, train: own, test: test && changed(test), records: test ? change(records) : own.records };
}

function readBoth(table: Table, testTable: Table | undefined, roles: TrainingRoles): Training {
  const { layout: inferred, warnings } = withConstraints(table, inferLayout(table, testTable, roles), roles);
  const read = (rows: Table, names: readonly string[], firstRow: number): [Reading, copies: number] => {
    const reading = readRecords(rows, inferred, names, { weights: roles.weights, isTraining: true, firstRow });
    const { records, copies } = identifyPeople(reading.table, inferred, reading.records);
    return [{ ...reading, records: { ...records, tags: tagPeople(reading.table, inferred.id, records) } }, copies];
  };
  const names = ownVariables(inferred).map(({ name }) => name);
  const [train, copies] = read(table, names, 0);
  const layout = withShares(inferred, train.records, roles);
  warnings.push(...copiesWarnings(copies, layout));
  if (!testTable) return { layout, train, records: train.records, warnings };
  const [test] = inTestData(() => read(testTable, layout.inputs, table.rowCount));
  const shared = [...test.records.values.keys()].filter(
    (name) => !names.includes(columnOf(layout, name)) || layout.inputs.includes(columnOf(layout, name)),
  );
  return { layout, train, test, records: joinRecords(train.records, test.records, shared), warnings };
}

/** Reads the rows that are not dropped. Whole numbers that turn out to be codes are read again, as categories. */
function readUsable(tables: [Table, Table | undefined], roles: TrainingRoles): Training {
  const first = readBoth(...tables, roles);
  const dropped = first.train.dropped.length + (first.test?.dropped.length ?? 0);
  if (first.train.kept.length === 0) throw new FairError("no-rows", "Every training row has a missing value.");
  const read = dropped > 0 ? readKeptRows(tables, first, roles) : first;
  const kinds = new Map(Object.entries(roles.kinds ?? {}));
  const taken = [roles.outcome, ...ruleBookOf(read.layout).names];
  const declaredOf = (name: string): object =>
    typeof kinds.get(name) === "string" ? { kind: kinds.get(name) } : Object(kinds.get(name));
  const open = roles.variables.filter((name) => !taken.includes(name) && !("kind" in declaredOf(name)));
  const { names, warnings } = findCategoryCodes(read.layout, read.train.records, open);
  if (names.length > 0) {
    for (const name of names) kinds.set(name, { ...declaredOf(name), kind: "nominal" });
    const again = readUsable(tables, { ...roles, kinds: Object.fromEntries(kinds) });
    return { ...again, warnings: [...warnings.filter(({ column = "" }) => names.includes(column)), ...again.warnings] };
  }
  if (dropped > 0) {
    const sides = [first.train, first.test].flatMap((side, i) =>
      side ? [{ table: tables[i] as Table, rows: side.dropped }] : [],
    );
    const message = `Dropped ${plural(dropped, "row")} with missing values: ${countByGroup(first.layout, sides)}.`;
    warnings.unshift({ code: "dropped-rows", message });
  }
  return { ...read, warnings: [...warnings, ...read.warnings] };
}

function withBands(read: Training): Training {
  if (!read.layout.bands) return read;
  const bands = measureBands(read.layout.bands, read.train.records);
  return mapRecords({ ...read, layout: { ...read.layout, bands } }, (rows) => {
    const ranks = bands.map((band) => [rankName(band.name), ranksInBands(band, valuesOf(rows, band.name))] as const);
    return { ...rows, values: new Map([...rows.values, ...ranks]) };
  });
}

/** Labels stay where the user wrote them, and where a gap is measured in their numbers. */
function withPublicLabels(read: Training, { kinds = {}, constraints, outcome, positive }: TrainingRoles): Training {
  const texts = [...(constraints?.rules ?? []), ...(constraints?.formulas ?? []).map(({ text }) => text)].join("\n");
  const isPublic = ({ name, kind }: ColumnSchema, level: string): boolean =>
    columnOf(read.layout, name) !== name ||
    (Object.hasOwn(kinds, name) && "levels" in Object(kinds[name])) ||
    (name === outcome && (kind !== "nominal" || level === cellText(positive))) ||
    (ruleBookOf(read.layout).names.includes(name) && (kind !== "nominal" || texts.includes(level)));
  const { layout, recode } = withoutRareLabels(read.layout, read.records, isPublic);
  return mapRecords({ ...read, layout }, recode);
}

/** Checks the roles against the data, infers the layout, and reads the rows. */
export function readTraining(written: Table, testTable: Table | undefined, roles: TrainingRoles): Training {
  checkColumns(written, roles);
  const table = withPlainNumbers(written, roles.variables);
  const test = testTable?.rowCount ? withPlainNumbers(testTable, roles.variables) : undefined;
  const read = withBands(readUsable([table, test], roles));
  const { layout, train } = read;
  const kinds = new Map(Object.entries(roles.kinds ?? {}));
  const outcome = ownVariables(layout).find(({ name }) => name === roles.outcome && !roles.holdOutcome);
  if (outcome && !outcome.levels) checkOutcomeEnds(sharedColumn(outcome, train.records), kinds.get(outcome.name));
  const warnings = [
    ...ownVariables(layout).flatMap((schema) => [
      ...stateWarnings(table, schema, kinds.get(schema.name), schema.name === outcome?.name),
      ...(schema.levels ? [] : wildWarnings(train.table, sharedColumn(schema, train.records))),
    ]),
    ...countsWarnings(layout, train.records, roles.weights),
    ...checkGroupSizes(layout, train.records),
    ...repeatedIdWarnings(table, roles.id),
    ...read.warnings,
  ];
  return { ...(roles.isWalk ? withPublicLabels(read, roles) : read), warnings };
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
