import type { DataName } from "../data/data-sets.js";
import { type Figure, type Report, timeFigures } from "../report/figures.js";
import { type Run, runFair, THREADS } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate } from "../running/timing.js";

export default function streaming(session: Session): Report[] {
  const [compas, census] = [session.data("compas"), session.data("census", 30_000)].map((data) => session.model(data));
  const flags = ["--threads", `${THREADS}`, "--out", session.scratch("streamed.csv"), "--unseen", "flag"];
  const apply = (model: string, name: DataName, rows: number) => (): Run<string> & { rows: number } => ({
    rows,
    ...runFair("apply", model, session.data(name, rows).file, ...flags),
  });
  const [yardstick, distinct, ...runs] = alternate(
    session.yardstick,
    apply(census, "census", 200_000),
    apply(compas, "compas", 100_000),
    apply(compas, "compas", 1_000_000),
  );
  const figures = runs.flatMap(({ rows, seconds, megabytes }): Figure[] => [
    { name: `${rows.toLocaleString("en-US")} rows, rows a second`, value: rows / seconds },
    { name: `${rows.toLocaleString("en-US")} rows, peak MB`, value: megabytes },
  ]);
  figures.push(...timeFigures("A million rows", runs[1].seconds, yardstick, 0.8));
  const growth = runs[1].megabytes / runs[0].megabytes;
  figures.push({ name: "Memory for ten times the rows, as a multiple", value: growth, target: { most: 1.5 } });
  figures.push({ name: "200,000 census rows, rows a second", value: distinct.rows / distinct.seconds });
  const note =
    "The whole command on two threads, from CSV to CSV. The rows are COMPAS, repeated. The census's are different people.";
  return [{ title: "Streaming with `fair apply`", figures, note }];
}
