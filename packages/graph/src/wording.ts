const LONGEST_NAME_SHOWN = 80;
const MOST_SHOWN = 12;

/** A name or value as a message shows it: quoted, escaped and cut short. */
export function show(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  if (typeof value !== "string") return typeof value === "function" ? "a function" : String(value);
  return JSON.stringify(value.length > LONGEST_NAME_SHOWN ? `${value.slice(0, LONGEST_NAME_SHOWN)}…` : value);
}

/** Shows names with a separator between them, and leaves out the middle of a long list. */
export function showAll(names: readonly string[], separator: string = ", "): string {
  if (names.length <= MOST_SHOWN) return names.map(show).join(separator);
  const head = names.slice(0, MOST_SHOWN - 1).map(show);
  return [...head, `(${names.length - MOST_SHOWN} more)`, show(names.at(-1))].join(separator);
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + +(a[i] !== b[j])));
    above = row;
  }
  return above[b.length];
}

/** A sentence that offers the nearest candidate, or else lists them. */
export function offer(name: string, candidates: readonly string[]): string {
  const wanted = name.trim().toLowerCase().normalize();
  let nearest: string | undefined;
  let bound = wanted.length > LONGEST_NAME_SHOWN ? 0 : Math.floor(Math.max(2, wanted.length / 2)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) >= bound) continue;
    const distance = editDistance(wanted, candidate.toLowerCase().normalize());
    if (distance < bound) [nearest, bound] = [candidate, distance];
  }
  return nearest === undefined ? `It has ${showAll(candidates) || "none"}.` : `Did you mean ${show(nearest)}?`;
}
