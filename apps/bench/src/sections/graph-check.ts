import { checkGraph } from "@fair/adapt";
import { type DataSet, load } from "../data/data-sets.js";
import type { Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";

export async function countTests(data: DataSet): Promise<number> {
  const { table, options } = await load(data);
  return (await checkGraph(table, { graph: options.graph })).tests.length;
}

export default function graphCheck(session: Session): Report[] {
  const { seconds, megabytes, result } = runJob(import.meta.url, countTests, session.data("census", 30_000));
  const figures = [
    { name: `${result} tests, seconds`, value: seconds },
    { name: "Peak MB", value: megabytes },
  ];
  return [
    { title: "Checking the census graph against 30,000 rows", figures, note: "The whole process, on one thread." },
  ];
}
