import type { GraphCheck } from "@fair/adapt";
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
  readonly check?: GraphCheck;
  readonly warnings: readonly Warning[];
}

async function checkAgainstData(session: Session, graph: Graph, path: string): Promise<GraphCheck> {
  const [{ checkGraph }, { readData }] = await Promise.all([import("@fair/adapt"), import("../../files/tables.js")]);
  return checkGraph((await readData(session, path)).table, {
    ...pick(session.settings, "weights", "alpha", "seed"),
    missing: session.settings.missing === "learn" ? "keep" : session.settings.missing,
    ...pick(runOptions(session), "signal", "onProgress"),
    graph,
    kinds: declaredKinds(session.settings),
  });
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

export async function examine(session: Session, graph: Graph): Promise<Findings> {
  const { settings } = session;
  const { protectedAttribute, outcome, data } = settings;
  const policy = pick(settings, "resolving", "fairEdges", "spurious", "outcome");
  const walk = protectedAttribute && checkWalk(graph, { ...policy, protectedAttribute });
  const check = data === undefined ? undefined : await checkAgainstData(session, graph, data);
  const isConfounded = graph.nodes.some((name) => graph.siblings(name).length > 0);
  return {
    graph: graph.toJSON(),
    order: graph.topologicalOrder(),
    cComponents: graph.cComponents(),
    independencies: settings.independencies ? impliedIndependencies(graph) : undefined,
    reversibleEdges: settings.independencies && !isConfounded ? reversibleEdges(graph) : undefined,
    walk,
    ...(protectedAttribute && outcome !== undefined && examineEffect(graph, protectedAttribute, outcome)),
    check,
    warnings: check?.warnings ?? [],
  };
}
