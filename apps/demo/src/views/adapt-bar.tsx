import { type ReactElement, type ReactNode, useRef } from "react";
import { absentFrom } from "../data/dataset.ts";
import { FormRow, NumberField, type Option, Select } from "../parts/fields.tsx";
import { JobStatus } from "../parts/job-status.tsx";
import { Notice } from "../parts/layout.tsx";
import { counted } from "../parts/wording.ts";
import type { LearnerName } from "../setup/choices.ts";
import { setVariable } from "../setup/graph-draft.ts";
import type { Adaptation } from "../setup/use-adaptation.ts";
import type { Workspace } from "../setup/use-workspace.ts";
import { Differences } from "./differences.tsx";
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

/** What the graph, the roles and the rows allow, as they are edited. */
function Readiness({ workspace, adaptation: { job, result, isStale } }: Omit<Props, "view">): ReactNode {
  const { review, draft, dataset, edit } = workspace;
  if (review.obstacle) {
    const strangers = draft.fault ? [] : absentFrom(dataset, draft.graph.nodes);
    const removeStrangers = (): void =>
      edit(strangers.reduce((parts, name) => setVariable(parts, name, false), draft.parts));
    return (
      <Notice tone={review.isUnfinished ? "plain" : "error"}>
        {review.obstacle} {draft.fault?.isInText && "Correct the text, or press Undo."}
        {strangers.length > 0 && (
          <button type="button" className="link" onClick={removeStrangers}>
            Remove {strangers.join(", ")}
          </button>
        )}
      </Notice>
    );
  }
  // The run has its own words for what went wrong.
  if (job.problem) return null;
  if (review.refusal) return <Notice tone="error">{review.refusal}</Notice>;
  const hasTwins = !!result && !isStale && !job.isRunning;
  if (review.isChecking && !hasTwins)
    return <Notice tone="plain">Checking the kinds and rules against the data…</Notice>;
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
  const { job, isStale, run } = adaptation;
  const button = useRef<HTMLButtonElement>(null);
  // A visitor who has gone on to something else is left there.
  const showTwins = (): void => {
    if (location.hash === "#graph" && document.activeElement === button.current) goTo("twins");
  };
  return (
    <section className="adapt-bar" aria-label="Adapt">
      <Differences workspace={workspace} />
      {view === "graph" && <Readiness workspace={workspace} adaptation={adaptation} />}
      <FormRow onSubmit={() => run(showTwins)}>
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
