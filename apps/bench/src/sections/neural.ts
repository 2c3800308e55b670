import { adapt } from "@fair/adapt";
import { neural as neuralLearner } from "@fair/quantile/neural";
import { type DataSet, load, sliceRows } from "../data/data-sets.js";
import { type Report, timeFigures } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate } from "../running/timing.js";

export async function adaptByNetworks(university: DataSet): Promise<void> {
  const { table, options } = await load(university);
  await adapt(sliceRows(table, 0, 500), { ...options, test: sliceRows(table, 500, 500), learner: neuralLearner() });
}

export default function neural(session: Session): Report[] {
  const university = session.data("university");
  const [{ seconds }, yardstick] = alternate(
    () => runJob(import.meta.url, adaptByNetworks, university),
    session.yardstick,
  );
  const figures = timeFigures("500 training and 500 test rows", seconds, yardstick, 2, 19);
  const note = "The whole process, with loading TensorFlow.js: its wasm backend, unless the native one is installed.";
  return [{ title: "The neural learner on the university data", beside: ["R fairadapt (recorded)"], figures, note }];
}
