import type { SchemaElement, TimeUnit } from "hyparquet";

export const ARROW_SCHEMA_KEY = "ARROW:schema";
export const EXTENSION_KEY = "ARROW:extension:name";

/** Parquet's name for each of Arrow's units. It has no seconds. */
export const TIME_UNITS: readonly TimeUnit[] = ["MILLIS", "MILLIS", "MICROS", "NANOS"];

/** Without annotations the libraries pass stored values through, instead of rounding them to doubles and Dates. */
export function withoutAnnotation<Element extends SchemaElement>(element: Element): Element {
  return { ...element, converted_type: undefined, logical_type: undefined };
}
