import { readdirSync, readFileSync } from "node:fs";
import { type DetailedTransformOptions, loadModel } from "@fair/adapt";
import { mlRandomForest } from "@fair/quantile/ml-random-forest";
import { loadTransport } from "@fair/transport";
import type { Person } from "./people.js";

const FOLDERS = ["models-v1", "models-v2"].map((name) => new URL(`../../fixtures/${name}/`, import.meta.url));

/** The name of a fixture of format 2 ends in "-v2". */
export function placeOf(file: string): URL {
  return new URL(file, FOLDERS[Number(file.includes("-v2."))]);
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
  return JSON.parse(readFixture(name.endsWith("-v2") ? "rows-v2.json" : "rows.json").toString());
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
