import { checkGraph, type GraphCheck, type LearnedGraph, learnGraph } from "@fair/adapt";
import { createGraph, type GraphJson } from "@fair/graph";
import type { Choices, Recipe } from "../setup/choices.ts";
import { readSource } from "./open.ts";
import type { OnProgress } from "./progress.ts";

export type EdgeQuestion = Pick<Recipe, "source" | "graph" | "kinds" | "id">;

export interface TierQuestion
  extends Omit<EdgeQuestion, "graph">,
    Pick<Choices, "protectedAttribute" | "resolving" | "fairEdges" | "seed"> {
  readonly tiers: readonly (readonly string[])[];
}

export interface Suggestion extends Pick<LearnedGraph, "edges" | "warnings"> {
  readonly graph: GraphJson;
}

export async function suggestEdges({ source, graph, ...options }: EdgeQuestion): Promise<GraphCheck> {
  return checkGraph((await readSource(source)).table, { ...options, graph: createGraph(graph) });
}

export async function suggestGraph({ source, ...options }: TierQuestion, onProgress: OnProgress): Promise<Suggestion> {
  const { table } = await readSource(source);
  const { graph, edges, warnings } = await learnGraph(table, {
    ...options,
    onProgress: (progress) => onProgress(progress),
  });
  const { nodes, directed, bidirected } = graph.toJSON();
  return { graph: { nodes, directed, bidirected }, edges, warnings };
}
