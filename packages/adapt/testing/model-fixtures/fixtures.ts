import { readdirSync, readFileSync } from "node:fs";
import { type DetailedTransformOptions, loadModel } from "@fair/adapt";
import { mlRandomForest } from "@fair/quantile/ml-random-forest";
import { loadTransport } from "@fair/transport";
import type { Person } from "./people.js";

export const FOLDER: URL = new URL("../../fixtures/models-v1/", import.meta.url);

export function listFixtures(): string[] {
  return readdirSync(FOLDER).flatMap((file) => (file.endsWith(".fair") ? [file.slice(0, -".fair".length)] : []));
}

export function readFixture(file: string): Buffer {
  return readFileSync(new URL(file, FOLDER));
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
