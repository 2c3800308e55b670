import type { ReactNode } from "react";
import type { Job } from "../worker/use-job.ts";
import { Notice } from "./layout.tsx";
import { singleClick } from "./single-click.ts";

/** Progress with a way to cancel, or why the last run gave nothing. */
export function JobStatus<Result>({ job, doing }: { job: Job<Result>; doing: string }): ReactNode {
  if (job.problem) return <Notice tone="error">{job.problem}</Notice>;
  if (job.wasCancelled) return <Notice tone="plain">Cancelled. Nothing has changed.</Notice>;
  if (!job.isRunning) return null;
  const { stage = doing, done, total } = job.progress ?? {};
  return (
    <div className="progress">
      {/* Work goes on after a stage's last step, so a full bar would look stuck. */}
      <progress aria-label={doing} value={done === total ? undefined : done} max={total} />
      <span role="status">{stage}…</span>
      <button type="button" onClick={singleClick(job.cancel)}>
        Cancel
      </button>
    </div>
  );
}
