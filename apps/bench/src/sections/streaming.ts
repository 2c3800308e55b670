import { type Figure, type Report, timeFigures } from "../report/figures.js";
import { runFair, THREADS } from "../running/processes.js";
import type { Session } from "../running/session.js";

export default function streaming(session: Session): Report[] {
  const model = session.model(session.data("compas"));
  const flags = ["--threads", `${THREADS}`, "--out", session.scratch("streamed.csv")];
  const runs = [100_000, 1_000_000].map((rows) => ({
    rows,
    ...runFair("apply", model, session.data("compas", rows).file, ...flags),
  }));
  const figures = runs.flatMap(({ rows, seconds, megabytes }): Figure[] => [
    { name: `${rows.toLocaleString("en-US")} rows, rows a second`, value: rows / seconds },
    { name: `${rows.toLocaleString("en-US")} rows, peak MB`, value: megabytes },
  ]);
  figures.push(...timeFigures("A million rows", runs[1].seconds, session.yardstick, 0.8));
  const growth = runs[1].megabytes / runs[0].megabytes;
  figures.push({ name: "Memory for ten times the rows, as a multiple", value: growth, target: { most: 1.5 } });
  const note = "The whole command on two threads, from CSV to CSV. The rows are COMPAS, repeated.";
  return [{ title: "Streaming with `fair apply`", figures, note }];
}
