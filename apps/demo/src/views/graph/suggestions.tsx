import type { GraphCheck, IndependenceTest } from "@fair/adapt";
import { type ReactElement, useEffect, useMemo } from "react";
import { counted } from "../../parts/wording.ts";
import type { Edge } from "../../setup/choices.ts";
import { draftFromParts, setArrow, setHiddenCause } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import { useJob } from "../../worker/use-job.ts";

interface Advice {
  /** The strongest of the edges that the data miss in the graph as it is now. */
  readonly edges: readonly IndependenceTest[];
  readonly status: string;
}

const MOST_SUGGESTIONS = 4;
const PAUSE_MS = 350;
const NONE: IndependenceTest[] = [];

function describe({ missingEdges, tests, warnings }: GraphCheck): string {
  const cautions = warnings.map(({ message }) => message);
  if (tests.length === 0) return cautions.join(" ");
  const finding =
    missingEdges.length === 0
      ? `The data suggest no missing edge, after ${counted(tests.length, "test")}. They cannot show that an arrow points the right way.`
      : `The data show ${counted(missingEdges.length, "link")} that this graph cannot explain. Only you can say which way one runs.`;
  return [finding, ...cautions].join(" ");
}

/** Checks the graph against the data whenever editing pauses. */
export function useSuggestions({ dataset, draft, choices }: Workspace): Advice {
  const { start, cancel, result, problem } = useJob<{ question: object; check: GraphCheck }>();
  const { graph } = draft;
  const question = useMemo(() => {
    const kinds = Object.fromEntries([...choices.kinds].filter(([name]) => graph.has(name)));
    return { source: { file: dataset.file, reading: dataset.reading }, graph: graph.toJSON(), kinds };
  }, [dataset, graph, choices.kinds]);
  const hasArrows = question.graph.directed.length > 0;
  useEffect(() => {
    if (!hasArrows) return;
    const ask = (): void => start(async (worker) => ({ question, check: await worker.suggestEdges(question) }));
    const timer = setTimeout(ask, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      cancel();
    };
  }, [question, hasArrows, start, cancel]);
  const check = result?.question === question && !draft.fault ? result.check : undefined;
  const edges = useMemo(() => check?.missingEdges.slice(0, MOST_SUGGESTIONS) ?? NONE, [check]);
  if (draft.fault || !hasArrows) return { edges, status: "This waits for a graph with arrows and without errors." };
  return { edges, status: problem ?? (check ? describe(check) : "Checking…") };
}

export function Suggestions({ workspace, edges, status }: Advice & { workspace: Workspace }): ReactElement {
  const { draft, edit } = workspace;
  const makesNoCycle = ([from, to]: Edge): boolean => !draft.graph.ancestors(from).includes(to);
  return (
    <section className="panel" aria-label="Check against the data">
      <h3>Check against the data</h3>
      <p role="status">{status}</p>
      <ul className="edges">
        {edges.map(({ between: [a, b], effect }) => (
          <li key={JSON.stringify([a, b])}>
            <span className="whole-line">
              <b>{a}</b> and <b>{b}</b> <small>strength {effect.toFixed(2)} out of 1</small>
            </span>
            {([[a, b] as Edge, [b, a] as Edge] as const).filter(makesNoCycle).map((edge) => (
              <button
                key={edge[0]}
                type="button"
                onClick={() => edit(draftFromParts(setArrow(draft.parts, edge, true)))}
              >
                Add {edge.join(" → ")}
              </button>
            ))}
            <button type="button" onClick={() => edit(draftFromParts(setHiddenCause(draft.parts, [a, b], true)))}>
              Add a hidden cause
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
