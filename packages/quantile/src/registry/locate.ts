// A plug-in gets an address only if what a worker would build from its `module` is the same learner.

import { keyedUniform } from "@fair/core";
import { writeModelFile } from "@fair/core/internal";
import { awaitAnswers } from "../answering/views.js";
import type { AnyQuantileLearner, AnyQuantileModel, Features } from "../learner.js";
import { addressOf, membersOf, recordOrigin } from "./origin.js";
import { builtInLoader, learnerAt } from "./registry.js";

/** Enough for trees to split, and few enough to cost nothing beside a job that is worth workers. */
const TRIAL_ROWS = 200;

/** What the learner saves and answers on a small sample. Closures of one source text differ only in that. */
async function behaviourOf(learner: AnyQuantileLearner): Promise<string> {
  const [values, u] = [0, 1].map((stream) => new Float64Array(TRIAL_ROWS).map((_, row) => keyedUniform(stream, row)));
  const x: Features = { rowCount: TRIAL_ROWS, columns: [{ name: "x", kind: "continuous", values }] };
  const saved = learner.save?.(await learner.fit({ x, y: values.map((value, row) => value + u[row]) }, { seed: 1 }));
  const loaded = learner.load?.(saved, learner.version ?? "1") as AnyQuantileModel;
  return `${writeModelFile(saved)} ${await awaitAnswers((view) => view(loaded).quantile(x, u))}`;
}

async function locate(learner: AnyQuantileLearner): Promise<void> {
  const module = structuredClone(learner.module);
  if (!module || !learner.save || !learner.load || addressOf(learner)) return;
  // A built-in that lost its address is a copy, whose closures may hold options that a trial would not show.
  if (builtInLoader(learner.name)?.module?.url === module.url) return;
  // The fragment has the module evaluated afresh, as on a worker, without what this thread has since changed in it.
  const rebuilt = await learnerAt({ ...module, url: `${module.url}#fresh` });
  if (String(membersOf(rebuilt)) !== String(membersOf(learner))) return;
  if ((await behaviourOf(rebuilt)) === (await behaviourOf(learner))) recordOrigin(learner, module);
}

/** Gives an address to each plug-in that its module rebuilds. The others stay on this thread, with the same result. */
export async function locateLearners(learners: Iterable<AnyQuantileLearner>): Promise<void> {
  for (const learner of new Set(learners)) await locate(learner).catch(() => undefined);
}
