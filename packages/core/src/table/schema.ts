/** How a column's values relate: by size (continuous, integer), by order (binary, ordinal) or not at all (nominal). */
export type ColumnKind = "continuous" | "integer" | "binary" | "ordinal" | "nominal";

/** A category or group as the caller writes it. It is matched by its text, so `1` and `"1"` agree. */
export type Label = string | number | boolean | bigint;

/** A column's kind as the caller states it, with its levels from lowest to highest where it has them. */
export type KindDeclaration =
  | ColumnKind
  | {
      /** The kind. Default: "ordinal". */
      readonly kind?: ColumnKind;
      /** Every level, in order. */
      readonly levels?: readonly Label[];
    };

/** What is known of a column at fit time, and frozen from then on. */
export interface ColumnSchema {
  /** The column's header. */
  readonly name: string;
  /** The column's kind. */
  readonly kind: ColumnKind;
  /** The labels that codes stand for. Present exactly when the kind is binary, ordinal or nominal. */
  readonly levels?: readonly string[];
}

/** A column as numbers. */
export interface Column extends ColumnSchema {
  /** One number per row: the value, or the index of the level. NaN is missing. */
  readonly values: Float64Array;
}

export const COLUMN_KINDS: readonly ColumnKind[] = ["continuous", "integer", "binary", "ordinal", "nominal"];
