import { type GraphJson, parseGraph } from "@fair/graph";
import { absentFrom, type Dataset } from "../data/dataset.ts";
import { EXAMPLES, type ExampleName } from "../data/examples.ts";
import { type Choices, DEFAULT_CHOICES, type Edge, hasEdge, withEdge } from "./choices.ts";
import { type Draft, draftFromParts, draftFromText } from "./graph-draft.ts";

/** All that the visitor has said about the data. */
interface Work {
  readonly choices: Choices;
  readonly draft: Draft;
  /** The columns that the adjusted gap holds equal, in place of those that the graph gives. */
  readonly controls?: readonly string[];
  /** Each variable's tier, from 1. Only a graph that is made from them depends on them. */
  readonly tiers?: ReadonlyMap<string, number>;
}

/** The data that is open, and the work on it: one step of the history. */
export interface Setup extends Work {
  readonly dataset: Dataset;
  readonly example?: ExampleName;
  /** Whether it holds work of the visitor's. */
  readonly isEdited?: boolean;
  /** What opening the data did, beyond the obvious. */
  readonly notes?: readonly string[];
}

export interface Change extends Partial<Omit<Work, "choices">> {
  readonly choices?: Partial<Choices>;
}

const MOST_STARTING_VARIABLES = 20;

export function changed(setup: Setup, { choices, ...others }: Change): Setup {
  return { ...setup, ...others, choices: { ...setup.choices, ...choices }, isEdited: true };
}

/** An edge or variable that is drawn or removed by itself loses its mark. Text can be half typed, and so drops none. */
export function redrawn({ draft: { parts: before }, choices }: Setup, draft: Draft): Change {
  const isUntouched = (isIn: (parts: GraphJson) => boolean): boolean => isIn(before) === isIn(draft.parts);
  const resolving = choices.resolving.filter((name) => isUntouched(({ nodes }) => nodes.includes(name)));
  const fairEdges = choices.fairEdges.filter((edge) => isUntouched(({ directed }) => hasEdge(directed, edge)));
  return { draft, choices: { resolving, fairEdges } };
}

/** Brings back the latest work on the example. */
export function exampleSetup(dataset: Dataset, example: ExampleName, earlier: readonly Setup[]): Setup {
  const work = earlier.findLast((setup) => setup.example === example);
  if (work) return { ...work, dataset };
  const { graph, choices } = EXAMPLES[example];
  const draft = draftFromParts(parseGraph(graph).toJSON());
  return { dataset, example, choices: { ...DEFAULT_CHOICES, ...choices }, draft };
}

/** Whether a file is much the same table, such as a corrected copy, so that earlier work applies to it. */
function fits(dataset: Dataset, { draft: { parts }, isEdited, example }: Setup): boolean {
  const share = 1 - absentFrom(dataset, parts.nodes).length / parts.nodes.length;
  return isEdited ? share > 0.5 : !!example && share === 1;
}

function carriedOver(dataset: Dataset, earlier: Setup): Setup {
  const { draft } = earlier;
  const columns = dataset.columns.map(({ name }) => name);
  return {
    ...earlier,
    dataset,
    example: undefined,
    // The text may name a column that only this copy has.
    draft: draft.fault?.isInText ? draftFromText(draft.text, draft, columns) : draft,
    isEdited: true,
    notes: [`The graph and the choices made for ${earlier.dataset.file.name} were kept for this file.`],
  };
}

/** Brings back the latest work that fits the file. Arrows and roles are assumptions, so none is guessed. */
export function fileSetup(dataset: Dataset, earlier: readonly Setup[]): Setup {
  // The states on the way to a set-up are not work to return to: only the last for each file is.
  const latest = [...new Map(earlier.map((setup) => [setup.dataset, setup])).values()];
  const fitting = latest.filter((setup) => fits(dataset, setup));
  const work = fitting.findLast((setup) => setup.dataset.file.name === dataset.file.name) ?? fitting.at(-1);
  if (work) return carriedOver(dataset, work);
  const id = dataset.columns.find(({ name }) => name.toLowerCase() === "id")?.name;
  const usable = dataset.columns
    .filter(({ name, kind, merged }) => (kind || merged) && name && name !== id)
    .map(({ name }) => name);
  const draft = draftFromParts({ nodes: usable.slice(0, MOST_STARTING_VARIABLES), directed: [], bidirected: [] });
  const notes: string[] = [];
  if (usable.length > MOST_STARTING_VARIABLES) {
    notes.push(
      `The graph starts with the first ${MOST_STARTING_VARIABLES} of ${usable.length} columns. Add others there.`,
    );
  }
  if (earlier.at(-1)?.isEdited)
    notes.push("Your work on the last data comes back with Undo, or when you open it again.");
  return { dataset, choices: { ...DEFAULT_CHOICES, id }, draft, notes };
}

export function markFair(edge: Edge, isFair: boolean): (setup: Setup) => Change {
  return ({ choices }) => ({ choices: { fairEdges: withEdge(choices.fairEdges, edge, isFair) } });
}
