import type { Float32Form } from "./float32.js";
import type { Notation } from "./notation/notation.js";

/** How a column's values relate: by size (continuous, integer), by order (binary, ordinal) or not at all (nominal). */
export type ColumnKind = "continuous" | "integer" | "binary" | "ordinal" | "nominal";

/** A category or group as the caller writes it. It is matched by its text, so `1` and `"1"` agree. */
export type Label = string | number | boolean | bigint;

/** A column's kind as the caller states it, with its levels from lowest to highest where it has them. */
export type KindDeclaration =
  | ColumnKind
  | {
      /** The kind. Default: "ordinal" with levels, and otherwise as the values suggest. */
      readonly kind?: ColumnKind;
      /** Every level, in order. */
      readonly levels?: readonly Label[];
      /** The words and codes that stand for no value, such as "Exempt" or -9. Default: the evident ones. */
      readonly na?: readonly Label[];
      /** The decimal mark of formatted numbers such as "1.234 €". Default: as the cells show. */
      readonly decimal?: "." | ",";
      /** Which field comes first in dates such as 01/02/2024. Default: as the cells show. */
      readonly dateOrder?: "day-first" | "month-first" | "year-first";
    };

/** What is known of a column at fit time, and frozen from then on. */
export interface ColumnSchema {
  /** The column's header. */
  readonly name: string;
  /** The column's kind. */
  readonly kind: ColumnKind;
  /** The labels that codes stand for. Present exactly when the kind is binary, ordinal or nominal. */
  readonly levels?: readonly string[];
  /** The words and codes that stand for no value. They are read as missing, and never as amounts or levels. */
  readonly states?: readonly string[];
  /** How the cells spell their values, if they are dates, times or formatted numbers. Twins are spelled alike. */
  readonly notation?: Notation;
  /** The form in which numbers are read, if 32-bit floats can hold them: 0.8 is "rounded", and 0.800000011920929 "widened" or "printed". */
  readonly float32?: Float32Form;
}

/** A column as numbers. */
export interface Column extends ColumnSchema {
  /** One number per row: the value, or the index of the level. NaN is missing. */
  readonly values: Float64Array;
}

/** Field by field where it can be: a spread takes longer than a model needs for one row. */
export function withValues({ name, kind, levels, notation }: ColumnSchema, values: Float64Array): Column {
  if (notation) return { name, kind, ...(levels && { levels }), notation, values };
  return levels ? { name, kind, levels, values } : { name, kind, values };
}

/** A schema or a column that is known to have levels. */
export type WithLevels<Schema extends ColumnSchema> = Schema & { readonly levels: readonly string[] };

export const COLUMN_KINDS: readonly ColumnKind[] = ["continuous", "integer", "binary", "ordinal", "nominal"];
