import { FairError, type Table } from "@fair/core";
import { getColumn } from "@fair/core/internal";
import { type Graph, graphFromTiers } from "@fair/graph";
import { prepareWalk } from "../walk/seam/prepare.js";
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
  const graph = graphOf(table, options);
  const problem = prepareWalk(table, { ...options, graph, holdOutcome: true });
  requireSomething(problem.steps);
  const fit = await problem.fit(options);
  const steps = problem.steps.map(({ variable: name, given, learner }) => ({
    ...{ name, given, learner: learner.name },
    ...fit.findings.get(name),
  }));
  return { ...fit, layout: problem.layout, steps };
}
