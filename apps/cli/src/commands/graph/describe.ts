import type { GraphCheck, LearnedEdge } from "@fair/adapt";
import { plural, textTable } from "@fair/core/internal";
import type { Graph, Identification, Independence, Instrument, MinimalSets, WalkCheck } from "@fair/graph";
import { figure } from "../../terminal/figure.js";
import type { Findings } from "./findings.js";

function structure(graph: Graph, { graph: { nodes, directed, bidirected }, order }: Findings): string[] {
  const rows = order.map((name) => [name, graph.parents(name).join(", "), graph.siblings(name).join(", ")]);
  return [
    "",
    `${plural(nodes.length, "variable")}, ${plural(directed.length, "directed edge")}, ${plural(bidirected.length, "bidirected edge")}.`,
    "",
    ...textTable([["variable", "caused by", bidirected.length > 0 ? "shares a hidden cause with" : ""], ...rows]),
  ];
}

const REASONS: Record<LearnedEdge["keptBy"], string> = {
  required: "required",
  search: "",
  "stand-in": "the data cannot tell it from another cause",
  check: "the check needs it",
};

function learned(edges: readonly LearnedEdge[]): string[] {
  if (edges.length === 0) return ["", "The data show no edge."];
  const rows = edges.map(({ from, to, kind, effect, stability, keptBy }) => [
    `${from} ${kind === "directed" ? "->" : "<->"} ${to}`,
    effect === undefined ? "untested" : figure(effect),
    stability === undefined ? "" : `${Math.round(100 * stability)}%`,
    REASONS[keptBy],
  ]);
  return [
    "",
    "Learned edges. Effect is a partial correlation; stability is how often half of the rows show the edge too",
    ...textTable([["edge", "effect", "stability"], ...rows]),
  ];
}

function independencies(implied: readonly Independence[]): string[] {
  if (implied.length === 0) return ["", "The graph implies no independence."];
  const rows = implied.map(({ between, given }) => [between.join(" and "), given.join(", ")]);
  return ["", "Implied independencies", ...textTable([["between", "given"], ...rows])];
}

function walk(check: WalkCheck): string[] {
  if (!check.ok) return ["", `The walk cannot identify the twins (${check.code}).`];
  if (check.steps.length === 0) return ["", "No variable moves but the protected attribute."];
  const rows = check.steps.map(({ variable, given }) => [variable, given.join(", ")]);
  return [
    "",
    "The twins are identifiable. These variables move, in order",
    ...textTable([["variable", "ranked on the group and"], ...rows]),
  ];
}

/** Where some set can be adjusted for, that is the answer, and the formula only restates it at length. */
function effect(found: Identification, adjustable: boolean): string[] {
  if (!found.identifiable) return ["", "The total effect on the outcome is not identifiable."];
  return ["", `The total effect on the outcome is identifiable${adjustable ? "." : `: ${found.formula}`}`];
}

function reversible(edges: NonNullable<Findings["reversibleEdges"]>): string[] {
  if (edges.length === 0) return ["", "The independencies settle the direction of every edge."];
  return [
    "",
    "Edges whose direction the independencies leave open",
    ...textTable(edges.map((edge) => [edge.join(" -> ")])),
  ];
}

function adjustments({ sets, complete }: MinimalSets, { annotations }: Graph): string[] {
  const marked = annotations?.adjusted.length
    ? ` that holds those marked adjusted (${annotations.adjusted.join(", ")})`
    : "";
  if (sets.length === 0) return [`No set of variables${marked} can be adjusted for to estimate it.`];
  if (sets[0].length === 0) return ["It needs no adjustment."];
  const heading = `To estimate it, adjust for one of these sets${complete ? "" : ` (the first ${sets.length} found)`}`;
  return [heading, ...textTable(sets.map((set) => [set.join(", ")]))];
}

function instruments(found: readonly Instrument[]): string[] {
  if (found.length === 0) return ["The graph has no instrument for it."];
  return textTable([["instrument", "given"], ...found.map(({ instrument, given }) => [instrument, given.join(", ")])]);
}

function againstData({ missingEdges, tests, untested, alpha }: GraphCheck): string[] {
  if (tests.length + untested.length === 0)
    return ["", "The graph implies no independence, so no data can contradict it."];
  const skipped = untested.length > 0 ? ` It cannot test ${untested.length} more.` : "";
  const verdict = `Of the graph's implied independencies, the data contradicts ${missingEdges.length} of ${tests.length} at level ${alpha}.${skipped}`;
  const rows = missingEdges.map(({ between, effect, pValue, given }) => [
    between.join(" and "),
    figure(effect),
    figure(pValue),
    given.join(", "),
  ]);
  return [
    "",
    verdict,
    ...(rows.length > 0 ? textTable([["edge missing between", "effect", "p-value", "given"], ...rows]) : []),
  ];
}

/** The verdicts come first, and then what the graph says. */
export function describeFindings(graph: Graph, found: Findings): string[] {
  const lines = [
    found.check ? againstData(found.check) : [],
    found.walk ? walk(found.walk) : [],
    found.effect ? effect(found.effect, Boolean(found.adjustmentSets?.sets.length)) : [],
    found.adjustmentSets ? adjustments(found.adjustmentSets, graph) : [],
    found.instruments ? instruments(found.instruments) : [],
    structure(graph, found),
    found.edges ? learned(found.edges) : [],
    found.independencies ? independencies(found.independencies) : [],
    found.reversibleEdges ? reversible(found.reversibleEdges) : [],
  ];
  // Each part opens with a blank line.
  return lines.flat().slice(1);
}
