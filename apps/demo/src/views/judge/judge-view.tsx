import { type ReactElement, useState } from "react";
import { type ColumnProfile, columnOf, isNumeric, kindOf } from "../../data/dataset.ts";
import { asOptions, FormRow, NumberField, type Option, Select } from "../../parts/fields.tsx";
import { JobStatus } from "../../parts/job-status.tsx";
import { Card, Notice } from "../../parts/layout.tsx";
import { isSameRecipe, type Recipe } from "../../setup/choices.ts";
import { HELD_OUT, type Trial } from "../../setup/trial.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import type { Verdict } from "../../worker/judge.ts";
import { forgetFailure, useJob } from "../../worker/use-job.ts";
import { Alternatives } from "./alternatives.tsx";
import { Comparison } from "./comparison.tsx";
import { Cutoff } from "./cutoff.tsx";
import { Frontier } from "./frontier.tsx";
import { Stability } from "./stability.tsx";

const REPLICATES = { min: 2, max: 200, step: 1 };
const CUTOFFS: Option<NonNullable<Trial["cutoff"]>>[] = [
  ["half", "If more likely than not"],
  ["average", "If more likely than average"],
];
const TITLE = "Does adapting make a model fairer?";
const LEAD = `A logistic regression learns a yes-or-no decision twice: from the original data, and from the adapted data. Both are then tested on ${100 * HELD_OUT}% of each group, whom neither has seen. The second decides on the fair score: a person’s score averaged over the twins that they could have, so no decision rests on a draw.`;

/** Of other labels, such as "approved" and "denied", only the visitor knows which is the yes. */
function suggestedYes(column: ColumnProfile, isNumber: boolean, positive?: string): Trial["yes"] | undefined {
  if (isNumber) return column.middle;
  return (
    positive ?? (column.values?.length === 2 ? column.values.find((value) => /^(1|true|yes)$/i.test(value)) : undefined)
  );
}

interface Question {
  readonly recipe: Recipe;
  readonly trial: Trial;
}

export default function JudgeView({ workspace }: { workspace: Workspace }): ReactElement {
  const { dataset, choices, review } = workspace;
  const { recipe, obstacle } = review;
  const job = useJob<Question & { verdict: Verdict }>();
  const [asked, setAsked] = useState<Question>();
  const [replicates, setReplicates] = useState(10);
  const [cutoff, setCutoff] = useState<Trial["cutoff"]>();
  const [chosen, setChosen] = useState<Pick<Trial, "outcome" | "yes">>();
  const column = columnOf(dataset, choices.outcome);
  const isNumber = !!column && isNumeric(kindOf(column, choices.kinds.get(column.name)));
  if (!recipe || !column || !(isNumber || column.values)) {
    return (
      <Card title={TITLE} lead={LEAD}>
        <Notice tone="plain">
          {obstacle ?? "Choose an outcome for the model to predict: a number, or one of a few categories."}{" "}
          <a href="#graph">Go to the graph</a>
        </Notice>
      </Card>
    );
  }
  const outcome = column.name;
  const isChosen = chosen?.outcome === outcome && (typeof chosen.yes === "number") === isNumber;
  const yes = isChosen ? chosen.yes : suggestedYes(column, isNumber, choices.positive);
  const setYes = (yes: Trial["yes"]): void => setChosen({ outcome, yes });
  const run = (replicates: number): void => {
    if (yes === undefined) return;
    const trial = { outcome, yes, clock: column.clock, cutoff, replicates };
    setAsked({ recipe, trial });
    job.start(async (worker, onProgress) => ({
      recipe,
      trial,
      verdict: await worker.judge(recipe, trial, onProgress),
    }));
  };
  const isCurrent = (other?: Question): boolean =>
    !!other && isSameRecipe(other.recipe, recipe) && other.trial.yes === yes && other.trial.cutoff === cutoff;
  const { result } = job;
  return (
    <>
      <Card title={TITLE} lead={LEAD}>
        <div className="trial">
          <FormRow onSubmit={() => run(0)}>
            {typeof yes === "number" ? (
              <Cutoff outcome={outcome} clock={column.clock} value={yes} onChange={setYes} />
            ) : (
              <Select
                label={`A yes is when ${outcome} is`}
                value={yes}
                options={asOptions(column.values ?? [])}
                onChange={setYes}
              />
            )}
            <Select
              label="The model says yes"
              none="As suits the outcome"
              value={cutoff}
              options={CUTOFFS}
              onChange={setCutoff}
              onNone={() => setCutoff(undefined)}
            />
            <button type="submit" className="primary" disabled={yes === undefined}>
              Train and compare
            </button>
          </FormRow>
          <FormRow onSubmit={() => run(replicates)}>
            <NumberField label="Replicates" value={replicates} limits={REPLICATES} onChange={setReplicates} />
            <button type="submit" disabled={yes === undefined}>
              Run the bootstrap
            </button>
          </FormRow>
        </div>
        <small>
          The bootstrap repeats all of it on resampled people, to show how much is owed to chance. Each replicate takes
          up to as long as one comparison.
        </small>
        <JobStatus job={isCurrent(asked) ? job : forgetFailure(job)} doing="Adapting and training" />
        {result && !isCurrent(result) && (
          <Notice tone="caution">
            What you see below is from before your last change. {!job.isRunning && "Train again to renew it."}
          </Notice>
        )}
      </Card>
      {result && <Comparison recipe={result.recipe} verdict={result.verdict} />}
      {result?.verdict.comparison && <Alternatives comparison={result.verdict.comparison} />}
      {result?.verdict.frontier && <Frontier workspace={workspace} frontier={result.verdict.frontier} />}
      {result?.verdict.stability && (
        <Stability stability={result.verdict.stability} threshold={result.verdict.threshold} />
      )}
    </>
  );
}
