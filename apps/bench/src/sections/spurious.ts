import { adapt } from "@fair/adapt";
import { type DataSet, load, withLogOf } from "../data/data-sets.js";
import { gapOf } from "../data/statistics.js";
import type { Figure, Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";

export async function removeSpurious(data: DataSet, isLogged: boolean): Promise<number[]> {
  const { table, options } = await load(data);
  const rows = isLogged ? withLogOf(table, data.outcome) : table;
  const fit = await adapt(rows, { ...options, spurious: "remove" });
  return [rows, fit.data].map((twins) => gapOf(data, rows, twins).gap);
}

export default function spurious(session: Session): Report[] {
  const figureOf = (name: string, data: DataSet, isLogged: boolean): Figure => {
    const [before, value] = runJob(import.meta.url, removeSpurious, data, isLogged).result;
    return { name, value, digits: 3, beside: [before], target: { least: -0.02, most: 0.02 } };
  };
  const figures = [
    figureOf("COMPAS, gap in recidivism", session.data("compas"), false),
    figureOf("Census, 30,000 rows, gap in log salary", session.data("census", 30_000), true),
  ];
  return [{ title: "Removing spurious association", beside: ["Before"], figures }];
}
