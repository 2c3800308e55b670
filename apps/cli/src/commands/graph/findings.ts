import type { GraphCheck } from "@fair/adapt";
import type { Warning } from "@fair/core";
import {
  checkWalk,
  type Graph,
  type GraphJson,
  type Identification,
  type Independence,
  identify,
  impliedIndependencies,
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
  readonly walk?: WalkCheck;
  readonly effect?: Identification;
  readonly check?: GraphCheck;
  readonly warnings: readonly Warning[];
}

async function checkAgainstData(session: Session, graph: Graph, path: string): Promise<GraphCheck> {
  const [{ checkGraph }, { readData }] = await Promise.all([import("@fair/adapt"), import("../../files/tables.js")]);
  return checkGraph((await readData(session, path)).table, {
    ...pick(session.settings, "weights", "missing", "alpha", "seed"),
    ...pick(runOptions(session), "signal", "onProgress"),
    graph,
    kinds: declaredKinds(session.settings),
  });
}

export async function examine(session: Session, graph: Graph): Promise<Findings> {
  const { settings } = session;
  const { protectedAttribute, outcome, data } = settings;
  const policy = pick(settings, "resolving", "fairEdges", "spurious", "outcome");
  const walk = protectedAttribute && checkWalk(graph, { ...policy, protectedAttribute });
  const check = data === undefined ? undefined : await checkAgainstData(session, graph, data);
  return {
    graph: graph.toJSON(),
    order: graph.topologicalOrder(),
    cComponents: graph.cComponents(),
    independencies: settings.independencies ? impliedIndependencies(graph) : undefined,
    walk,
    effect:
      protectedAttribute && outcome !== undefined
        ? identify(graph, { treatment: protectedAttribute, outcome })
        : undefined,
    check,
    warnings: check?.warnings ?? [],
  };
}
