// Ancestral instruments (van der Zander, Textor and Liśkiewicz 2015): if any set of ancestors makes a variable an
// instrument, then the separator nearest to the outcome does.
import { checkKeys, type Names, readVariables } from "../arguments.js";
import { FairError } from "../errors.js";
import { type Graph, requireGraph } from "../graph.js";
import { isSeparated } from "../separation/m-separation.js";
import { readCut } from "../separation/minimal-separators.js";
import { eachSeparator } from "../separation/moral-graph.js";
import { reach } from "../structure/search.js";

/** A variable that is associated with the treatment, and with the outcome only through the treatment. */
export interface Instrument {
  /** Its name. */
  instrument: string;
  /** What must be conditioned on for that to hold. */
  given: string[];
}

/**
 * The instruments for the total effect of one variable on another, sorted by name, each with one minimal set to
 * condition on. Neither holds a descendant of the treatment or the outcome, nor a variable in `exclude`.
 */
export function instruments(
  graph: Graph,
  query: { readonly treatment: string; readonly outcome: string; readonly exclude?: Names },
): Instrument[] {
  requireGraph("instruments", graph);
  checkKeys("instruments", query, ["treatment", "outcome", "exclude"]);
  const [causes, effects] = (["treatment", "outcome"] as const).map((role) => {
    const names = readVariables(graph, query[role], `the ${role}`);
    if (names.size === 1) return names;
    throw new FairError("invalid-option", `instruments takes one ${role}, but got ${names.size}.`);
  });
  const cut = readCut(graph, effects, causes, query);
  const barred = new Set([...cut.barred, ...reach([...causes, ...effects], graph.children)]);
  const edges = {
    parents: (variable: string): string[] => graph.parents(variable).filter((parent) => !causes.has(parent)),
    siblings: graph.siblings,
  };
  const adjacent = new Set([...effects].flatMap((effect) => [...graph.parents(effect), ...graph.siblings(effect)]));
  return graph.nodes.flatMap((instrument) => {
    if (barred.has(instrument) || adjacent.has(instrument)) return [];
    const given = eachSeparator(edges, { ...cut, to: new Set([instrument]), barred }).next().value;
    return given && !isSeparated(graph, instrument, [...causes], given) ? [{ instrument, given }] : [];
  });
}
