// Every example is run as: npx tsx PROGRAM FILE [--out FOLDER] [--replicates N]
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string" }, replicates: { type: "string" } },
});

export const file: string | undefined = positionals[0];
export const replicates: number | undefined = values.replicates === undefined ? undefined : Number(values.replicates);

/** Writes each file into the folder given by --out, or else into out/EXAMPLE. */
export async function save(example: string, files: Record<string, string>): Promise<void> {
  const folder = values.out ?? join("out", example);
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  console.log(`Wrote ${Object.keys(files).join(", ")} to ${folder}`);
}

/** Prints a table with one row for each key, and numbers to three decimals. */
export function printTable(rows: Record<string, object | undefined>): void {
  console.table(JSON.parse(JSON.stringify(rows, (_, cell) => (typeof cell === "number" ? +cell.toFixed(3) : cell))));
}
