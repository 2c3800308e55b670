import type { GapSummary } from "@fair/adapt";
import { type ReactElement, type ReactNode, useCallback } from "react";
import { columnOf } from "../../data/dataset.ts";
import { Figure } from "../../parts/figure.tsx";
import { Card, Notice, Warnings } from "../../parts/layout.tsx";
import { counted } from "../../parts/wording.ts";
import { gapQuestion } from "../../setup/gap-question.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import { useInquiry } from "../../worker/use-inquiry.ts";
import { Differences } from "../differences.tsx";
import { RoleFields } from "../role-fields.tsx";
import { UndoRedo } from "../undo-redo.tsx";
import { Controls } from "./controls.tsx";
import { Finding } from "./finding.tsx";
import { PayReview } from "./pay-review.tsx";

function Steps({ summary }: { summary: GapSummary }): ReactElement {
  const draw = useCallback(
    async (width: number) => (await import("@fair/plot")).plotAdjustedGap(summary, { width }),
    [summary],
  );
  return (
    <Card title="What each control accounts for">
      <Figure draw={draw} />
    </Card>
  );
}

/** While it is not shown it asks nothing, and keeps its last answer. */
export function GapView({ workspace, isShown }: { workspace: Workspace; isShown: boolean }): ReactNode {
  const { dataset } = workspace;
  const question = isShown ? gapQuestion(workspace) : undefined;
  const { answer, problem, latest } = useInquiry(question, (worker, question) => worker.measureGap(question));
  if (!isShown) return null;
  // The last findings hold their place, grayed, so that the controls below do not jump.
  const summary = question && !problem ? latest : undefined;
  const isWaiting = !!question && !answer && !problem;
  const clock = columnOf(dataset, summary?.outcome)?.clock;
  return (
    <>
      <div className="stack" aria-busy={isWaiting}>
        {summary?.gaps.map((gap) => (
          <Finding key={gap.group} summary={summary} gap={gap} clock={clock} />
        ))}
        {!summary && (
          <Card
            title={isWaiting ? "Comparing like with like" : "Is there a gap among comparable people?"}
            lead={question ? undefined : "Choose the groups, the baseline and the outcome below. This needs no graph."}
          >
            {problem && <Notice tone="error">{problem}</Notice>}
          </Card>
        )}
        {summary && <Warnings warnings={summary.warnings} />}
      </div>
      <Card
        title="Who is compared"
        lead={`${dataset.file.name}, ${counted(dataset.rowCount, "row")}.${summary?.leftOut ? ` Left out for a blank: ${counted(summary.leftOut, "row")}.` : ""}`}
      >
        <Differences workspace={workspace} />
        <RoleFields workspace={workspace} baselineHint="The others are compared with it." />
        <Controls
          workspace={workspace}
          held={question?.controls ?? (isWaiting ? undefined : (answer?.controls ?? workspace.controls ?? []))}
        />
        <div className="row">
          <a className="button primary" href="#twins">
            Next: each person’s twin
          </a>
          <UndoRedo workspace={workspace} />
        </div>
      </Card>
      {question && answer && (
        <>
          <Steps summary={answer} />
          <PayReview question={question} summary={answer} />
        </>
      )}
    </>
  );
}
