import { closest, distance } from "fastest-levenshtein";

const LONGEST_QUOTE = 80;
/** A survey's export has whole questions for headers. */
const LONGEST_NAME = 1000;

/** A user's value as it appears in a message: quoted, escaped and cut short. */
export function quote(value: unknown): string {
  // An object without a prototype, such as a module, cannot be turned into text.
  const text = String(Object(value) === value && !("toString" in (value as object)) ? {} : value);
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** Quotes the first few values and counts the rest. */
export function quoteList(values: readonly unknown[], most: number = 12): string {
  const shown = values.slice(0, most).map(quote).join(", ");
  return values.length > most ? `${shown} and ${values.length - most} more` : shown;
}

/** "1 row", "2 rows". */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A name as it can be typed: on one line, with single spaces and no unseen characters. */
export function typeable(name: string): string {
  return name
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\p{Cf}/gu, "")
    .trim();
}

/** A sentence, with its leading space, that offers the nearest candidate, whole; empty when none is near. */
export function suggest(name: string, candidates: readonly string[]): string {
  if (candidates.length === 0 || name.length > LONGEST_NAME) return "";
  const folded = candidates.map((candidate) => candidate.trim().toLowerCase());
  const wanted = name.trim().toLowerCase();
  const nearest = closest(wanted, folded);
  const isNear = distance(wanted, nearest) <= Math.max(2, wanted.length / 2);
  // People type the start of a long name, and a list cuts a name at its comma.
  const starts = (other: string): boolean => other.length <= LONGEST_NAME && /^\W/.test(other.slice(wanted.length));
  const found = isNear
    ? folded.indexOf(nearest)
    : folded.findIndex((other) => other.startsWith(wanted) && starts(other));
  return found < 0 ? "" : ` Did you mean ${JSON.stringify(candidates[found])}?`;
}
