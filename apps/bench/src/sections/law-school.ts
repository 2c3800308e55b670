import { explainScore, type TransportMethod, transport } from "@fair/transport";
import { type DataSet, load } from "../data/data-sets.js";
import { type Figure, type Report, type Target, timeFigures } from "../report/figures.js";
import { type Run, runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate } from "../running/timing.js";

/** A figure that is required to some decimals must round to it. */
const METHODS: readonly { method: TransportMethod; parity: Target; megabytes: number }[] = [
  { method: "sequential", parity: { least: 0.36, most: 0.395 }, megabytes: 400 },
  { method: "gaussian", parity: { least: 0.37235, most: 0.37245 }, megabytes: 400 },
  { method: "exact", parity: { least: 0.37265, most: 0.37275 }, megabytes: 1000 },
  { method: "sinkhorn", parity: { least: 0.36, most: 0.395 }, megabytes: 400 },
];

function score({ UGPA, LSAT, race }: Record<string, unknown>): number {
  const logOdds = -5.004967 + 0.499737 * Number(UGPA) + 0.059558 * Number(LSAT) + 1.228233 * Number(race === "White");
  return 1 / (1 + Math.exp(-logOdds));
}

export async function moveStudents(
  law: DataSet,
  method: TransportMethod,
): Promise<{ attribute: number; total: number }> {
  const { table, options } = await load(law);
  const { graph, protectedAttribute, outcome, threads } = options;
  const roles = { graph, protectedAttribute, outcome };
  const { data } = await transport(table, { ...roles, method, threads, from: "Black", to: "White" });
  const [{ steps, total }] = (await explainScore(table, data, { ...roles, score })).groups;
  return { attribute: steps[0].change, total };
}

export default function lawSchool(session: Session): Report[] {
  const law = session.data("law");
  const jobs = METHODS.map(
    ({ method }) =>
      (): Run<Awaited<ReturnType<typeof moveStudents>>> =>
        runJob(import.meta.url, moveStudents, law, method),
  );
  const [yardstick, ...runs] = alternate(session.yardstick, ...jobs);
  const attribute = { value: runs[0].result.attribute, target: { least: 0.2155, most: 0.2165 } };
  const figures = METHODS.flatMap(({ method, parity, megabytes }, k): Figure[] => [
    { name: `${method}, parity`, value: runs[k].result.total, digits: 4, target: parity },
    ...timeFigures(method, runs[k].seconds, yardstick, 1),
    { name: `${method}, CPU seconds`, value: runs[k].cpuSeconds },
    { name: `${method}, peak MB`, value: runs[k].megabytes, target: { most: megabytes } },
  ]);
  return [
    {
      title: "Law school, 1,282 Black students to 18,285 White",
      figures: [{ name: "attribute alone, parity", digits: 4, ...attribute }, ...figures],
      note: "Parity is the mean of the twin's score minus the student's. Time and memory are the whole process's, with reading and scoring. The authors of sequential transport publish 0.22 for the attribute alone, 0.37 for optimal and 0.39 for sequential transport.",
    },
  ];
}
