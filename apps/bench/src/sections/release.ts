// This checkout against a build of an earlier release, each through its own command and its own copy of the jobs.
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { createRandom } from "@fair/core";
import { roleFlags } from "../data/data-sets.js";
import type { Figure, Report } from "../report/figures.js";
import { ROOT, type Run, runJob, runNode, THREADS } from "../running/processes.js";
import { MissingData, type Session } from "../running/session.js";
import { alternate, type Timed } from "../running/timing.js";
import { resample } from "./bootstrap.js";
import { adaptSingleRows } from "./serving.js";
import { fitForest } from "./yardstick.js";

const USUAL_ORDER = "age,race,sex,marital,children,education_level,english_level,hours_worked,weeks_worked,salary";
const MEASURED = ["x1", "x2", "x3", "x4", "x5", "y"];
const MEASURED_ROLES = `--order group,${MEASURED} --protected group --baseline a --outcome y`.split(" ");

/** The census has few values in each column, which spares much work. Here nearly all differ, and each follows from the last. */
function measurements(rowCount: number): string {
  const random = createRandom(1);
  const lines = Array.from({ length: rowCount }, (_, row) => {
    let value = 0;
    const cells = MEASURED.map(() => {
      value = value / 2 + (row % 2) / 4 + random.normal();
      return value.toFixed(6);
    });
    return ["ab"[row % 2], ...cells].join();
  });
  return [["group", ...MEASURED].join(), ...lines].join("\n");
}

export default function release(session: Session): Report[] {
  if (!session.against) throw new MissingData("name a built checkout of the earlier release with --against.");
  const roots = [ROOT, session.against];
  const [census, compas] = [session.data("census", 30_000), session.data("compas")];
  const flags = ["--threads", `${THREADS}`, "--out", session.scratch("twins.csv")];
  const fair = (root: string, ...args: string[]): Run<string> =>
    runNode(join(root, "apps/cli/dist/fair.js"), ...args, ...flags);
  const jobsIn = (root: string, section: string): string =>
    pathToFileURL(join(root, "apps/bench/dist/sections", `${section}.js`)).href;
  const modelOf = (root: string): string => session.scratch(`${relative(ROOT, root) ? "earlier" : "current"}.fair`);
  const compare = (name: string, least: number | undefined, job: (root: string) => Timed): Figure[] => {
    const [now, before] = alternate(...roots.map((root) => () => job(root))) as (Timed & { megabytes?: number })[];
    return [
      { name: `${name}, seconds`, value: now.seconds, beside: [before.seconds] },
      { name: `${name}, times as fast`, value: before.seconds / now.seconds, target: least ? { least } : undefined },
      ...(now.megabytes ? [{ name: `${name}, peak MB`, value: now.megabytes, beside: [before.megabytes] }] : []),
    ];
  };
  for (const root of roots) fair(root, "adapt", census.file, ...roleFlags(census), "--save", modelOf(root));
  const [usual, learned, many] = [2000, 35_000, 200_000].map((rows) => session.data("census", rows));
  const measured = session.scratch("measured.csv");
  writeFileSync(measured, measurements(30_000));
  const figures = [
    ...compare("`fair adapt`, 30,000 census rows", 2, (root) => fair(root, "adapt", census.file, ...roleFlags(census))),
    ...compare("`fair apply`, 200,000 census rows", 4, (root) =>
      fair(root, "apply", modelOf(root), many.file, "--unseen", "flag"),
    ),
    ...compare("Bootstrap on COMPAS", 2, (root) => runJob(jobsIn(root, "bootstrap"), resample, compas)),
    ...compare("The learner alone", undefined, (root) => runJob(jobsIn(root, "yardstick"), fitForest, learned).result),
    ...compare("`fair adapt`, 2,000 rows and 10 variables", 2, (root) =>
      fair(root, "adapt", usual.file, "--order", USUAL_ORDER, ...roleFlags(usual).slice(2)),
    ),
    ...compare("`fair adapt`, 30,000 rows of 6 continuous variables", undefined, (root) =>
      fair(root, "adapt", measured, ...MEASURED_ROLES),
    ),
    ...compare(
      "One census row",
      4,
      (root) => runJob(jobsIn(root, "serving"), adaptSingleRows, census, modelOf(root), 0).result,
    ),
  ];
  const note = "Medians of runs in turn, with default settings. Each release applies the model that it fitted.";
  return [{ title: "Against an earlier release", beside: ["Earlier"], figures, note }];
}
