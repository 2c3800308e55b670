import type { Saved, Warning } from "@fair/core";
import type { TrainingData } from "@fair/quantile";
import { type LearnerAddress, learnerAt } from "./learners.js";
import { runFit } from "./mechanism/fit-jobs.js";
import type { Moves } from "./records/moves.js";
import type { Records } from "./records/records.js";
import { loadMechanism, type SavedWalk, saveLearnerModel } from "./saved-walk.js";
import { type Walk, walkSlice } from "./walk.js";

export type WalkTasks = {
  fit(job: {
    address: LearnerAddress;
    data: TrainingData;
    seed: number;
  }): Promise<{ saved: Saved; warnings: readonly Warning[] }>;
  /** Takes the walk that later `walk` tasks use, with the address of each mechanism's learner. */
  receive(walk: SavedWalk & { addresses: readonly LearnerAddress[] }): Promise<void>;
  walk(records: Records): Moves;
};

export function createWalkTasks(): WalkTasks {
  let received: Walk;
  return {
    async fit({ address, data, seed }) {
      const learner = await learnerAt(address);
      const { model, warnings } = await runFit(learner, data, { seed, threads: 1 });
      return { saved: saveLearnerModel(learner, model, data.target?.name ?? ""), warnings };
    },
    async receive({ addresses, ...walk }) {
      const learners = await Promise.all(addresses.map(learnerAt));
      received = { ...walk, mechanisms: walk.mechanisms.map((saved, i) => loadMechanism(saved, learners[i])) };
    },
    walk: (records) => walkSlice(received, records),
  };
}
