import { fitQuality, type VariableQuality } from "@fair/adapt";
import { type DataSet, load } from "../data/data-sets.js";
import type { Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";

const RECORDED: Readonly<Record<string, number>> = { edu: 0.341, test: 0.28, score: 0.346 };

export async function crossValidate(university: DataSet): Promise<VariableQuality[]> {
  const { table, options } = await load(university);
  return fitQuality(table, { ...options, folds: 3 });
}

export default function losses(session: Session): Report[] {
  const figures = runJob(import.meta.url, crossValidate, session.data("university", 500)).result.map(
    ({ variable, loss }) => ({ name: `\`${variable}\``, value: loss, digits: 3, beside: [RECORDED[variable]] }),
  );
  const note = "Mean pinball loss over three folds of the first 500 university rows. The folds are not R's.";
  return [{ title: "Fit quality", beside: ["R fairadapt (recorded)"], figures, note }];
}
