import { type GraphJson, graphFromOrder } from "@fair/graph";
import type { Dataset } from "../../data/dataset.ts";
import type { Choices } from "../../setup/choices.ts";

/** A graph to start from: the protected attribute first, the outcome last, and the rest as the file has them. */
export function connectInOrder(parts: GraphJson, dataset: Dataset, choices: Choices): GraphJson {
  const place = (name: string): number =>
    Number(name === choices.outcome) - Number(name === choices.protectedAttribute);
  const order = dataset.columns
    .map(({ name }) => name)
    .filter((name) => parts.nodes.includes(name))
    .sort((a, b) => place(a) - place(b));
  return { ...parts, directed: graphFromOrder(order).toJSON().directed };
}
