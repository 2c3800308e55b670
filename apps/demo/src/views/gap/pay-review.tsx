import type { GapSummary } from "@fair/adapt";
import type { ReactElement } from "react";
import { DownloadButton } from "../../parts/download-button.tsx";
import { JobStatus } from "../../parts/job-status.tsx";
import { Card } from "../../parts/layout.tsx";
import type { GapQuestion } from "../../setup/gap-question.ts";
import type { ReviewFile } from "../../worker/gap.ts";
import { useJob } from "../../worker/use-job.ts";
import { Code } from "../take-away/code.tsx";
import { download } from "../take-away/download.ts";
import { fileNames } from "../take-away/file-names.ts";
import { gapCommand } from "../take-away/shell-command.ts";

const FILES: { kind: ReviewFile; title: string; description: string }[] = [
  {
    kind: "people",
    title: "Pay review",
    description:
      "Each person’s expected value, range and shortfall, and the raises that close the gap. It is as private as your data.",
  },
  {
    kind: "gapReport",
    title: "Gap report",
    description: "One page with the finding, its checks and its cost. It shows no person.",
  },
];

export function PayReview({ question, summary }: { question: GapQuestion; summary: GapSummary }): ReactElement {
  const job = useJob<Blob>();
  const names = fileNames(question.source.file.name);
  // A yes or no has no raises.
  const withPeople = summary.positive === undefined;
  const save = (kind: ReviewFile): void =>
    job.start((worker, onProgress) => worker.makeReviewFile(question, kind, withPeople, onProgress), {
      onDone: (file) => download(file, names[kind]),
    });
  return (
    <Card title="Take the review away">
      <div className="choices">
        {FILES.filter(({ kind }) => withPeople || kind !== "people").map(({ kind, ...words }) => (
          <DownloadButton key={kind} {...words} fileName={names[kind]} onClick={() => save(kind)} />
        ))}
      </div>
      <JobStatus job={job} doing="Preparing the file" />
      <details>
        <summary>The same from the command line</summary>
        <Code label="the gap command" text={gapCommand(question, summary.controls, withPeople)} />
      </details>
    </Card>
  );
}
