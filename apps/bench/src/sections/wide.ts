import { adapt } from "@fair/adapt";
import { createRandom } from "@fair/core";
import { graphFromOrder } from "@fair/graph";
import type { Report } from "../report/figures.js";
import { runJob, THREADS } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate } from "../running/timing.js";

const [VARIABLES, ROWS] = [100, 1000];

export async function adaptWide(threads: number): Promise<number> {
  const random = createRandom(1);
  const names = Array.from({ length: VARIABLES }, (_, k) => `x${k}`);
  const rows = Array.from({ length: ROWS }, (_, id) => {
    let last = 0;
    const values = names.map((name) => {
      last = 0.5 * last + 0.2 * (id % 2) + random.normal();
      return [name, last];
    });
    return { id, group: id % 2 ? "other" : "base", ...Object.fromEntries(values) };
  });
  const options = {
    graph: graphFromOrder(["group", ...names]),
    protectedAttribute: "group",
    baseline: "base",
    id: "id",
    threads,
  };
  return (await adapt(rows, options)).data.length;
}

export default function wide(session: Session): Report[] {
  const [two, one, yardstick] = alternate(
    () => runJob(import.meta.url, adaptWide, THREADS),
    () => runJob(import.meta.url, adaptWide, 1),
    session.yardstick,
  );
  const figures = [
    { name: "Processor seconds", value: two.cpuSeconds, target: { most: 14.3 } },
    { name: "Processor time, yardsticks", value: two.cpuSeconds / yardstick.seconds },
    { name: "Processor seconds on one thread", value: one.cpuSeconds },
  ];
  return [{ title: "100 variables in one order, 1,000 rows", figures }];
}
