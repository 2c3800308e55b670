import { bootstrap } from "@fair/adapt";
import { type DataSet, load, splitCompas } from "../data/data-sets.js";
import { type Report, timeFigures } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate } from "../running/timing.js";

export async function resample(compas: DataSet): Promise<number> {
  const { table, options } = await load(compas);
  const { train, test } = splitCompas(table);
  const { replicates } = await bootstrap(train, { ...options, test, replicates: 50, mode: "both" });
  return replicates.filter((replicate) => replicate.test?.rowCount === test.rowCount).length;
}

export default function replicates(session: Session): Report[] {
  const compas = session.data("compas");
  const [{ seconds, megabytes, result }, yardstick] = alternate(
    () => runJob(import.meta.url, resample, compas),
    session.yardstick,
  );
  const figures = [
    ...timeFigures(`${result} replicates`, seconds, yardstick, 2, 150),
    { name: "Peak MB", value: megabytes },
  ];
  const note = "The whole process on two threads. Each replicate refits on 6,000 resampled rows and adapts 1,214 more.";
  return [{ title: "Bootstrap on COMPAS", beside: ["R fairadapt (recorded)"], figures, note }];
}
