import type { ReactElement } from "react";
import { EXAMPLES, type ExampleName } from "../../data/examples.ts";
import { FileButton } from "../../parts/fields.tsx";
import { JobStatus } from "../../parts/job-status.tsx";
import { Card, Notice } from "../../parts/layout.tsx";
import type { Opener, Workspace } from "../../setup/use-workspace.ts";
import { Columns } from "./columns.tsx";
import { ReadingOptions } from "./reading-options.tsx";

export function DatasetView({ workspace, opener }: { workspace?: Workspace; opener: Opener }): ReactElement {
  const { job, source, openExample, resetExample, openFile } = opener;
  return (
    <>
      <Card title="Choose data" lead="Start from an example, or bring a table with one row per person.">
        <div className="choices">
          {Object.entries(EXAMPLES).map(([name, { title, description }]) => (
            <button
              key={name}
              type="button"
              className="choice"
              aria-pressed={workspace?.example === name}
              onClick={() => openExample(name as ExampleName)}
            >
              <b>{title}</b>
              <span>{description}</span>
            </button>
          ))}
          <div className="choice own" data-open={workspace && !workspace.example}>
            <b>Your own CSV</b>
            <span>Drop it anywhere on this page. It is read here, and sent nowhere.</span>
            <FileButton label="Choose a file" onFile={(file) => openFile({ file, reading: {} })} />
          </div>
        </div>
        {workspace?.example && workspace.isEdited && (
          <Notice tone="plain">
            This example has your changes.{" "}
            <button type="button" className="link" onClick={resetExample}>
              Put it back as it came
            </button>
          </Notice>
        )}
        {workspace && <JobStatus job={job} doing="Reading the file" />}
        {source && <ReadingOptions source={source} isNeeded={!!job.problem} onChange={openFile} />}
      </Card>
      {workspace && <Columns workspace={workspace} />}
    </>
  );
}
