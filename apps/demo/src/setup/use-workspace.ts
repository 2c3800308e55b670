import type { GraphJson } from "@fair/graph";
import { useCallback, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Dataset, Source } from "../data/dataset.ts";
import type { ExampleName } from "../data/examples.ts";
import { type Job, useJob } from "../worker/use-job.ts";
import type { Choices } from "./choices.ts";
import { draftFromParts } from "./graph-draft.ts";
import { advance, endRun, type History, redo, undo } from "./history.ts";
import { type InForce, inForce } from "./in-force.ts";
import { type Review, review } from "./review.ts";
import { type Change, changed, exampleSetup, fileSetup, redrawn, type Setup } from "./setup.ts";

/** The present set-up, with the choices that are in force, and the ways to change it. */
export interface Workspace extends Setup, InForce {
  readonly review: Review;
  /** The step is given the choices as stated. Each change can be undone, unless it continues a `run`. */
  change(step: (setup: Setup) => Change, run?: string): void;
  choose(choices: Partial<Choices>, run?: string): void;
  /** For what is drawn or removed by hand. */
  edit(parts: GraphJson): void;
  /** Absent when there is no such step. */
  readonly undo?: () => void;
  readonly redo?: () => void;
}

export interface Opener {
  readonly job: Job<Dataset>;
  /** The visitor's file that is being read or could not be, or else the one that is open. */
  readonly source?: Source;
  openExample(name: ExampleName): void;
  /** Puts the example that is open back as it came. */
  resetExample(): void;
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

/** A run is one use of one control. It ends when the visitor leaves that, presses anew, or sends a form. */
function useEndOfRun(onEnd: () => void): void {
  const handle = useEffectEvent(({ type, target }: Event): void => {
    // A list reports a change for each option that the arrow keys pass.
    if (type !== "change" || !(target instanceof HTMLSelectElement)) onEnd();
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["focusout", "pointerdown", "change", "submit"]) {
      window.addEventListener(type, (event) => handle(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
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
      start((worker) => worker.openExample(name), {
        onDone: (dataset) => begin((earlier) => exampleSetup(dataset, name, earlier)),
      });
    },
    [start, begin],
  );
  const openFile = (source: Source): void => {
    setTried(source);
    start((worker) => worker.openFile(source), {
      onDone: (dataset) => begin((earlier) => fileSetup(dataset, earlier)),
    });
  };
  const resetExample = (): void => {
    const { dataset, example } = history?.present ?? {};
    if (dataset && example) begin(() => exampleSetup(dataset, example, []));
  };
  useEndOfRun(() => setHistory((history) => history && endRun(history)));
  useLeavingPrompt(!!history && [...history.past, history.present, ...history.future].some((step) => step.isEdited));

  const { present, past = [], future = [] } = history ?? {};
  const [canUndo, canRedo] = [past.length > 0, future.length > 0];
  const workspace = useMemo((): Workspace | undefined => {
    if (!present) return undefined;
    const applied = inForce(present);
    const change: Workspace["change"] = (step, run) =>
      setHistory((history) => history && advance(history, (setup) => changed(setup, step(setup)), run));
    const travel = (move: typeof undo) => (): void => {
      reset();
      setHistory((history) => history && move(history));
    };
    return {
      ...present,
      ...applied,
      review: review(present.dataset, present.draft, applied.choices),
      change,
      choose: (choices, run) => change(() => ({ choices }), run),
      edit: (parts) => change((setup) => redrawn(setup, draftFromParts(parts))),
      undo: canUndo ? travel(undo) : undefined,
      redo: canRedo ? travel(redo) : undefined,
    };
  }, [present, canUndo, canRedo, reset]);
  const ownFile = workspace?.example ? undefined : workspace?.dataset;
  const source = job.isRunning || job.problem ? tried : ownFile;
  return { workspace, opener: { job, source, openExample, resetExample, openFile } };
}
