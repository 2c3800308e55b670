import type { Input } from "../bytes.js";
import type { Piece } from "../options.js";
export function readArrow(_input: Input): AsyncGenerator<Piece> {
  throw new Error("Arrow cannot be read yet.");
}
