import { withValues } from "@fair/core/internal";
import { type LearnerAddress, learnerAt, SharedColumn } from "@fair/quantile/internal";
import type { FitTasks } from "./fit-one.js";
import { runFit } from "./mechanism/fit-jobs.js";
import type { SavedMechanism } from "./mechanism/mechanism.js";
import type { FitProblem, Task } from "./problem.js";
import type { Moves } from "./records/moves.js";
import type { Records } from "./records/records.js";
import { createRefitter, type RefitJob, type Refitted, type Sample } from "./refit.js";
import { loadOwnMechanism, saveLearnerModel, saveMechanisms, withoutFolds } from "./saved/saved-walk.js";
import type { Walk } from "./turn.js";
import { walkSlice } from "./walk.js";

/** Learners cannot be sent, so each task's or mechanism's travels as an address, in the same order. */
type Addressed<Content> = Content & { readonly addresses: readonly LearnerAddress[] };

export type WalkTasks = FitTasks & {
  receiveWalk(walk: Addressed<Walk<SavedMechanism>>): Promise<void>;
  walk(records: Records): Promise<Moves>;
  receiveRefits(job: Addressed<RefitJob<FitProblem<Omit<Task, "learner">>>>): Promise<void>;
  refit(sample: Sample): Promise<Refitted<Walk<SavedMechanism>>>;
};

export function createWalkTasks(): WalkTasks {
  let received: Walk;
  let refit: ReturnType<typeof createRefitter>;
  return {
    async fit({ address, data, context, distinct }) {
      const learner = await learnerAt(address);
      const columns = data.x.columns.map((column, j) =>
        distinct ? new SharedColumn(column, column.values, distinct[j]) : withValues(column, column.values),
      );
      const result = await runFit(learner, { ...data, x: { ...data.x, columns } }, context);
      return { ...result, model: saveLearnerModel(learner, result.model, data.target?.name ?? "") };
    },
    async receiveWalk({ addresses, ...walk }) {
      const learners = await Promise.all(addresses.map(learnerAt));
      received = { ...walk, mechanisms: walk.mechanisms.map((saved, i) => loadOwnMechanism(saved, learners[i])) };
    },
    walk: (records) => walkSlice(received, records),
    async receiveRefits({ addresses, problem, ...job }) {
      const learners = await Promise.all(addresses.map(learnerAt));
      const tasks = problem.tasks.map((task, i) => ({ ...task, learner: learners[i] }));
      refit = createRefitter({ ...job, problem: { ...problem, tasks } });
    },
    async refit(sample) {
      const { walk, ...result } = await refit(sample);
      return { ...result, walk: walk && { ...walk, mechanisms: saveMechanisms(withoutFolds(walk).mechanisms) } };
    },
  };
}
