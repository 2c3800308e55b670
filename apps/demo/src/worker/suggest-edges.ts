import { checkGraph, type GraphCheck } from "@fair/adapt";
import { createGraph } from "@fair/graph";
import type { Recipe } from "../setup/choices.ts";
import { readSource } from "./open.ts";

export type EdgeQuestion = Pick<Recipe, "source" | "graph" | "kinds">;

export async function suggestEdges({ source, graph, kinds }: EdgeQuestion): Promise<GraphCheck> {
  const { table } = await readSource(source);
  // Advice should not wait for a decision on missing cells: each test uses the rows that it can.
  return checkGraph(table, { graph: createGraph(graph), kinds, missing: "keep" });
}
