import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { forest } from "@fair/quantile";
import { models as furtherModels } from "../accuracy/models.js";
import { measureTwinError } from "../accuracy/twin-error.js";
import type { Figure, Report } from "../report/figures.js";
import { runJob, runNode } from "../running/processes.js";
import type { Session } from "../running/session.js";

type Recorded = Record<string, { forest: number; linear: number }>;

const LEARNER_TARGETS = { linear: 0.15, neural: 0.2, neighbors: 0.33 };
const BESIDE_R = ["R forest (recorded)", "R linear (recorded)"];

export async function gaussianError(measureFile: string, modelsFile: string, learner: string): Promise<number> {
  const [{ measure }, { models }] = await Promise.all(
    [measureFile, modelsFile].map((file) => import(pathToFileURL(file).href)),
  );
  return measure(models.gaussian, ["--learner", learner]);
}

export async function furtherFigures(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, model] of Object.entries(furtherModels)) {
    const plain = await measureTwinError(model, { learner: forest({ smooth: false }) });
    figures.push({ name, value: await measureTwinError(model), digits: 3, beside: [plain] });
  }
  return figures;
}

function defaultLearner(session: Session, recorded: Recorded): Report {
  const printed = runNode(session.shared("truth/run.mjs")).result;
  const cases = Array.from(printed.matchAll(/^(\S+) +(\d\.\d+)/gm), ([, name, error]): Figure => {
    const peer = recorded[name];
    const most = peer ? Number((1.1 * Math.min(peer.forest, peer.linear)).toFixed(4)) : 0.15;
    return { name, value: Number(error), digits: 3, beside: peer && [peer.forest, peer.linear], target: { most } };
  });
  const ratio = printed.match(/geometric mean: (\S+)/)?.[1];
  if (!ratio || cases.length === 0) throw new Error(`Cannot read what truth/run.mjs printed:\n${printed}`);
  return {
    title: "Twin error against known counterfactuals",
    beside: BESIDE_R,
    figures: [...cases, { name: "Over R's forest, geometric mean", value: Number(ratio), target: { most: 0.27 } }],
    note: "Root mean squared distance from the true twin, in standard deviations: 2,000 rows to fit, 2,000 new ones, three seeds. R is fairadapt 0.2.6 on the same files.",
  };
}

export default function accuracy(session: Session): Report[] {
  const [measureFile, modelsFile] = ["measure", "models"].map((name) => session.shared(`truth/${name}.mjs`));
  const recorded: Recorded = JSON.parse(readFileSync(session.shared("truth/peers.json"), "utf8"));
  const learners = Object.entries(LEARNER_TARGETS).map(([name, most]): Figure => {
    const value = runJob(import.meta.url, gaussianError, measureFile, modelsFile, name).result;
    return { name, value, digits: 3, beside: [recorded.gaussian.forest, recorded.gaussian.linear], target: { most } };
  });
  const further = runJob(import.meta.url, furtherFigures).result;
  const note = "One seed each. The plain forest is Fair's with `smooth: false`: one quantile forest for each group.";
  return [
    defaultLearner(session, recorded),
    { title: "Twin error of the other learners, on the gaussian case", beside: BESIDE_R, figures: learners },
    { title: "Twin error on further models", beside: ["Plain forest"], figures: further, note },
  ];
}
