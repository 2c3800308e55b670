// Which learners another thread can rebuild. A learner's own `module` is only a claim: a copy such as
// { ...learner, fit } inherits it. So an address counts for the one object that is known to have come from there.
import type { AnyQuantileLearner, LearnerModule } from "../learner.js";

/** How another thread gets a learner. A bundler rewrites a built-in's URL, so those go by name. */
export type LearnerAddress = LearnerModule | { readonly builtIn: string; readonly options?: unknown };

const origins = new WeakMap<AnyQuantileLearner, { address: LearnerAddress; members: unknown[] }>();

/** All that decides what a learner does, whether its own or inherited. */
export function membersOf({ name, version, supports, fit, save, load }: AnyQuantileLearner): unknown[] {
  return [name, version, JSON.stringify(supports), fit, save, load];
}

/** Records that the learner, as it is now, is what `learnerAt` makes of the address. */
export function recordOrigin<Learner extends AnyQuantileLearner>(learner: Learner, address: LearnerAddress): Learner {
  origins.set(learner, { address, members: membersOf(learner) });
  return learner;
}

/** Where a worker gets this very learner. Without one it stays on this thread. Plug-ins need `locateLearners` first. */
export function addressOf(learner: AnyQuantileLearner): LearnerAddress | undefined {
  const origin = origins.get(learner);
  if (!origin || !learner.module || !learner.save || !learner.load) return undefined;
  return membersOf(learner).every((member, i) => member === origin.members[i]) ? origin.address : undefined;
}
