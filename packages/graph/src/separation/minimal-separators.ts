import { checkKeys, type Names, readVariables } from "../arguments.js";
import { FairError } from "../errors.js";
import { type Graph, requireGraph } from "../graph.js";
import { checkLimit } from "../limits.js";
import { sorted } from "../structure/search.js";
import { show } from "../wording.js";
import { requireDisjoint } from "./m-separation.js";
import { type Cut, type Edges, eachSeparator } from "./moral-graph.js";

/** Which sets to list. */
export interface SetOptions {
  /** Variables that every set holds. A set is then minimal if none of its other members can go. */
  readonly given?: Names;
  /** Variables that no set holds, such as those that were not measured. */
  readonly exclude?: Names;
  /** The most sets to list, up to 10,000, since there can be exponentially many. Default: 100. */
  readonly limit?: number;
}

/** Minimal sets of variables. */
export interface MinimalSets {
  /** Smaller sets first. `[]` means that no set will do, and `[[]]` that the empty one does. */
  sets: string[][];
  /** False if the limit cut the list short. Those left out may be smaller than those listed. */
  complete: boolean;
}

export const SET_OPTIONS: readonly string[] = ["given", "exclude", "limit"];
const DEFAULT_LIMIT = 100;
const MOST_SETS = 10_000;

export function readCut(graph: Graph, from: Set<string>, to: Set<string>, options: SetOptions): Cut {
  checkLimit("variables for this question", graph.nodes.length);
  const { limit = DEFAULT_LIMIT } = options;
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_SETS) {
    throw new FairError(
      "invalid-option",
      `The limit must be a whole number from 1 to ${MOST_SETS}, but is ${show(limit)}.`,
    );
  }
  if (from.size === 0 || to.size === 0)
    throw new FairError("invalid-option", "Name at least one variable on each side.");
  const given = readVariables(graph, options.given ?? [], "given");
  const barred = readVariables(graph, options.exclude ?? [], "to exclude");
  requireDisjoint("The two sides and the given set", from, to, given);
  requireDisjoint("The given and the excluded variables", given, barred);
  return { from, to, given, barred };
}

function bySizeAndName(first: readonly string[], second: readonly string[]): number {
  const place = first.findIndex((name, i) => name !== second[i]);
  return first.length - second.length || (first[place] < second[place] ? -1 : 1);
}

export function listSeparators(edges: Edges, cut: Cut, limit: number = DEFAULT_LIMIT): MinimalSets {
  const sets: string[][] = [];
  for (const separator of eachSeparator(edges, cut)) {
    if (sets.length === limit) return { sets: sets.sort(bySizeAndName), complete: false };
    sets.push(sorted([...separator, ...cut.given]));
  }
  return { sets: sets.sort(bySizeAndName), complete: true };
}

/** The sets that make `first` and `second` independent, and from which no variable can be dropped. */
export function minimalSeparators(graph: Graph, first: Names, second: Names, options: SetOptions = {}): MinimalSets {
  requireGraph("minimalSeparators", graph);
  checkKeys("minimalSeparators", options, SET_OPTIONS);
  const [from, to] = [first, second].map((names) => readVariables(graph, names, "to separate"));
  return listSeparators(graph, readCut(graph, from, to, options), options.limit);
}
