import { FairError } from "@fair/core";
import { quote } from "@fair/core/internal";

/** Splits as CSV does: a name that holds a comma goes in double quotes, and a quote inside those is doubled. */
export function splitNames(text: string): string[] {
  if (text.trim() === "") return [];
  const next = /\s*(?:"((?:[^"]|"")*)"\s*|([^",\s][^,]*))(,|$)/y;
  const names: string[] = [];
  for (let match = next.exec(text); match; match = next.exec(text)) {
    names.push(match[1]?.replaceAll('""', '"') ?? match[2].trim());
    if (match[3] === "") return names;
  }
  const message = `Cannot read the list ${quote(text)}. Put one comma between names, and double quotes around a name that holds a comma.`;
  throw new FairError("invalid-option", message);
}

/** Splits lists of names at the semicolons outside double quotes. */
export function splitLists(text: string): string[][] {
  return (text.match(/(?:"[^"]*"|[^;])+/g) ?? []).map(splitNames).filter((names) => names.length > 0);
}

/** Splits `NAMES=VALUE` at the first equals sign outside double quotes. */
export function splitAssignment(text: string): [names: string[], value: string] | undefined {
  const [, names, value] = /^((?:"[^"]*"|[^"=])+)=(.*)$/s.exec(text) ?? [];
  return names === undefined ? undefined : [splitNames(names), value];
}

/** A name as one item of a list, within a shell's single quotes. */
export function listItem(name: string): string {
  return `'"${name.replaceAll('"', '""').replaceAll("'", "'\\''")}"'`;
}
