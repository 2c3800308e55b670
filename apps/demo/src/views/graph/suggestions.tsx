import type { GraphCheck, IndependenceTest } from "@fair/adapt";
import { type ReactElement, useMemo } from "react";
import { absentFrom } from "../../data/dataset.ts";
import { inPageWords } from "../../parts/page-words.ts";
import { counted } from "../../parts/wording.ts";
import type { Edge } from "../../setup/choices.ts";
import { setArrow, setHiddenCause } from "../../setup/graph-draft.ts";
import { dataFor } from "../../setup/review.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import { useInquiry } from "../../worker/use-inquiry.ts";

interface Advice {
  /** The strongest of the edges that the data miss in the graph as it is now. */
  readonly edges: readonly IndependenceTest[];
  readonly status: string;
}

const MOST_SUGGESTIONS = 4;
const NONE: IndependenceTest[] = [];

function describe({ missingEdges, tests, warnings }: GraphCheck): string {
  const cautions = warnings.map(({ message }) => inPageWords(message));
  if (tests.length === 0) return cautions.join(" ");
  const finding =
    missingEdges.length === 0
      ? `The data suggest no missing edge, after ${counted(tests.length, "test")}. They cannot show that an arrow points the right way.`
      : `The data show ${counted(missingEdges.length, "link")} that this graph cannot explain. Only you can say which way one runs.`;
  return [finding, ...cautions].join(" ");
}

/** Checks the graph against the data whenever editing pauses. */
export function useSuggestions({ dataset, draft: { graph, fault }, choices }: Workspace): Advice {
  const json = graph.toJSON();
  const isFit = !fault && json.directed.length > 0 && absentFrom(dataset, graph.nodes).length === 0;
  const question = isFit ? { ...dataFor(dataset, choices, graph.nodes), graph: json, id: choices.id } : undefined;
  const { answer, problem } = useInquiry(question, (worker, question) => worker.suggestEdges(question));
  const edges = useMemo(() => answer?.missingEdges.slice(0, MOST_SUGGESTIONS) ?? NONE, [answer]);
  if (!isFit) return { edges, status: "This waits for a graph with arrows and without errors." };
  return { edges, status: problem ?? (answer ? describe(answer) : "Checking…") };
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
              <button key={edge[0]} type="button" onClick={() => edit(setArrow(draft.parts, edge, true))}>
                Add {edge.join(" → ")}
              </button>
            ))}
            <button type="button" onClick={() => edit(setHiddenCause(draft.parts, [a, b], true))}>
              Add a hidden cause
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
