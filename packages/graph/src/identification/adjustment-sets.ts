// The complete adjustment criterion, as separation in the proper back-door graph (van der Zander, Liśkiewicz and
// Textor 2014).
import { checkKeys, readVariables } from "../arguments.js";
import { type Graph, requireGraph } from "../graph.js";
import {
  listSeparators,
  type MinimalSets,
  readCut,
  SET_OPTIONS,
  type SetOptions,
} from "../separation/minimal-separators.js";
import { reach, type Step } from "../structure/search.js";
import type { EffectQuery } from "./identify.js";

/** The minimal sets to adjust for, to estimate the total effect of `treatment` on `outcome`. `given` defaults to the variables marked `[adjusted]`. */
export function adjustmentSets(graph: Graph, query: EffectQuery & SetOptions): MinimalSets {
  requireGraph("adjustmentSets", graph);
  checkKeys("adjustmentSets", query, ["treatment", "outcome", ...SET_OPTIONS]);
  const treatment = readVariables(graph, query.treatment, "the treatment");
  const outcome = readVariables(graph, query.outcome, "the outcome");
  const adjusted = graph.annotations?.adjusted?.filter((name) => !treatment.has(name) && !outcome.has(name));
  const cut = readCut(graph, treatment, outcome, { ...query, given: query.given ?? adjusted });
  const avoiding =
    (step: Step): Step =>
    (variable) =>
      [...step(variable)].filter((next) => !treatment.has(next));
  const upstream = reach(cut.to, avoiding(graph.parents));
  const causal = new Set([...reach(treatment, graph.children)].filter((variable) => upstream.has(variable)));
  const forbidden = reach(causal, graph.children);
  if ([...cut.given].some((variable) => forbidden.has(variable))) return { sets: [], complete: true };
  const parents: Step = (variable) => (causal.has(variable) ? avoiding(graph.parents) : graph.parents)(variable);
  const barred = new Set([...cut.barred, ...forbidden]);
  return listSeparators({ parents, siblings: graph.siblings }, { ...cut, barred }, query.limit);
}
