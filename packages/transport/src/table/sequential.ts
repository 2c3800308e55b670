import { FairError, type Table } from "@fair/core";
import { getColumn } from "@fair/core/internal";
import { type Graph, graphFromTiers } from "@fair/graph";
import { prepareWalk } from "../walk/problem.js";
import { trainWalk } from "../walk/train.js";
import { drawnVariables } from "../walk/warnings.js";
import type { Fitted } from "./fitted.js";
import { requireSomething } from "./moved-columns.js";
import type { TransportOptions } from "./options.js";

function graphOf(table: Table, { graph, columns, protectedAttribute }: TransportOptions): Graph {
  if (graph) return graph;
  if (!columns) {
    const message =
      'Sequential transport needs "graph", or "columns" in causal order, since its result depends on the order.';
    throw new FairError("missing-option", message);
  }
  requireSomething(columns);
  for (const name of columns) getColumn(table, name, "named in columns");
  return graphFromTiers([[protectedAttribute].flat(), ...columns.map((name) => [name])]);
}

export async function fitSequential(table: Table, options: TransportOptions): Promise<Fitted> {
  const problem = prepareWalk(table, { ...options, graph: graphOf(table, options), holdOutcome: true });
  requireSomething(problem.tasks);
  const { walk, moves, warnings } = await trainWalk(problem, options);
  return {
    training: problem,
    map: { walk },
    moves,
    steps: problem.tasks.map(({ variable, given, learner }) => ({ name: variable, given, learner: learner.name })),
    drawn: drawnVariables(walk),
    warnings,
  };
}
