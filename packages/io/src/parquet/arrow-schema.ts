// Parquet has no time zones, dictionaries or durations. By convention they travel in the Arrow schema.
import { plainField, type StoredField } from "@fair/core/internal";
import * as arrow from "apache-arrow";
import { arrowSchema } from "../arrow/schema.js";
import { plainText } from "../json/stringify.js";

export function encodeArrowSchema(fields: readonly StoredField[], metadata: Map<string, string>): string {
  const writer = new arrow.RecordBatchStreamWriter();
  writer.reset(undefined, arrowSchema(fields, metadata));
  return plainText(writer.finish().toUint8Array(true));
}

/** Empty if the schema has a type that the library does not know; Parquet's own types then serve. */
export function decodeArrowSchema(base64: string): StoredField[] {
  try {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return arrow.RecordBatchReader.from(bytes).open().schema.fields.map(plainField);
  } catch {
    return [];
  }
}
