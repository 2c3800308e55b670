import type { Input } from "../bytes.js";
import type { Piece } from "../options.js";
export function readParquet(_input: Input): AsyncGenerator<Piece> {
  throw new Error("Parquet cannot be read yet.");
}
