// The metrics see bare arrays. This gives them the table's columns, and their errors the table's names.
import { FairError, isFairError, type Table } from "@fair/core";
import { findColumn, getColumn, isMissing, nameRows, quote, withoutNoValues } from "@fair/core/internal";
import type { Cells, GroupMetricsOptions } from "@fair/metrics";
import { readStudy, type Study } from "@fair/metrics/internal";
import { idText } from "@fair/transport/internal";
import type { AuditOptions } from "./options.js";

const COLUMN_OPTIONS = ["scores", "twinScores", "outcome", "weights"] as const;

export type Columns = Pick<GroupMetricsOptions, "groups" | "within" | "ids"> &
  Partial<Record<(typeof COLUMN_OPTIONS)[number], Cells>>;

const listed = (names: string | readonly string[] = []): string[] => [names].flat();

export function readColumns(table: Table, options: AuditOptions): Columns {
  const named = (names: readonly string[], role: string): Record<string, Cells> =>
    Object.fromEntries(names.map((name) => [name, withoutNoValues(getColumn(table, name, role))]));
  const [groups, within] = [listed(options.protectedAttribute), listed(options.within)];
  if (groups.length === 0) throw new FairError("missing-option", 'An audit needs "protectedAttribute", or a "model".');
  const both = within.find((name) => groups.includes(name));
  if (both !== undefined) {
    const message = `${quote(both)} holds the groups, so there is nothing to compare within it. Name another control column.`;
    throw new FairError("invalid-option", message, { column: both });
  }
  const ids = options.id === undefined ? undefined : getColumn(table, options.id, "the ID").cells;
  const given = COLUMN_OPTIONS.filter((key) => options[key] !== undefined);
  return {
    groups: named(groups, "the protected attribute"),
    within: within.length > 0 ? named(within, "a control column") : undefined,
    ids: ids && Array.from(ids, (cell) => (isMissing(cell) ? null : idText(cell))),
    ...Object.fromEntries(
      given.map((key) => [key, withoutNoValues(getColumn(table, options[key] as string, `the ${key}`))]),
    ),
  };
}

/** The rows that each group came with, though some may have been dropped from the study. */
export function groupSizes(whole: Table, study: Study, options: AuditOptions): Map<string, number> {
  const { groups, within } = readColumns(whole, options);
  const everyone = { groups, within, bands: options.bands, scores: new Float64Array(whole.rowCount) };
  const isWhole = study.everyone.rows.length === whole.rowCount || options.missing !== "drop";
  const all = isWhole ? study : readStudy({ ...everyone, missing: "drop" });
  return new Map(all.groups.map(({ label, rows }) => [label, rows.length]));
}

/** Runs `read`, whose errors name an option and an index, where a user looks for a column and a line. */
export function inTermsOf<Result>(table: Table, options: AuditOptions, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!isFairError(error)) throw error;
    const { column, rows = [] } = error.details;
    const isGroup = [options.protectedAttribute, options.within].flat().includes(column);
    const key = isGroup ? undefined : COLUMN_OPTIONS.find((key) => key === column);
    const name = (key && options[key]) ?? column;
    const message = error.message
      .replace(`The column ${quote(column)}`, () => `The column ${quote(name)}`)
      .replace(/row ind(?:ex|ices) \d+(?:, \d+)*/, (found) => (rows.length > 0 ? nameRows(table, rows) : found));
    throw new FairError(error.code, message, { ...error.details, column: name });
  }
}

/** The columns whose numbers are needed. A scorer may compute with any but the ID. */
export function valuedColumns(
  table: Table,
  options: AuditOptions,
  modelId: string | undefined,
): (string | undefined)[] {
  const { scorer, id = modelId, protectedAttribute, within } = options;
  if (!scorer) return [...listed(protectedAttribute), ...listed(within), ...COLUMN_OPTIONS.map((key) => options[key])];
  const idColumn = id === undefined ? undefined : findColumn(table, id);
  return table.columns.filter((column) => column !== idColumn).map(({ name }) => name);
}
