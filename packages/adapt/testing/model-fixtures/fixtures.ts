import { readdirSync, readFileSync } from "node:fs";
import { type DetailedTransformOptions, fairScore, loadModel } from "@fair/adapt";
import { mlRandomForest } from "@fair/quantile/ml-random-forest";
import { loadTransport } from "@fair/transport";
import type { Person } from "./people.js";

const FOLDERS = [1, 2, 3].map((format) => new URL(`../../fixtures/models-v${format}/`, import.meta.url));

/** From format 2 on, a fixture's name ends in its format, as in "-v2". */
const suffixOf = (name: string): string => /-v\d(?=\.|$)/.exec(name)?.[0] ?? "";

export function placeOf(file: string): URL {
  return new URL(file, FOLDERS[Number(suffixOf(file).slice(2) || 1) - 1]);
}

export function listFixtures(): string[] {
  const files = FOLDERS.flatMap((folder) => readdirSync(folder));
  return files.flatMap((file) => (file.endsWith(".fair") ? [file.slice(0, -".fair".length)] : []));
}

export function readFixture(file: string): Buffer {
  return readFileSync(placeOf(file));
}

/** The rows that a fixture is asked about. */
export function rowsFor(name: string): Record<string, Person[]> {
  return JSON.parse(readFixture(`rows${suffixOf(name)}.json`).toString());
}

export function openFixture(name: string, bytes: Uint8Array): ReturnType<typeof loadModel | typeof loadTransport> {
  return name.startsWith("transport") ? loadTransport(bytes) : loadModel(bytes, { learners: [mlRandomForest()] });
}

/** What a model makes of some rows, as JSON. Columns that do not change are left out, to keep the fixtures small. */
export function answerOf(
  model: ReturnType<typeof openFixture>,
  rows: Person[],
  options: DetailedTransformOptions,
): object {
  const { data, ranks, outside, dropped, rejected } = model.transformDetailed(rows, options);
  const originals = new Map(rows.map((row) => [row.id, row]));
  const changed = Object.keys(rows[0]).filter((name) =>
    data.some((twin) => twin[name] !== originals.get(twin.id)?.[name]),
  );
  return {
    twins: Object.fromEntries(changed.map((name) => [name, data.map((twin) => twin[name])])),
    ranks: Object.fromEntries(
      Object.entries(ranks).map(([name, values]) => [
        name,
        Array.from(values, (rank) => (Number.isNaN(rank) ? null : rank)),
      ]),
    ),
    outside,
    dropped,
    rejected: rejected.map(({ row }) => row),
  };
}

/** The scorer of the fixtures that hold a fair score. */
export function scorer(rows: readonly Person[]): number[] {
  return rows.map((row) => Number(row.years) + Number(row.hours) / 10 + (row.job === "nurse" ? 2 : 0));
}

export async function scoresOf(name: string): Promise<number[]> {
  const { scores } = await fairScore(rowsFor(name).complete, { model: readFixture(`${name}.fair`), scorer });
  return Array.from(scores);
}
