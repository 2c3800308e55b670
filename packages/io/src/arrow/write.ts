import type { Encoder } from "../options.js";
export function arrowEncoder(..._options: unknown[]): Encoder {
  throw new Error("Arrow cannot be written yet.");
}
