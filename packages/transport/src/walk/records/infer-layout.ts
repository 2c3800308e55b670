// From the training rows to how all rows are read.
import { type ColumnSchema, FairError, inferSchema, type KindDeclaration, type Table, type Warning } from "@fair/core";
import {
  cutsOf,
  findColumn,
  getColumn,
  nameRows,
  plural,
  quote,
  rangesIn,
  readBands,
  readColumn,
  replaceCells,
  type WithLevels,
} from "@fair/core/internal";
import { findBreaches, measureRounding } from "../../rules/rows.js";
import { ruleBookOf } from "../../rules/rule-book.js";
import { findBlanks, stateSchema } from "./blanks.js";
import { chooseGroups, findParticipants } from "./groups.js";
import { type Band, BYSTANDER, type Layout, ownVariables, rankName, schemaOf } from "./layout.js";
import { isUnordered, orderOfAppearance, placesIn } from "./level-order.js";
import { measurePadding } from "./padding.js";
import { readRecords } from "./read.js";
import { columnsIn, rowsWhere } from "./records.js";
import type { TrainingRoles } from "./roles.js";

/** A rule that more rows break than this share is a mistake, and not a rule with exceptions. */
const MOST_BREAKING = 0.05;

/** Says which of two tables an error is about. */
export function inTestData<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FairError)) throw error;
    throw new FairError(error.code, `In the test data: ${error.message}`, error.details);
  }
}

/** One column of both tables. Test rows go first, so that an error that can only be theirs names their own row numbers. */
function bothOf(train: Table, test: Table | undefined, name: string): Table {
  const more = test && findColumn(test, name);
  if (!more) return train;
  const column = getColumn(train, name);
  const cells = [...Array.from(more.cells), ...Array.from(column.cells)];
  const lines = test.lines && [...Array.from(test.lines), ...new Array(train.rowCount).fill(0)];
  return { columns: [{ ...column, cells }], rowCount: cells.length, lines };
}

function inferAttribute(table: Table, roles: TrainingRoles): Pick<Layout, "protectedColumns" | "bands"> {
  const kinds = new Map(Object.entries(roles.kinds ?? {}));
  const protectedColumns = roles.protectedColumns.map((name): WithLevels<ColumnSchema> => {
    const cuts = cutsOf(roles.bands, name);
    if (cuts) return { name, kind: "nominal", levels: readBands(table, name, cuts).levels };
    const declared = kinds.get(name);
    const { levels, na }: Exclude<KindDeclaration, string> = typeof declared === "object" ? declared : {};
    return inferSchema(table, name, { kind: "nominal", levels, na }) as WithLevels<ColumnSchema>;
  });
  const bands = Object.entries(roles.bands ?? {}).map(
    ([name, cuts]): Band => ({ name, cuts: [...cuts], quantiles: [], ranges: rangesIn(table, name, cuts) }),
  );
  return { protectedColumns, ...(bands.length > 0 && { bands }) };
}

export function inferLayout(train: Table, test: Table | undefined, roles: TrainingRoles): Layout {
  const kinds = new Map(Object.entries(roles.kinds ?? {}));
  const attribute = inferAttribute(train, roles);
  const sides = { ...attribute, ...chooseGroups(train, attribute, roles.to, roles.from) };
  const takesPart = findParticipants(train, sides);
  const cleared = (name: string): unknown[] =>
    Array.from(getColumn(train, name).cells, (cell, row) => (takesPart?.[row] ? cell : null));
  const modelled = takesPart
    ? replaceCells(train, new Map(roles.variables.map((name) => [name, cleared(name)])))
    : train;
  const { missing = "learn" } = roles;
  const hasStates = roles.isWalk && (missing === "learn" || missing === "keep");
  const found = roles.variables.toSorted().map((name) => {
    // Test rows help to fit, so their levels, fractions and blanks count too.
    const both = bothOf(modelled, roles.inputs.includes(name) ? test : undefined, name);
    const own = inferSchema(modelled, name, kinds.get(name));
    const schema = both === modelled ? own : inTestData(() => inferSchema(both, name, kinds.get(name)));
    const counts = (row: number): boolean => takesPart?.[row - both.rowCount + train.rowCount] !== false;
    return { schema, blanks: (hasStates && findBlanks(both, schema, counts)) || [] };
  });
  const [columns, blanks] = [found.map(({ schema }) => schema), found.flatMap((one) => one.blanks)];
  const ranks = (sides.bands ?? []).map(({ name }): ColumnSchema => ({ name: rankName(name), kind: "continuous" }));
  const variables = [...columns, ...blanks.map(stateSchema), ...ranks];
  const padding = variables.map(({ name, levels, notation, states }, i) =>
    levels || notation || i >= columns.length ? 0 : measurePadding(getColumn(modelled, name).cells, states),
  );
  const keysOf = (schema: ColumnSchema, i: number): number[] | null => {
    const codes = i < columns.length && isUnordered(schema) && readColumn(modelled, schema).values;
    return codes ? [...placesIn(orderOfAppearance(schema, codes, codes.keys()))] : null;
  };
  return {
    ...sides,
    ...(roles.id === undefined && { levelKeys: variables.map(keysOf) }),
    // Until the rows are read, the shares only say that everyone moves.
    ...(roles.target === "barycenter" && { shares: [] }),
    ...(padding.some(Boolean) && { padding }),
    ...(roles.counts !== undefined && { counts: roles.counts }),
    ...(blanks.length > 0 && { blanks }),
    strength: roles.strength ?? 1,
    variables,
    inputs: roles.inputs.toSorted(),
    outcome: roles.outcome,
    id: roles.id,
    missing,
  };
}

/** Adds what the rows must show before they can be checked: how each derived column is rounded, and which rules have exceptions. */
export function withConstraints(
  table: Table,
  layout: Layout,
  { constraints }: TrainingRoles,
): { layout: Layout; warnings: Warning[] } {
  if (!constraints) return { layout, warnings: [] };
  const book = ruleBookOf({ ...layout, constraints });
  const names = ownVariables(layout).map(({ name }) => name);
  const { records, table: kept } = readRecords(table, { ...layout, counts: undefined }, names, { isTraining: true });
  const columns = columnsIn(layout, records, book.names);
  const rows = rowsWhere(records.group.length, (row) => records.group[row] !== BYSTANDER);
  const formulas = book.formulas.map((formula) => {
    const { kind, levels } = schemaOf(layout, book.names[formula.slot]);
    return { text: formula.text, ...(!levels && measureRounding(formula, columns, rows, kind === "integer")) };
  });
  const broken = findBreaches({ ...book, formulas: [] }, kept, columns, rows).filter(
    (breach) => breach.rows.length <= MOST_BREAKING * rows.length,
  );
  const warnings = broken.map(({ text, rows: few }): Warning => {
    const message = `The rule ${quote(text)} is broken in ${plural(few.length, "row")}, at ${nameRows(kept, few)}. It binds the twins of everyone else.`;
    return { code: "rule-exceptions", message };
  });
  const withExceptions = broken.length > 0 ? broken.map(({ text }) => text) : undefined;
  return { layout: { ...layout, constraints: { rules: constraints.rules, withExceptions, formulas } }, warnings };
}
