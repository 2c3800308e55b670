import type { Encoder } from "../options.js";
export function parquetEncoder(..._options: unknown[]): Encoder {
  throw new Error("Parquet cannot be written yet.");
}
