import type { CheckGraphOptions, GraphCheck, LearnedEdge, LearnedGraph } from "@fair/adapt";
import type { Warning } from "@fair/core";
import {
  adjustmentSets,
  checkWalk,
  type Graph,
  type GraphJson,
  type Identification,
  type Independence,
  type Instrument,
  identify,
  impliedIndependencies,
  instruments,
  type MinimalSets,
  reversibleEdges,
  type WalkCheck,
} from "@fair/graph";
import type { Session } from "../../options/command.js";
import { declaredKinds, pick, runOptions } from "../library-options.js";

/** What `fair graph --json` prints. Each optional part is present when its flags were given. */
export interface Findings {
  readonly graph: GraphJson;
  readonly order: readonly string[];
  readonly cComponents: readonly (readonly string[])[];
  readonly independencies?: readonly Independence[];
  /** With the independencies, for a graph without bidirected edges. */
  readonly reversibleEdges?: readonly (readonly [string, string])[];
  readonly walk?: WalkCheck;
  readonly effect?: Identification;
  readonly adjustmentSets?: MinimalSets;
  /** For one protected attribute, where no adjustment set will do. */
  readonly instruments?: readonly Instrument[];
  /** The edges of a graph that was learned within tiers. */
  readonly edges?: readonly LearnedEdge[];
  readonly check?: GraphCheck;
  readonly warnings: readonly Warning[];
}

/** Learns a graph within the tiers, or else tests the one given. */
async function consultData(
  session: Session,
  graph: Graph,
  path: string,
): Promise<Omit<LearnedGraph, "edges"> & Partial<LearnedGraph>> {
  const { settings } = session;
  const [{ checkGraph, learnGraph }, { readData }] = await Promise.all([
    import("@fair/adapt"),
    import("../../files/tables.js"),
  ]);
  const { table } = await readData(session, path);
  const options: Omit<CheckGraphOptions, "graph"> = {
    ...pick(settings, "id", "weights", "missing", "alpha", "seed"),
    ...pick(runOptions(session), "signal", "onProgress"),
    kinds: declaredKinds(settings),
  };
  if (settings.tiers) {
    const roles = pick(settings, "protectedAttribute", "resolving", "fairEdges");
    const known = pick(settings, "requiredEdges", "forbiddenEdges", "replicates");
    return learnGraph(table, { ...options, ...roles, ...known, tiers: settings.tiers });
  }
  const check = await checkGraph(table, { ...options, graph });
  return { graph, check, warnings: check.warnings };
}

function examineEffect(graph: Graph, treatment: readonly string[], outcome: string): Partial<Findings> {
  const effect = identify(graph, { treatment, outcome });
  const found = adjustmentSets(graph, { treatment, outcome });
  const needsInstrument = found.sets.length === 0 && treatment.length === 1;
  return {
    effect,
    adjustmentSets: found,
    instruments: needsInstrument ? instruments(graph, { treatment: treatment[0], outcome }) : undefined,
  };
}

/** The findings, and the graph that they are of: the one given, or the one learned. */
export async function examine(session: Session, given: Graph): Promise<[Findings, Graph]> {
  const { settings } = session;
  const { protectedAttribute, outcome, data } = settings;
  const policy = pick(settings, "resolving", "fairEdges", "spurious", "outcome");
  const walkOn = (graph: Graph): WalkCheck | undefined =>
    protectedAttribute && checkWalk(graph, { ...policy, protectedAttribute });
  // A misspelt role is refused before the data is read.
  walkOn(given);
  const consulted = data === undefined ? undefined : await consultData(session, given, data);
  const graph = consulted?.graph ?? given;
  const isConfounded = graph.nodes.some((name) => graph.siblings(name).length > 0);
  const found: Findings = {
    graph: graph.toJSON(),
    order: graph.topologicalOrder(),
    cComponents: graph.cComponents(),
    independencies: settings.independencies ? impliedIndependencies(graph) : undefined,
    reversibleEdges: settings.independencies && !isConfounded ? reversibleEdges(graph) : undefined,
    walk: walkOn(graph),
    ...(protectedAttribute && outcome !== undefined && examineEffect(graph, protectedAttribute, outcome)),
    edges: consulted?.edges,
    check: consulted?.check,
    warnings: consulted?.warnings ?? [],
  };
  return [found, graph];
}
