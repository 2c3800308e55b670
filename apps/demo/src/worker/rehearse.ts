import type { Table } from "@fair/core";
import { createGraph } from "@fair/graph";
import { prepareWalk } from "@fair/transport/internal";
import { plainOptions } from "../setup/adapt-options.ts";
import type { Recipe } from "../setup/choices.ts";
import { readSource } from "./open.ts";

/** Each column that has a formula, with those that it is made of. */
export type Derived = ReadonlyMap<string, readonly string[]>;

/** Refuses all that adapting would refuse before it fits anything. */
export function rehearseOn(table: Table, recipe: Recipe): Derived {
  return prepareWalk(table, { ...plainOptions(recipe), graph: createGraph(recipe.graph), to: recipe.baseline }).derived;
}

export async function rehearse(recipe: Recipe): Promise<Derived> {
  return rehearseOn((await readSource(recipe.source)).table, recipe);
}
