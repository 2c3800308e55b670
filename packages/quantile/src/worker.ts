// The entry point of a worker that grows trees.
import { serveTasks } from "@fair/core/internal";
import { treeGrower } from "./forest/trees/grow.js";
import type { Plantation, Tree } from "./forest/trees/tree.js";

export type TreeTasks = {
  plant(plantation: Plantation): void;
  grow(index: number): Tree;
};

let grow: (index: number) => Tree;

serveTasks({
  plant: (plantation: Plantation): void => {
    grow = treeGrower(plantation);
  },
  grow: (index: number): Tree => grow(index),
} satisfies TreeTasks);
