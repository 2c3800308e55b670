import { toRows } from "@fair/core";
import { readTable } from "@fair/io/node";

/** Reads the named columns of a file. A CSV's cells are all text, and the examples' own models need numbers. */
export async function readRows<Text extends string, Numeric extends string>(
  file: string | undefined,
  texts: readonly Text[],
  numbers: readonly Numeric[],
): Promise<(Record<Text, string> & Record<Numeric, number>)[]> {
  if (file === undefined) throw new Error(`Give the path of a file with columns ${[...texts, ...numbers].join(", ")}.`);
  const { table } = await readTable(file);
  return toRows(table).map((row, index) => {
    const text = (name: string): string => {
      const cell = String(row[name] ?? "").trim();
      if (cell === "") throw new Error(`Row ${index + 1} of ${file} has no value for "${name}".`);
      return cell;
    };
    const number = (name: string): number => {
      const value = Number(text(name));
      if (!Number.isFinite(value)) throw new Error(`Row ${index + 1} of ${file} has no number for "${name}".`);
      return value;
    };
    return Object.fromEntries([
      ...texts.map((name) => [name, text(name)]),
      ...numbers.map((name) => [name, number(name)]),
    ]);
  });
}
