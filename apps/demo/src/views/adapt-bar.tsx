import type { ReactElement } from "react";
import { NumberField, type Option, Select } from "../parts/fields.tsx";
import { JobStatus } from "../parts/job-status.tsx";
import { Notice } from "../parts/layout.tsx";
import { counted } from "../parts/wording.ts";
import type { LearnerName } from "../setup/choices.ts";
import type { Adaptation } from "../setup/use-adaptation.ts";
import type { Workspace } from "../setup/use-workspace.ts";
import { goTo, type ViewName } from "./navigation.tsx";

const LEARNERS: Option<LearnerName>[] = [
  ["forest", "Forest"],
  ["linear", "Linear"],
  ["neighbors", "Neighbors"],
  ["neural", "Neural"],
];
const ADVICE: Record<LearnerName, string> = {
  forest: "Suits most data.",
  linear: "Best for straight-line effects.",
  neighbors: "Best with few variables.",
  neural: "Slower. Loads TensorFlow.",
};
const SEEDS = { min: 0, max: 2 ** 31 - 1, step: 1 };

interface Props {
  readonly workspace: Workspace;
  readonly adaptation: Adaptation;
  readonly view: ViewName;
}

/** What the graph and the roles allow, as they are edited. */
function Readiness({ workspace: { review, draft } }: { workspace: Workspace }): ReactElement {
  if (review.obstacle) {
    return (
      <Notice tone={review.isUnfinished ? "plain" : "error"}>
        {review.obstacle} {draft.fault?.isInText && "Correct the text, or press Undo."}
      </Notice>
    );
  }
  return (
    <Notice tone="good">
      {review.moved?.length
        ? `Ready. These will move: ${review.moved.join(", ")}.`
        : "Every path counts as fair, so nothing would move."}
    </Notice>
  );
}

export function AdaptBar({ workspace, adaptation, view }: Props): ReactElement {
  const { dataset, choices, choose, review } = workspace;
  const { job, isStale, run } = adaptation;
  const showTwins = (): void => {
    if (view === "graph" && location.hash === "#graph") goTo("twins");
  };
  return (
    <section className="adapt-bar" aria-label="Adapt">
      {view === "graph" && <Readiness workspace={workspace} />}
      <div className="row">
        <p>
          <b>{dataset.file.name}</b>, {counted(dataset.rowCount, "row")}
          <small>The learner works out ranks from the data. {ADVICE[choices.learner]}</small>
        </p>
        <Select
          label="Learner"
          value={choices.learner}
          options={LEARNERS}
          onChange={(learner) => choose({ learner })}
        />
        <NumberField label="Seed" value={choices.seed} limits={SEEDS} onChange={(seed) => choose({ seed })} />
        <button type="button" className="primary" disabled={!review.recipe} onClick={() => run(showTwins)}>
          Adapt
        </button>
      </div>
      <JobStatus job={job} doing="Adapting" />
      {view !== "graph" && review.obstacle && (
        <Notice tone="caution">
          {review.obstacle} <a href="#graph">Go to the graph</a>
        </Notice>
      )}
      {view !== "graph" && isStale && !job.isRunning && (
        <Notice tone="caution">What you see below is from before your last change. Press Adapt to renew it.</Notice>
      )}
    </section>
  );
}
