import { parseGraph } from "@fair/graph";
import { useCallback, useMemo, useState } from "react";
import { columnOf, type Dataset, type Source } from "../data/dataset.ts";
import { EXAMPLES, type ExampleName } from "../data/examples.ts";
import { type Job, useJob } from "../worker/use-job.ts";
import { type Choices, DEFAULT_CHOICES } from "./choices.ts";
import { type Draft, draftFromParts } from "./graph-draft.ts";
import { type Review, review } from "./review.ts";

interface State {
  /** Counts the data sets opened, so that views can start afresh with each. */
  readonly serial: number;
  readonly dataset: Dataset;
  readonly example?: ExampleName;
  readonly choices: Choices;
  readonly draft: Draft;
  /** Earlier drafts, the latest last. */
  readonly history: readonly Draft[];
}

/** The data that is open, and what the visitor has said about it. */
export interface Workspace extends State {
  readonly review: Review;
  choose(changes: Partial<Choices>): void;
  /** `isContinued` joins the edit to the one before, so that a run of typing is undone at once. */
  edit(draft: Draft, isContinued?: boolean): void;
  undo(): void;
}

export interface Opener {
  readonly job: Job<Dataset>;
  /** The visitor's file that was last tried, whether or not it could be read. */
  readonly lastSource?: Source;
  openExample(name: ExampleName): void;
  openFile(source: Source): void;
}

const MOST_STARTING_VARIABLES = 20;
const MOST_UNDOS = 100;

function exampleState(dataset: Dataset, example: ExampleName): Omit<State, "serial"> {
  const { graph, choices } = EXAMPLES[example];
  const draft = draftFromParts(parseGraph(graph).toJSON());
  return { dataset, example, choices: { ...DEFAULT_CHOICES, ...choices }, draft, history: [] };
}

/** Whether a file is much the same table, such as a corrected copy, so that the work done so far applies to it. */
function fits(dataset: Dataset, { draft, choices }: State): boolean {
  const { protectedAttribute, baseline = "", outcome, id } = choices;
  const needed = [...draft.graph.nodes, outcome, id].filter((name) => name !== undefined);
  const groups = columnOf(dataset, protectedAttribute)?.values ?? [];
  return groups.includes(baseline) && needed.every((name) => columnOf(dataset, name));
}

/** Arrows and roles are the visitor's assumptions, so none is guessed. */
function fileState(dataset: Dataset, previous: State | undefined): Omit<State, "serial"> {
  if (previous && fits(dataset, previous)) return { ...previous, dataset, example: undefined };
  const id = dataset.columns.find(({ name }) => name.toLowerCase() === "id")?.name;
  const usable = dataset.columns.filter(({ name, kind }) => kind && name && name !== id).map(({ name }) => name);
  const draft = draftFromParts({ nodes: usable.slice(0, MOST_STARTING_VARIABLES), directed: [], bidirected: [] });
  return { dataset, choices: { ...DEFAULT_CHOICES, id }, draft, history: [] };
}

export function useWorkspace(): { workspace?: Workspace; opener: Opener } {
  const [state, setState] = useState<State>();
  const job = useJob<Dataset>();
  const { start } = job;
  const [lastSource, setLastSource] = useState<Source>();
  const begin = useCallback(
    (open: (previous: State | undefined) => Omit<State, "serial">): void =>
      setState((state) => ({ ...open(state), serial: (state?.serial ?? 0) + 1 })),
    [],
  );
  const openExample = useCallback(
    (name: ExampleName): void => {
      setLastSource(undefined);
      start((worker) => worker.openExample(name), { onDone: (dataset) => begin(() => exampleState(dataset, name)) });
    },
    [start, begin],
  );
  const openFile = (source: Source): void => {
    setLastSource(source);
    start((worker) => worker.openFile(source), {
      onDone: (dataset) => begin((previous) => fileState(dataset, previous)),
    });
  };

  const workspace = useMemo((): Workspace | undefined => {
    const update = (change: (state: State) => Partial<State>): void =>
      setState((state) => state && { ...state, ...change(state) });
    return (
      state && {
        ...state,
        review: review(state.dataset, state.draft, state.choices),
        choose: (changes) => update(({ choices }) => ({ choices: { ...choices, ...changes } })),
        edit: (next, isContinued) =>
          update(({ draft, history }) => ({
            draft: next,
            history: isContinued ? history : [...history, draft].slice(-MOST_UNDOS),
          })),
        undo: () => update(({ draft, history }) => ({ draft: history.at(-1) ?? draft, history: history.slice(0, -1) })),
      }
    );
  }, [state]);
  return { workspace, opener: { job, lastSource, openExample, openFile } };
}
