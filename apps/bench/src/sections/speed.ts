import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { type DataSet, roleFlags } from "../data/data-sets.js";
import { type Report, timeFigures } from "../report/figures.js";
import { FAIR, runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate, type Timed, timed } from "../running/timing.js";

/** Two whole jobs at once need no coordination, so they show what this machine's second core can give to this work. */
export async function adaptSideBySide(data: DataSet, outs: readonly string[]): Promise<Timed> {
  const adapt = (out: string): Promise<unknown> =>
    promisify(execFile)(process.execPath, [
      FAIR,
      "adapt",
      data.file,
      ...roleFlags(data),
      "--threads",
      "1",
      "--out",
      out,
    ]);
  return { seconds: (await timed(() => Promise.all(outs.map(adapt)))).seconds };
}

export default function speed(session: Session): Report[] {
  const census = session.data("census", 30_000);
  const outs = ["left.csv", "right.csv"].map((name) => session.scratch(name));
  const [two, one, sideBySide, yardstick] = alternate(
    () => session.adapt(census, { out: "two.csv" }),
    () => session.adapt(census, { out: "one.csv", threads: 1 }),
    () => runJob(import.meta.url, adaptSideBySide, census, outs).result,
    session.yardstick,
  );
  const isSame = readFileSync(session.scratch("one.csv")).equals(readFileSync(session.scratch("two.csv")));
  const [small, large] = [20_000, 200_000].map((rows) => session.adapt(session.data("census", rows)));
  const largeOnOne = session.adapt(session.data("census", 200_000), { threads: 1 });
  const { workers } = session.adapt(session.data("university"));
  const figures = [
    ...timeFigures("30,000 rows", two.seconds, yardstick, 0.5, 34),
    { name: "30,000 rows, peak MB", value: two.megabytes, beside: [4200], target: { most: 250 } },
    { name: "30,000 rows on one thread, seconds", value: one.seconds },
    { name: "30,000 rows on one thread, peak MB", value: one.megabytes },
    { name: "Two threads, times as fast as one", value: one.seconds / two.seconds, target: { least: 1.6 } },
    { name: "Two one-thread jobs at once, times as fast as in turn", value: (2 * one.seconds) / sideBySide.seconds },
    { name: "Different outputs from one and two threads", value: Number(!isSame), target: { least: 0, most: 0 } },
    { name: "20,000 rows, seconds", value: small.seconds },
    { name: "200,000 rows, seconds", value: large.seconds },
    { name: "200,000 rows, times 20,000", value: large.seconds / small.seconds, target: { most: 13 } },
    { name: "200,000 rows, two threads, times as fast as one", value: largeOnOne.seconds / large.seconds },
    { name: "200,000 rows, peak MB", value: large.megabytes, target: { most: 1500 } },
    { name: "Workers started for 1,000 university rows", value: workers, target: { least: 0, most: 0 } },
  ];
  const note = "The whole command on two threads, with starting, reading and writing.";
  return [{ title: "`fair adapt` on the census", beside: ["R fairadapt (recorded)"], figures, note }];
}
