// The ways in which a regression reads its parents.
import { allInUnits, type Ruler } from "../ruler.js";

/** A number that a parent gives each row: its value, whether it is one particular value, or whether it is missing. */
export type Input =
  | { readonly column: number; readonly as: "number"; readonly ruler: Ruler }
  | { readonly column: number; readonly as: "equal"; readonly value: number }
  | { readonly column: number; readonly as: "missing" };

/** What a table runs along: a parent's levels, the last for a missing one, or knots on a ruler with lines between. */
export type Axis =
  | { readonly column: number; readonly levels: number }
  | { readonly column: number; readonly ruler: Ruler; readonly knots: Float64Array };

function flagEqual(raw: Float64Array, value: number): Float64Array {
  const flags = new Float64Array(raw.length);
  for (let row = 0; row < raw.length; row++) flags[row] = Number(raw[row] === value);
  return flags;
}

/** A missing number is read as the ruler's origin. */
export function readInputs(input: Input, raw: Float64Array): Float64Array {
  if (input.as === "number") return allInUnits(input.ruler, raw);
  return input.as === "equal" ? flagEqual(raw, input.value) : raw.map((value) => Number(Number.isNaN(value)));
}
