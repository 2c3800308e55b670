// What the text of a CSV cell may become in a format that has types, without losing anything.
import { isMissing } from "@fair/core/internal";
import { fitsDouble } from "../json/exact.js";

// No leading zero or plus, as in "00123" and "+15550100", and no bare exponent, as in the code "12E3".
const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+([eE][+-]?\d+)?|[eE][+-]\d+)?$/;
const SHORT_NUMBER = /^-?(?:0|[1-9]\d{0,8})(?:\.\d{1,6})?$/;
const SPECIAL_NUMBER = /^([+-]?)inf(inity)?$/i;

export function isPlainNumber(text: string): boolean {
  return PLAIN_NUMBER.test(text);
}

/** The number, bigint or boolean that the text spells; null if it spells "missing"; otherwise the text. */
export function typedValue(text: string): string | number | bigint | boolean | null {
  if (SHORT_NUMBER.test(text)) return Number(text);
  if (isPlainNumber(text)) {
    if (fitsDouble(text)) return Number(text);
    return /^-?\d{1,40}$/.test(text) ? BigInt(text) : text;
  }
  if (/^(true|false)$/i.test(text)) return text.length === "true".length;
  const infinity = SPECIAL_NUMBER.exec(text);
  if (infinity) return infinity[1] === "-" ? -Infinity : Infinity;
  return isMissing(text) ? null : text;
}
