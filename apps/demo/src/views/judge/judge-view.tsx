import { type ReactElement, useState } from "react";
import { type ColumnProfile, columnOf, isNumeric, kindOf } from "../../data/dataset.ts";
import { asOptions, NumberField, Select } from "../../parts/fields.tsx";
import { JobStatus } from "../../parts/job-status.tsx";
import { Card, Notice } from "../../parts/layout.tsx";
import { isSameRecipe, type Recipe } from "../../setup/choices.ts";
import { CLASSIFIER, type Trial } from "../../setup/trial.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import type { Verdict } from "../../worker/judge.ts";
import { useJob } from "../../worker/use-job.ts";
import { Comparison } from "./comparison.tsx";
import { Stability } from "./stability.tsx";

const REPLICATES = { min: 2, max: 200, step: 1 };
const LEAD = `A random forest (ml-random-forest) learns a yes-or-no decision twice: from the original data, and from the adapted data. Both are then tested on ${100 * CLASSIFIER.heldOut}% of the people, whom neither has seen. To be quick, it grows ${CLASSIFIER.trees} small trees on at most ${CLASSIFIER.mostRows} rows.`;

function suggestedYes(column: ColumnProfile, { choices }: Workspace): Trial["yes"] | undefined {
  if (isNumeric(kindOf(column, choices.kinds.get(column.name)))) return column.middle;
  return choices.positive ?? column.values?.at(-1);
}

export default function JudgeView({ workspace }: { workspace: Workspace }): ReactElement {
  const { recipe, obstacle } = workspace.review;
  const job = useJob<{ recipe: Recipe; verdict: Verdict }>();
  const [replicates, setReplicates] = useState(10);
  const [chosen, setChosen] = useState<Omit<Trial, "replicates">>();
  const column = columnOf(workspace.dataset, workspace.choices.outcome);
  const suggested = column && suggestedYes(column, workspace);
  if (!recipe || !column || suggested === undefined) {
    return (
      <Card title="Does adapting make a model fairer?" lead={LEAD}>
        <Notice tone="plain">
          {obstacle ?? "Choose an outcome for the model to predict: a number, or one of a few categories."}{" "}
          <a href="#graph">Go to the graph</a>
        </Notice>
      </Card>
    );
  }
  const outcome = column.name;
  const yes = chosen?.outcome === outcome && typeof chosen.yes === typeof suggested ? chosen.yes : suggested;
  const setYes = (yes: Trial["yes"]): void => setChosen({ outcome, yes });
  const run = (replicates: number): void =>
    job.start(async (worker, onProgress) => ({
      recipe,
      verdict: await worker.judge(recipe, { outcome, yes, replicates }, onProgress),
    }));
  const verdict = job.result?.verdict;
  const isStale = job.result && (!isSameRecipe(job.result.recipe, recipe) || verdict?.trial.yes !== yes);
  return (
    <>
      <Card title="Does adapting make a model fairer?" lead={LEAD}>
        <div className="trial">
          <div className="row">
            {typeof yes === "number" ? (
              <NumberField label={`A yes is when ${outcome} is at least`} value={yes} onChange={setYes} />
            ) : (
              <Select
                label={`A yes is when ${outcome} is`}
                value={yes}
                options={asOptions(column.values ?? [])}
                onChange={setYes}
              />
            )}
            <button type="button" className="primary" onClick={() => run(0)}>
              Train and compare{" "}
            </button>
          </div>
          <div className="row">
            <NumberField label="Replicates" value={replicates} limits={REPLICATES} onChange={setReplicates} />
            <button type="button" onClick={() => run(replicates)}>
              Run the bootstrap{" "}
            </button>{" "}
          </div>
        </div>
        <small>
          The bootstrap repeats all of it on resampled people, to show how much is owed to chance. Each replicate takes
          about as long as one comparison.
        </small>
        <JobStatus job={job} doing="Adapting and training" />
        {isStale && !job.isRunning && (
          <Notice tone="caution">What you see below is from before your last change. Train again to renew it.</Notice>
        )}
      </Card>
      {verdict && <Comparison verdict={verdict} />}
      {verdict?.stability && <Stability stability={verdict.stability} />}
    </>
  );
}
