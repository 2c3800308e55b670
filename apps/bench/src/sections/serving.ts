import { readFileSync, statSync } from "node:fs";
import { loadModel } from "@fair/adapt";
import { toRows } from "@fair/core";
import { type DataSet, load, sliceRows } from "../data/data-sets.js";
import type { Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate, medianOf, type Timed, timed } from "../running/timing.js";

const SINGLE_ROWS = 2000;
/** After this many calls the engine has compiled the path. */
const WARMING_CALLS = 20_000;
const BATCH_ROWS = 50_000;

export async function adaptSingleRows(compas: DataSet, modelFile: string, warming: number): Promise<Timed> {
  const model = loadModel(readFileSync(modelFile));
  // Rows of the baseline do not move, and would flatter the median.
  const rows = toRows((await load(compas)).table).filter((row) => row[compas.protectedAttribute] !== compas.baseline);
  // Other people than those who are timed.
  for (let call = 0; call < warming; call++)
    model.transform([rows[SINGLE_ROWS + (call % (rows.length - SINGLE_ROWS))]], { firstRow: call });
  const calls: Timed[] = [];
  for (const [firstRow, row] of rows.slice(0, SINGLE_ROWS).entries())
    calls.push(await timed(() => model.transform([row], { firstRow })));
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
  const [single, warm, batch, opening] = alternate(
    () => runJob(import.meta.url, adaptSingleRows, compas, small, 0).result,
    () => runJob(import.meta.url, adaptSingleRows, compas, small, WARMING_CALLS).result,
    () => runJob(import.meta.url, adaptBatch, compas, small).result,
    () => runJob(import.meta.url, openModel, large).result,
  );
  const figures = [
    { name: "COMPAS, one row, median ms", value: 1000 * single.seconds, target: { most: 0.1 } },
    { name: "The same after 20,000 calls, median ms", value: 1000 * warm.seconds },
    { name: "COMPAS, one batch, rows a second", value: BATCH_ROWS / batch.seconds, target: { least: 50_000 } },
    { name: "Census model, MB on disk", value: statSync(large).size / 1e6, beside: [2000], target: { most: 25 } },
    { name: "Census model, seconds to load", value: opening.seconds, target: { most: 1 } },
  ];
  const note =
    "`model.transform` on one thread. Single rows are 2,000 people who move. The batch is 50,000 objects; the census model is fitted to 30,000 rows.";
  return [{ title: "A saved model", beside: ["R fairadapt (recorded)"], figures, note }];
}
