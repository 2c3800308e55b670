import { useCallback, useEffect, useMemo, useState } from "react";
import type { Dataset, Source } from "../data/dataset.ts";
import type { ExampleName } from "../data/examples.ts";
import { type Job, useJob } from "../worker/use-job.ts";
import type { Choices } from "./choices.ts";
import type { Draft } from "./graph-draft.ts";
import { advance, type History, redo, undo } from "./history.ts";
import { type Review, review } from "./review.ts";
import { type Change, changed, exampleSetup, fileSetup, type Setup } from "./setup.ts";

/** The present set-up, and the ways to change it. Each change is one step, unless it continues a `run`. */
export interface Workspace extends Setup {
  readonly review: Review;
  change(step: (setup: Setup) => Change, run?: string): void;
  choose(choices: Partial<Choices>, run?: string): void;
  edit(draft: Draft): void;
  /** Absent when there is no such step. */
  readonly undo?: () => void;
  readonly redo?: () => void;
}

export interface Opener {
  readonly job: Job<Dataset>;
  /** The visitor's file that is being read or could not be, or else the one that is open. */
  readonly source?: Source;
  openExample(name: ExampleName): void;
  openFile(source: Source): void;
}

/** Nothing is stored, so the browser asks before the page is left. */
function useLeavingPrompt(hasWork: boolean): void {
  useEffect(() => {
    if (!hasWork) return;
    const ask = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [hasWork]);
}

export function useWorkspace(): { workspace?: Workspace; opener: Opener } {
  const [history, setHistory] = useState<History<Setup>>();
  const job = useJob<Dataset>();
  const { start, reset } = job;
  const [tried, setTried] = useState<Source>();
  const begin = useCallback(
    (open: (earlier: readonly Setup[]) => Setup): void =>
      setHistory((history) =>
        history
          ? advance(history, (present) => open([...history.past, present]))
          : { past: [], present: open([]), future: [] },
      ),
    [],
  );
  const openExample = useCallback(
    (name: ExampleName): void => {
      setTried(undefined);
      start((worker) => worker.openExample(name), { onDone: (dataset) => begin(() => exampleSetup(dataset, name)) });
    },
    [start, begin],
  );
  const openFile = (source: Source): void => {
    setTried(source);
    start((worker) => worker.openFile(source), {
      onDone: (dataset) => begin((earlier) => fileSetup(dataset, earlier)),
    });
  };
  useLeavingPrompt(!!history && [...history.past, history.present, ...history.future].some((step) => step.isEdited));

  const workspace = useMemo((): Workspace | undefined => {
    if (!history) return undefined;
    const { past, present, future } = history;
    const change: Workspace["change"] = (step, run) =>
      setHistory((history) => history && advance(history, (setup) => changed(setup, step(setup)), run));
    const travel = (move: typeof undo) => (): void => {
      reset();
      setHistory((history) => history && move(history));
    };
    return {
      ...present,
      review: review(present.dataset, present.draft, present.choices),
      change,
      choose: (choices, run) => change(() => ({ choices }), run),
      edit: (draft) => change(() => ({ draft })),
      undo: past.length > 0 ? travel(undo) : undefined,
      redo: future.length > 0 ? travel(redo) : undefined,
    };
  }, [history, reset]);
  const ownFile = workspace?.example ? undefined : workspace?.dataset;
  const source = job.isRunning || job.problem ? tried : ownFile;
  return { workspace, opener: { job, source, openExample, openFile } };
}
