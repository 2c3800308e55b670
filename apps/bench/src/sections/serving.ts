import { readFileSync, statSync } from "node:fs";
import { loadModel } from "@fair/adapt";
import { toRows } from "@fair/core";
import { type DataSet, load, sliceRows } from "../data/data-sets.js";
import type { Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { medianOf, medianRun, type Timed, timed } from "../running/timing.js";

const SINGLE_ROWS = 2000;
const BATCH_ROWS = 50_000;

export async function adaptSingleRows(compas: DataSet, modelFile: string): Promise<Timed> {
  const model = loadModel(readFileSync(modelFile));
  // Rows of the baseline do not move, and would flatter the median.
  const rows = toRows((await load(compas)).table).filter((row) => row[compas.protectedAttribute] !== compas.baseline);
  const calls: Timed[] = [];
  for (const row of rows.slice(0, SINGLE_ROWS)) calls.push(await timed(() => model.transform([row])));
  return { seconds: medianOf(calls).seconds };
}

export async function adaptBatch(compas: DataSet, modelFile: string): Promise<Timed> {
  const model = loadModel(readFileSync(modelFile));
  const rows = toRows(sliceRows((await load(compas)).table, 0, BATCH_ROWS));
  return { seconds: (await timed(() => model.transform(rows))).seconds };
}

export async function openModel(modelFile: string): Promise<Timed> {
  return { seconds: (await timed(() => loadModel(readFileSync(modelFile)))).seconds };
}

export default function serving(session: Session): Report[] {
  const compas = session.data("compas");
  const [small, large] = [compas, session.data("census", 30_000)].map((data) => session.model(data));
  const single = runJob(import.meta.url, adaptSingleRows, compas, small).result;
  const batch = medianRun(() => runJob(import.meta.url, adaptBatch, compas, small).result);
  const opening = medianRun(() => runJob(import.meta.url, openModel, large).result);
  const figures = [
    { name: "COMPAS, one row, median ms", value: 1000 * single.seconds, target: { most: 0.1 } },
    { name: "COMPAS, one batch, rows a second", value: BATCH_ROWS / batch.seconds, target: { least: 50_000 } },
    { name: "Census model, MB on disk", value: statSync(large).size / 1e6, beside: [2000], target: { most: 25 } },
    { name: "Census model, seconds to load", value: opening.seconds, target: { most: 1 } },
  ];
  const note =
    "`model.transform` on one thread. The batch is 50,000 objects; the census model is fitted to 30,000 rows.";
  return [{ title: "A saved model", beside: ["R fairadapt (recorded)"], figures, note }];
}
