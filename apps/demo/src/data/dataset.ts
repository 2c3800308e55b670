import type { ColumnKind, KindDeclaration, Warning } from "@fair/core";
import type { ReadOptions } from "@fair/io";

export type Reading = Pick<ReadOptions, "encoding" | "delimiter" | "decimal" | "dateOrder" | "headerLine" | "sheet">;

/** A file and how to read it. Workers read it afresh, so the page itself never holds the rows. */
export interface Source {
  readonly file: File;
  readonly reading: Reading;
}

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
  /** For numbers, one from the middle, to offer as a cutoff. */
  readonly middle?: number;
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
  return typeof declared === "string" ? declared : (declared.kind ?? "ordinal");
}

export function isNumeric(kind: ColumnKind | undefined): boolean {
  return kind === "continuous" || kind === "integer";
}

export function columnOf(dataset: Dataset, name: string | undefined): ColumnProfile | undefined {
  return dataset.columns.find((column) => column.name === name);
}
