// Pairs the original rows with the adapted ones, and sorts them into groups.
import {
  type Column,
  type ColumnKind,
  type Data,
  FairError,
  inferSchema,
  type Label,
  type Notation,
  type Table,
  takeRows,
  toTable,
} from "@fair/core";
import {
  cutsOf,
  encodeColumn,
  findGroup,
  type Group,
  getColumn,
  groupRows,
  is,
  isMissing,
  quote,
  readBands,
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
  /** The words and codes that stand for no value. */
  readonly states?: readonly string[];
  /** How the column spells its dates or formatted numbers. */
  readonly notation?: Notation;
  /** What adaptation does with the variable. A transport lists only those that moved, and gives no role. */
  readonly role?: "protected" | "adapted" | "resolving" | "unchanged";
}

/** Rows before and after they were moved to the baseline. */
export interface BeforeAndAfter {
  /** The original rows. */
  readonly data: Data;
  /** The same rows after adaptation, in the same order, such as `fit.data`. */
  readonly adapted: Data;
  /** The `summary` of `adapt` or `transport`, or as much of one as this. */
  readonly summary: {
    /** The column or columns that hold the groups. */
    readonly protectedAttribute: string | readonly string[];
    /** The cuts of each protected column that was put into bands. */
    readonly bands?: Readonly<Record<string, readonly number[]>>;
    /** The group that the others were moved to. The labels of several columns are joined by " & ". */
    readonly baseline?: string;
    /** With "barycenter" every group moved, and the baseline's twins stand for the target. */
    readonly target?: string;
    /** How far people were moved, from 0 to 1. Default: 1. */
    readonly strength?: number;
    /** The column of how many people each row stands for. */
    readonly counts?: string;
    /** For a transport, the one group that was moved. */
    readonly from?: string;
    /** For a transport, the group that it was moved to, in place of `baseline`. */
    readonly to?: string;
    /** The outcome's column. */
    readonly outcome?: string;
    /** The column of row weights. */
    readonly weights?: string;
    /** The modelled variables. */
    readonly variables?: readonly VariableSummary[];
    /** When "drop", `adapted` may lack the rows in which one of `variables` is missing. */
    readonly missing?: string;
  };
  /** The indices of the rows of `data` that `adapted` lacks: `fit.dropped`. Default: worked out from the summary. */
  readonly dropped?: readonly number[];
  /** With counts, the row of `data` that each row of `adapted` came from: `fit.sources`. */
  readonly sources?: ArrayLike<number>;
}

export interface Populations {
  readonly baseline: Group;
  readonly isBarycenter: boolean;
  /** The groups that moved, largest first. */
  readonly others: readonly Group[];
  readonly weights: Float64Array | undefined;
  readonly hasCounts: boolean;
  readonly read: (name: string) => { before: Column; after: Column };
}

function withoutDropped(table: Table, rowCount: number, { summary, dropped, sources }: BeforeAndAfter): Table {
  if (sources?.length === rowCount) return takeRows(table, sources);
  if (table.rowCount === rowCount) return table;
  const { variables = [], missing } = summary;
  const columns = missing === "drop" && !dropped ? variables.map(({ name }) => getColumn(table, name).cells) : [];
  const absent = new Set(dropped);
  const rows = Array.from({ length: table.rowCount }, (_, row) => row);
  const complete = rows.filter((row) => !absent.has(row) && !columns.some((cells) => isMissing(cells[row])));
  if (complete.length === rowCount) return takeRows(table, complete);
  const message = `The data has ${table.rowCount} rows and the adapted data ${rowCount}, so they cannot be paired. Pass the rows that were adapted, and fit.dropped as "dropped".`;
  throw new FairError("mismatched-rows", message);
}

export function groupNamed(groups: readonly Group[], label: Label): Group {
  return findGroup(groups, label, { role: "group", anyCase: true });
}

export function readPopulations(owner: string, adaptation: BeforeAndAfter): Populations {
  const { data, adapted, summary } = adaptation ?? {};
  demand(
    data &&
      adapted &&
      is.either(is.text, is.texts).accepts(summary?.protectedAttribute) &&
      (summary.baseline ?? summary.to) !== undefined,
    owner,
    "{ data, adapted, summary }: the original rows, fit.data and fit.summary",
  );
  const after = toTable(adapted);
  const before = withoutDropped(toTable(data), after.rowCount, adaptation);
  const readBefore = (name: string, fallback?: ColumnKind): Column => {
    const cuts = cutsOf(summary.bands, name);
    if (cuts) return readBands(before, name, cuts);
    const {
      kind = fallback,
      levels,
      notation,
      states,
    } = summary.variables?.find((variable) => variable.name === name) ?? {};
    if (kind && notation) return encodeColumn(before, { name, kind, notation, states });
    return encodeColumn(before, inferSchema(before, name, kind && { kind, levels, na: states }));
  };
  const protectedColumns = [summary.protectedAttribute].flat().map((name) => readBefore(name, "nominal"));
  const groups = groupRows(protectedColumns).sort((a, b) => b.rows.length - a.rows.length);
  const baseline = groupNamed(groups, (summary.baseline ?? summary.to) as string);
  if (groups.length === 1) {
    const message = `Every row of the data is in the baseline ${quote(baseline.label)}. Pass the original rows as data, and the adapted ones as adapted.`;
    throw new FairError("single-group", message);
  }
  const isBarycenter = summary.target === "barycenter";
  const weights = summary.weights === undefined ? undefined : readWeights(before, summary.weights);
  const counts = summary.counts === undefined ? undefined : readWeights(after, summary.counts);
  return {
    baseline,
    isBarycenter,
    others:
      summary.from === undefined
        ? groups.filter((group) => isBarycenter || group !== baseline)
        : [groupNamed(groups, summary.from)],
    weights: counts?.map((count, row) => count * (weights?.[row] ?? 1)) ?? weights,
    hasCounts: counts !== undefined,
    read: (name) => {
      const column = readBefore(name);
      const cuts = cutsOf(summary.bands, name);
      return { before: column, after: cuts ? readBands(after, name, cuts) : encodeColumn(after, column) };
    },
  };
}
