import { useInquiry } from "../worker/use-inquiry.ts";
import { DEFAULT_CHOICES } from "./choices.ts";
import type { Workspace } from "./use-workspace.ts";

/** The workspace, with what only the rows can show of its recipe: whether kinds and rules fit, and what formulas move. */
export function useRehearsal(workspace: Workspace, isWanted: boolean): Workspace {
  const { recipe } = workspace.review;
  // Nothing is refused for these, so a change in them asks nothing anew.
  const { seed, learner, strength } = DEFAULT_CHOICES;
  const question = isWanted && recipe ? { ...recipe, seed, learner, strength } : undefined;
  const { answer, problem } = useInquiry(question, (worker, recipe) => worker.rehearse(recipe));
  const { review } = workspace;
  const findings = { moved: answer?.moved ?? review.moved, isChecking: !answer && !problem, refusal: problem };
  return { ...workspace, review: { ...review, ...findings } };
}
