// JSON.parse rounds long numbers and reorders keys such as "2020". This file undoes both.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|NaN|-?Infinity|[{}[\]:]/g;
const NOT_FINITE = /^(NaN|-?Infinity)$/;
const INEXACT_NUMBER = /[:,[]\s*-?(NaN|Infinity|\d{16}|[\d.]{19}|[\d.]+[eE][+-]?\d{3})/;

/** A JSON number that neither a double nor a bigint holds, kept as it was written. */
export interface LongNumber {
  readonly rawJSON: string;
}

const LONG_NUMBER_TAG = Symbol.for("fair.longNumber");

export function isLongNumber(value: object): value is LongNumber {
  return LONG_NUMBER_TAG in value;
}

/** Whether the nearest double keeps the value. Seventeen digits are what other programs print for a double. */
export function fitsDouble(numeral: string): boolean {
  const value = Number(numeral);
  if (/^-?\d+$/.test(numeral)) return Number.isSafeInteger(value);
  if (numeral.length < 16 && value !== 0 && Number.isFinite(value)) return true;
  const digits = /[1-9](\d*[1-9])?/.exec(numeral.replace(/e.*|\./gi, ""))?.[0] ?? "";
  if (value === 0 || !Number.isFinite(value)) return digits === "";
  if (digits.length <= 17) return true;
  return digits.length <= 100 && value.toExponential(digits.length - 1).replace(/e.*|\D/g, "") === digits;
}

function exactNumber(numeral: string): unknown {
  if (NOT_FINITE.test(numeral)) return Number(numeral);
  if (/^-?\d{1,1000}$/.test(numeral)) return BigInt(numeral);
  return { rawJSON: numeral, [LONG_NUMBER_TAG]: true };
}

/** Parses JSON, and the NaN and Infinity that Python writes into it. An integer past 2^53 becomes a bigint. */
export function parseExact(text: string): unknown {
  if (!INEXACT_NUMBER.test(text)) return JSON.parse(text);
  const rounded: unknown = JSON.parse(text.replace(TOKEN, (token) => (NOT_FINITE.test(token) ? "0" : token)));
  const isInexact = (token: string): boolean => NOT_FINITE.test(token) || (/^[-\d]/.test(token) && !fitsDouble(token));
  const quoted = text.replace(TOKEN, (token) => (isInexact(token) ? `"${token}"` : token));
  return quoted === text ? rounded : restore(rounded, JSON.parse(quoted));
}

/** Where one parse has a number and the other has text, the text is the exact number. */
function restore(rounded: unknown, quoted: unknown): unknown {
  if (typeof rounded === "number" && typeof quoted === "string") return exactNumber(quoted);
  if (typeof rounded !== "object" || rounded === null) return rounded;
  const twin = quoted as Record<string, unknown>;
  if (Array.isArray(rounded)) return rounded.map((item, index) => restore(item, twin[index]));
  return Object.fromEntries(Object.entries(rounded).map(([key, item]) => [key, restore(item, twin[key])]));
}

/** The keys of a valid JSON object, in the order in which they are written. */
export function writtenKeys(text: string): string[] {
  const keys: string[] = [];
  let depth = 0;
  let previous = "";
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === ":" && depth === 1) keys.push(JSON.parse(previous));
    depth += depthChange(token);
    previous = token;
  }
  return keys;
}

function depthChange(token: string): number {
  if (token === "{" || token === "[") return 1;
  return token === "}" || token === "]" ? -1 : 0;
}

/** How many levels of lists and objects a text has. */
export function depthOf(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [token] of text.matchAll(TOKEN)) {
    depth += depthChange(token);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
