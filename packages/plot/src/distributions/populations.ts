// Pairs the original rows with the adapted ones, and sorts them into groups.
import {
  type Column,
  type ColumnKind,
  type Data,
  FairError,
  inferSchema,
  type Table,
  takeRows,
  toTable,
} from "@fair/core";
import {
  encodeColumn,
  getColumn,
  is,
  isMissing,
  levelFinder,
  quote,
  quoteList,
  readWeights,
} from "@fair/core/internal";
import { demand } from "../drawing/figure.js";

/** What a summary says of one variable. */
export interface VariableSummary {
  /** The column's name. */
  readonly name: string;
  /** The column's kind. Default: inferred from the data. */
  readonly kind?: ColumnKind;
  /** The column's levels, in order. */
  readonly levels?: readonly string[];
  /** What adaptation does with the variable. */
  readonly role?: "protected" | "adapted" | "resolving" | "unchanged";
}

/** Rows before and after they were moved to the baseline. */
export interface BeforeAndAfter {
  /** The original rows. */
  readonly data: Data;
  /** The same rows after adaptation, in the same order, such as `fit.data`. */
  readonly adapted: Data;
  /** A fit's `summary`, or as much of one as this. */
  readonly summary: {
    /** The column or columns that hold the groups. */
    readonly protectedAttribute: string | readonly string[];
    /** The group that the others were moved to. The labels of several columns are joined by " & ". */
    readonly baseline: string;
    /** The outcome's column. */
    readonly outcome?: string;
    /** The column of row weights. */
    readonly weights?: string;
    /** The modelled variables. */
    readonly variables?: readonly VariableSummary[];
    /** When "drop", `adapted` may lack the rows in which one of `variables` is missing. */
    readonly missing?: string;
  };
}

export interface Group {
  readonly label: string;
  readonly rows: readonly number[];
}

export interface Populations {
  readonly baseline: Group;
  /** The other groups, largest first. */
  readonly others: readonly Group[];
  readonly weights: Float64Array | undefined;
  readonly read: (name: string) => { before: Column; after: Column };
}

function withoutDropped(table: Table, rowCount: number, { variables = [], missing }: BeforeAndAfter["summary"]): Table {
  if (table.rowCount === rowCount) return table;
  const columns = missing === "drop" ? variables.map(({ name }) => getColumn(table, name).cells) : [];
  const rows = Array.from({ length: table.rowCount }, (_, row) => row);
  const complete = rows.filter((row) => !columns.some((cells) => isMissing(cells[row])));
  if (complete.length === rowCount) return takeRows(table, complete);
  const message = `The data has ${table.rowCount} rows and the adapted data ${rowCount}, so they cannot be paired. Pass the rows that were adapted.`;
  throw new FairError("mismatched-rows", message);
}

function groupRows(columns: readonly Column[], rowCount: number): Group[] {
  const groups = new Map<string, number[]>();
  for (let row = 0; row < rowCount; row++) {
    if (columns.some(({ values }) => Number.isNaN(values[row]))) continue;
    const label = columns.map(({ levels, values }) => levels?.[values[row]] ?? values[row]).join(" & ");
    if (!groups.has(label)) groups.set(label, []);
    groups.get(label)?.push(row);
  }
  return Array.from(groups, ([label, rows]) => ({ label, rows })).sort((a, b) => b.rows.length - a.rows.length);
}

export function readPopulations(owner: string, adaptation: BeforeAndAfter): Populations {
  const { data, adapted, summary } = adaptation ?? {};
  demand(
    data &&
      adapted &&
      is.either(is.text, is.texts).accepts(summary?.protectedAttribute) &&
      summary.baseline !== undefined,
    owner,
    "{ data, adapted, summary }: the original rows, fit.data and fit.summary",
  );
  const after = toTable(adapted);
  const before = withoutDropped(toTable(data), after.rowCount, summary);
  const readBefore = (name: string, fallback?: ColumnKind): Column => {
    const { kind = fallback, levels } = summary.variables?.find((variable) => variable.name === name) ?? {};
    return encodeColumn(before, inferSchema(before, name, levels ? { kind, levels } : kind));
  };
  const protectedColumns = [summary.protectedAttribute].flat().map((name) => readBefore(name, "nominal"));
  const groups = groupRows(protectedColumns, before.rowCount);
  const labels = groups.map(({ label }) => label);
  const baseline = groups[levelFinder(labels)(summary.baseline)];
  if (!baseline) {
    const message = `The baseline ${quote(summary.baseline)} is not among the data's groups: ${quoteList(labels)}.`;
    throw new FairError("unknown-group", message);
  }
  if (groups.length === 1) {
    const message = `Every row of the data is in the baseline ${quote(baseline.label)}. Pass the original rows as data, and the adapted ones as adapted.`;
    throw new FairError("single-group", message);
  }
  return {
    baseline,
    others: groups.filter((group) => group !== baseline),
    weights: summary.weights === undefined ? undefined : readWeights(before, summary.weights),
    read: (name) => {
      const column = readBefore(name);
      return { before: column, after: encodeColumn(after, column) };
    },
  };
}
