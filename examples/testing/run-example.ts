import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { writeTable } from "@fair/io/node";

export interface Run {
  /** The numbers in the printed table's row of that name. */
  readonly row: (name: string) => number[];
  readonly printed: string;
  readonly files: Record<string, string>;
}

/** Runs an example in its own process, on a CSV file of the rows if there are any. */
export async function runExample(program: string, rows?: object[], flags: string[] = []): Promise<Run> {
  const folder = await mkdtemp(join(tmpdir(), "fair-example-"));
  try {
    const file = join(folder, "data.csv");
    if (rows) await writeTable(file, rows);
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["--import", "tsx", program, ...(rows ? [file] : []), "--out", folder, ...flags],
      { cwd: fileURLToPath(new URL("..", import.meta.url)), env: { ...process.env, FORCE_COLOR: "0" } },
    );
    const lines = stdout.split("\n").map((line) => line.split("│").map((cell) => cell.trim()));
    const row = (name: string): number[] => {
      const cells = lines.find((cells) => cells[1] === name)?.slice(2, -1);
      if (!cells) throw new Error(`There is no row "${name}" in:\n${stdout}`);
      return cells.map((cell) => Number.parseFloat(cell.replaceAll("'", "")));
    };
    const written = (await readdir(folder)).map(async (name) => [name, await readFile(join(folder, name), "utf8")]);
    return { row, printed: stdout, files: Object.fromEntries(await Promise.all(written)) };
  } finally {
    await rm(folder, { recursive: true });
  }
}
