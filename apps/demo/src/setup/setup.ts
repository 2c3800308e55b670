import type { KindDeclaration } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { columnOf, type Dataset } from "../data/dataset.ts";
import { EXAMPLES, type ExampleName } from "../data/examples.ts";
import { type Choices, DEFAULT_CHOICES, hasEdge } from "./choices.ts";
import { type Draft, draftFromParts } from "./graph-draft.ts";

/** The data that is open, and all that the visitor has said about it: one step of the history. */
export interface Setup {
  readonly dataset: Dataset;
  readonly example?: ExampleName;
  readonly choices: Choices;
  readonly draft: Draft;
  /** Whether it holds work of the visitor's. */
  readonly isEdited?: boolean;
  /** What opening the data did, beyond the obvious. */
  readonly notes?: readonly string[];
}

export interface Change {
  readonly choices?: Partial<Choices>;
  readonly draft?: Draft;
}

const MOST_STARTING_VARIABLES = 20;

/** A mark goes with its edge or variable, so one that is drawn again starts unmarked. */
export function changed(setup: Setup, change: Change): Setup {
  const { draft = setup.draft } = change;
  const choices = { ...setup.choices, ...change.choices };
  const resolving = choices.resolving.filter((name) => draft.parts.nodes.includes(name));
  const fairEdges = choices.fairEdges.filter((edge) => hasEdge(draft.parts.directed, edge));
  return { ...setup, draft, choices: { ...choices, resolving, fairEdges }, isEdited: true };
}

export function exampleSetup(dataset: Dataset, example: ExampleName): Setup {
  const { graph, choices } = EXAMPLES[example];
  const draft = draftFromParts(parseGraph(graph).toJSON());
  return { dataset, example, choices: { ...DEFAULT_CHOICES, ...choices }, draft };
}

/** Whether a file is much the same table, such as a corrected copy, so that earlier work applies to it. */
function fits(dataset: Dataset, { draft: { parts }, choices, isEdited, example }: Setup): boolean {
  const needed = [...parts.nodes, choices.protectedAttribute, choices.outcome, choices.id];
  const hasColumns = needed.every((name) => name === undefined || columnOf(dataset, name));
  return !!(isEdited || example) && parts.nodes.length > 0 && hasColumns;
}

/** Earlier work on another copy of the table, less what it says of values that this copy lacks. */
function carriedOver(dataset: Dataset, earlier: Setup): Setup {
  const notes = [`The graph and the choices made for ${earlier.dataset.file.name} apply to this file, and were kept.`];
  const kinds = new Map<string, KindDeclaration>();
  for (const [name, declared] of earlier.choices.kinds) {
    const values = columnOf(dataset, name)?.values;
    if (typeof declared === "string") kinds.set(name, declared);
    else if (values) {
      const order = (declared.levels ?? []).map(String);
      const kept = order.flatMap((level) => values.filter((value) => value.toLowerCase() === level.toLowerCase()));
      const added = values.filter((value) => !kept.includes(value));
      kinds.set(name, { ...declared, levels: [...kept, ...added] });
      if (added.length > 0) notes.push(`New in "${name}", and put last: ${added.join(", ")}. Check the order.`);
    }
  }
  const ifHeld = (column?: string, value?: string): string | undefined =>
    columnOf(dataset, column)?.values?.find((held) => held === value);
  const { protectedAttribute, baseline, outcome, positive } = earlier.choices;
  const levels = { baseline: ifHeld(protectedAttribute, baseline), positive: ifHeld(outcome, positive) };
  if (levels.baseline !== baseline) notes.push(`Nobody here is in the group "${baseline}". Choose a baseline again.`);
  if (levels.positive !== positive) notes.push(`Nobody here has "${positive}". Choose a favorable value again.`);
  return { dataset, draft: earlier.draft, choices: { ...earlier.choices, ...levels, kinds }, isEdited: true, notes };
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
