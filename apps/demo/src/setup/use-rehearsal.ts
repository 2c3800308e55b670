import { useMemo } from "react";
import { useInquiry } from "../worker/use-inquiry.ts";
import { DEFAULT_CHOICES } from "./choices.ts";
import type { Workspace } from "./use-workspace.ts";

/** The workspace, with what only the rows can show of its recipe: whether kinds and rules fit, and what formulas move. */
export function useRehearsal(workspace: Workspace, isWanted: boolean): Workspace {
  const { recipe } = workspace.review;
  // Nothing is refused for these, so a change in them asks nothing anew.
  const { seed, learner, strength } = DEFAULT_CHOICES;
  const question = isWanted && recipe ? { ...recipe, seed, learner, strength } : undefined;
  const { answer, problem, latest } = useInquiry(question, (worker, recipe) => worker.rehearse(recipe));
  return useMemo(() => {
    const { review, choices } = workspace;
    if (!review.moved) return workspace;
    const learned = review.moved.filter((name) => !latest?.has(name));
    const moves = (name: string): boolean => name === choices.protectedAttribute || learned.includes(name);
    const recomputed = [...(latest ?? [])].flatMap(([name, inputs]) => (inputs.some(moves) ? name : []));
    const findings = { moved: [...learned, ...recomputed], isChecking: !answer && !problem, refusal: problem };
    return { ...workspace, review: { ...review, ...findings } };
  }, [workspace, answer, problem, latest]);
}
