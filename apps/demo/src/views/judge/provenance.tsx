import type { ReactElement } from "react";
import { Notice } from "../../parts/layout.tsx";
import { counted, formatShare } from "../../parts/wording.ts";
import type { Recipe } from "../../setup/choices.ts";
import { isOneSided } from "../../setup/trial.ts";
import type { Verdict } from "../../worker/judge.ts";
import { cutoffText } from "./cutoff.tsx";

/** Why a model's parity means little, if it does. */
function doubtAbout({ overall }: Verdict["before"], baseRate: number): string | undefined {
  const { auc, selectionRate, rows } = overall;
  // The standard deviation of the AUC of scores that are unrelated to the outcome (Mann and Whitney).
  const noise = Math.sqrt(1 / (12 * rows * baseRate * (1 - baseRate)));
  if (auc.value === null || auc.value < 0.5 + 2 * noise) {
    return "has learned nothing that this test can show: it ranks people no better than chance. Its parity says little.";
  }
  if (selectionRate.value === null || !isOneSided(selectionRate.value)) return undefined;
  return `says ${selectionRate.value > 0.5 ? "yes" : "no"} to nearly everyone, which alone makes its gaps small. Try the other setting of “The model says yes”.`;
}

/** What a verdict was made from, and whether its models are worth comparing. */
export function Provenance({ recipe, verdict }: { recipe: Recipe; verdict: Verdict }): ReactElement {
  const { trial, threshold, baseRate, before, after, untested } = verdict;
  const target = recipe.target === "barycenter" ? "the middle of its groups" : recipe.baseline;
  const doubts = Object.entries({ original: doubtAbout(before, baseRate), adapted: doubtAbout(after, baseRate) });
  return (
    <>
      <p>
        <b>{recipe.source.file.name}</b>, tested on {counted(before.overall.rows, "person", "people")}. A yes is{" "}
        {trial.outcome} {typeof trial.yes === "number" ? `≥ ${cutoffText(trial.yes, trial.clock)}` : `= ${trial.yes}`},
        and the models say yes from a chance of {formatShare(threshold)}. Adapted {recipe.protectedAttribute} to{" "}
        {target} with the {recipe.learner} learner, strength {recipe.strength} and seed {recipe.seed}.
      </p>
      {untested.length > 0 && (
        <Notice tone="caution">
          Not tested, for too few people with an outcome: group {untested.join(", ")}. These figures say nothing about
          them.
        </Notice>
      )}
      {doubts.map(
        ([data, doubt]) =>
          doubt && (
            <Notice key={data} tone="caution">
              The model of the {data} data {doubt}
            </Notice>
          ),
      )}
    </>
  );
}
