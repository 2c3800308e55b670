import { adapt } from "@fair/adapt";
import { keyedUniform } from "@fair/core";
import { parseGraph } from "@fair/graph";
import type { Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import { alternate, type Timed, timed } from "../running/timing.js";

type Size = Readonly<Record<"rows" | "groups" | "levels", number>>;

const SMALL: Size = { rows: 20_000, groups: 4, levels: 50 };

export async function adaptStaff({ rows, groups, levels }: Size): Promise<Timed> {
  const staff = Array.from({ length: rows }, (_, id) => {
    const [group, years] = [id % groups, 40 * keyedUniform(1, id)];
    const job = Math.floor(levels * keyedUniform(2, id) ** (1 + group / groups));
    const pay = years + 10 * Math.sin(job) + 20 * keyedUniform(3, id) - (5 * group) / groups;
    return { id, group: `g${group}`, years, job: `j${job}`, pay };
  });
  const graph = parseGraph("{ group years } -> { job pay }; job -> pay");
  const options = { graph, protectedAttribute: "group", baseline: "g0", outcome: "pay", id: "id", threads: 1 };
  return { seconds: (await timed(() => adapt(staff, options))).seconds };
}

export default function growth(): Report[] {
  const names = Object.keys(SMALL) as (keyof Size)[];
  const sizes = [SMALL, ...names.map((name) => ({ ...SMALL, [name]: 10 * SMALL[name] }))];
  const [small, ...large] = alternate(...sizes.map((size) => () => runJob(import.meta.url, adaptStaff, size).result));
  const figures = names.map((name, i) => ({
    name: `Ten times the ${name}, times as long`,
    value: large[i].seconds / small.seconds,
    target: { most: 10 },
  }));
  const note = "`adapt` on one thread, from 20,000 simulated people in 4 groups and 50 jobs.";
  return [{ title: "How time grows", figures, note }];
}
