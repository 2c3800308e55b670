import type { ColumnKind, KindDeclaration, Warning } from "@fair/core";
import type { ReadOptions } from "@fair/io";

export type Reading = Pick<ReadOptions, "encoding" | "delimiter" | "decimal" | "dateOrder" | "headerLine" | "sheet">;

/** A file and how to read it. Workers read it afresh, so the page itself never holds the rows. */
export interface Source {
  readonly file: File;
  readonly reading: Reading;
}

export type Clock = "date" | "time";

export interface ColumnProfile {
  readonly name: string;
  /** The first few different cells. */
  readonly samples: readonly string[];
  /** The kind that the cells suggest, unless they are ambiguous. */
  readonly kind?: ColumnKind;
  /** Why the column cannot be read as a kind, or without one being declared. */
  readonly problems: Partial<Record<ColumnKind | "inferred", string>>;
  /** Every different value, when there are few enough to choose from. */
  readonly values?: readonly string[];
  /** Set when `values` holds one spelling of labels that the cells write in several cases. */
  readonly merged?: boolean;
  /** For numbers, one from the middle that not everyone reaches, to offer as a cutoff. */
  readonly middle?: number;
  /** The words and codes among its numbers that seem to stand for no value. */
  readonly states?: readonly string[];
  /** Set for dates, which count as days since 1970, and for times of day, which count as hours. */
  readonly clock?: Clock;
}

export interface Dataset extends Source {
  /** Tells one opening from the next, so that views can start afresh with each. */
  readonly key: number;
  readonly rowCount: number;
  readonly columns: readonly ColumnProfile[];
  readonly warnings: readonly Warning[];
}

export function kindOf(column: ColumnProfile, declared: KindDeclaration | undefined): ColumnKind | undefined {
  if (declared === undefined) return column.kind;
  return typeof declared === "string" ? declared : (declared.kind ?? (declared.levels ? "ordinal" : column.kind));
}

export function isNumeric(kind: ColumnKind | undefined): boolean {
  return kind === "continuous" || kind === "integer";
}

export function columnOf(dataset: Dataset, name: string | undefined): ColumnProfile | undefined {
  return dataset.columns.find((column) => column.name === name);
}

export function absentFrom(dataset: Dataset, names: readonly string[]): string[] {
  return names.filter((name) => !columnOf(dataset, name));
}

/** Why a column cannot be read as it is declared, if it cannot. */
export function kindProblem(column: ColumnProfile, declared: KindDeclaration | undefined): string | undefined {
  const kind = declared && kindOf(column, declared);
  const levels = typeof declared === "object" && declared.levels;
  if (!levels) return column.problems[kind ?? "inferred"];
  return kind === "binary" && levels.length !== 2 ? `It has ${levels.length} values.` : undefined;
}
