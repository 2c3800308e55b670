import { type ReactElement, useRef } from "react";
import { FormRow, NumberField, type Option, Select } from "../parts/fields.tsx";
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
function Readiness({
  workspace: { review, draft },
  hasTwins,
}: {
  workspace: Workspace;
  hasTwins: boolean;
}): ReactElement {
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
        : "Every path counts as fair, so nothing would move."}{" "}
      {hasTwins && <a href="#twins">See the twins</a>}
    </Notice>
  );
}

export function AdaptBar({ workspace, adaptation, view }: Props): ReactElement {
  const { dataset, choices, choose, review } = workspace;
  const { job, result, isStale, run } = adaptation;
  const button = useRef<HTMLButtonElement>(null);
  // A visitor who has gone on to something else is left there.
  const showTwins = (): void => {
    if (location.hash === "#graph" && document.activeElement === button.current) goTo("twins");
  };
  return (
    <section className="adapt-bar" aria-label="Adapt">
      {view === "graph" && <Readiness workspace={workspace} hasTwins={!!result && !isStale && !job.isRunning} />}
      <FormRow onSubmit={() => run(showTwins)}>
        <p>
          <b>{dataset.file.name}</b>, {counted(dataset.rowCount, "row")}
          <small>The learner works out ranks from the data. {ADVICE[choices.learner]}</small>
        </p>
        <Select
          label="Learner"
          value={choices.learner}
          options={LEARNERS}
          onChange={(learner) => choose({ learner }, "learner")}
        />
        <NumberField label="Seed" value={choices.seed} limits={SEEDS} onChange={(seed) => choose({ seed }, "seed")} />
        <button type="submit" ref={button} className="primary" disabled={!review.recipe}>
          Adapt
        </button>
      </FormRow>
      <JobStatus job={job} doing="Adapting" />
      {view !== "graph" && review.obstacle && (
        <Notice tone="caution">
          {review.obstacle} <a href="#graph">Go to the graph</a>
        </Notice>
      )}
      {view !== "graph" && isStale && (
        <Notice tone="caution">
          What you see below is from before your last change. {!job.isRunning && "Press Adapt to renew it."}
        </Notice>
      )}
    </section>
  );
}
