// Postal and occupation codes are digits, but the code halfway between two of them stands for nothing.
import type { Warning } from "../errors.js";
import { quote } from "../wording.js";
import type { Column } from "./schema.js";

const CODE_NAME = /(^|[^a-z])(zip|zipcode|postcode|postal|plz|fips|naics|isco|code)\d?$/;
/** With fewer, equal lengths are no pattern. */
const FEWEST_CODES = 5;
const ROWS_PER_CODE = 3;
/** Quantities that repeat, such as years, lie close together. Codes leave at least this many numbers unused for each. */
const SPARSENESS = 20;

/** Few values of one length, far apart and not round. */
function areLikeCodes(values: Float64Array): boolean {
  const codes = [...new Set(values)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const [least, most] = [codes[0], codes[codes.length - 1]];
  return (
    codes.length >= FEWEST_CODES &&
    codes.length * ROWS_PER_CODE <= values.length &&
    least >= 1000 &&
    String(least).length === String(most).length &&
    most - least >= SPARSENESS * codes.length &&
    codes.filter((code) => code % 10 === 0).length < codes.length / 2
  );
}

/** For a column whose kind nobody declared. */
export function codeWarnings({ name, kind, notation, values }: Column): Warning[] {
  if (kind !== "integer" || notation) return [];
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  if (!CODE_NAME.test(words) && !areLikeCodes(values)) return [];
  const message = `The numbers in ${quote(name)} look like codes, but are taken as quantities, so a twin may get a code that does not exist. Declare its kind (--kind) as "nominal", or as "integer" if they are quantities.`;
  return [{ code: "code-like-column", message, column: name }];
}
