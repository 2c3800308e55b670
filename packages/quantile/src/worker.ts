// The entry point of a worker that grows trees.
import { serveTasks } from "@fair/core/internal";
import { growTree } from "./forest/trees/grow.js";
import type { Plantation, Tree } from "./forest/trees/tree.js";

export type TreeTasks = {
  plant(plantation: Plantation): void;
  grow(index: number): Tree;
};

let planted: Plantation;

serveTasks({
  plant: (plantation: Plantation): void => {
    planted = plantation;
  },
  grow: (index: number): Tree => growTree(planted, index),
} satisfies TreeTasks);
