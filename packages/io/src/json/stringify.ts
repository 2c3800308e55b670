import { checkNesting } from "../limits.js";
import { isLongNumber } from "./exact.js";

function base64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export const isBytes = (value: unknown): value is Uint8Array =>
  Object.prototype.toString.call(value) === "[object Uint8Array]";

/** JSON for any cell. Unlike JSON.stringify, it writes every digit of a bigint. */
export function toJson(value: unknown, depth: number = 0): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  checkNesting(depth + 1, "A cell");
  if (isLongNumber(value)) return value.rawJSON;
  if (isBytes(value)) return `"${base64(value)}"`;
  const inner = (item: unknown): string => toJson(item, depth + 1);
  if (typeof (value as Date).toJSON === "function") return inner((value as Date).toJSON());
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, inner).join(",")}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${inner(item)}`).join(",")}}`;
}

/** Any cell as text: nothing for null, ISO 8601 for a date, base64 for bytes, JSON for a list or an object. */
export function plainText(cell: unknown): string {
  if (typeof cell !== "object" || cell === null) return String(cell ?? "");
  const json = toJson(cell);
  return json.startsWith('"') || json === "null" ? (JSON.parse(json) ?? "") : json;
}
