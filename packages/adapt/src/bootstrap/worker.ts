import { serveTasks } from "@fair/core/internal";
import { type LearnerAddress, learnerAt, type SavedWalk, saveWalk, type Task } from "@fair/transport/internal";
import { createReplicator, type ReplicateJob, type ReplicateResult } from "./replicate.js";

/** A job without its learners, which cannot be sent, and with their addresses. */
export interface PortableJob extends Omit<ReplicateJob, "problem"> {
  readonly problem: Omit<ReplicateJob["problem"], "tasks">;
  readonly tasks: readonly (Omit<Task, "learner"> & { readonly address: LearnerAddress })[];
}

export type ReplicateTasks = {
  receive(job: PortableJob): Promise<void>;
  replicate(index: number): Promise<ReplicateResult<SavedWalk>>;
};

let replicate: ReturnType<typeof createReplicator>;

serveTasks({
  async receive({ tasks: portable, ...job }) {
    const tasks = await Promise.all(
      portable.map(async ({ address, ...task }) => ({ ...task, learner: await learnerAt(address) })),
    );
    replicate = createReplicator({ ...job, problem: { ...job.problem, tasks } });
  },
  async replicate(index) {
    const result = await replicate(index);
    return { ...result, walk: result.walk && saveWalk(result.walk) };
  },
} satisfies ReplicateTasks);
