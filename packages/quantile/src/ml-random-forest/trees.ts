import type { DesignMatrix } from "@fair/quantile";

/** A node of ml-cart, as `toJSON().baseModel` gives it. A leaf may have a split too, but no children. */
interface CartNode {
  readonly splitColumn: number;
  readonly splitValue: number;
  readonly left?: CartNode;
  readonly right?: CartNode;
}

/** A trained forest. Each tree numbers the columns by its own entry of `indexes`. */
export interface CartForest {
  readonly estimators: readonly { readonly root: CartNode }[];
  readonly indexes: readonly (readonly number[])[];
}

/** All nodes of all trees. The first `treeCount` are the roots, and a node's children come after it, side by side. */
export interface Trees {
  readonly treeCount: number;
  /** The design column that a node splits on, or -1 for a leaf. */
  readonly columns: Int32Array;
  readonly cuts: Float64Array;
  /** The child for values below the cut. */
  readonly lower: Int32Array;
}

export const LEAF = -1;

/**
 * ml-cart has no least leaf size, and likes to cut off single outliers. A split that leaves fewer than `leafSize`
 * training rows on one side is bypassed, in favour of its larger child.
 */
export function pruneTrees({ estimators, indexes }: CartForest, design: DesignMatrix, leafSize: number): Trees {
  const everyone = Array.from({ length: design.rowCount }, (_, row) => row);
  const queue = estimators.map(({ root }, tree) => ({ node: root, used: indexes[tree], rows: everyone }));
  const nodes: { column: number; cut: number; lower: number }[] = [];
  while (nodes.length < queue.length) {
    const { node, used, rows } = queue[nodes.length];
    if (!node.left || !node.right) {
      nodes.push({ column: LEAF, cut: 0, lower: 0 });
      continue;
    }
    const column = used[node.splitColumn];
    const isBelow = (row: number): boolean => design.values[row * design.columnCount + column] < node.splitValue;
    const [below, above] = [rows.filter(isBelow), rows.filter((row) => !isBelow(row))];
    if (Math.min(below.length, above.length) < leafSize) {
      queue[nodes.length].node = below.length < above.length ? node.right : node.left;
    } else {
      nodes.push({ column, cut: node.splitValue, lower: queue.length });
      queue.push({ node: node.left, used, rows: below }, { node: node.right, used, rows: above });
    }
  }
  return {
    treeCount: estimators.length,
    columns: Int32Array.from(nodes, (node) => node.column),
    cuts: Float64Array.from(nodes, (node) => node.cut),
    lower: Int32Array.from(nodes, (node) => node.lower),
  };
}

export function findLeaf({ columns, cuts, lower }: Trees, tree: number, design: DesignMatrix, row: number): number {
  let node = tree;
  while (columns[node] !== LEAF) {
    node = lower[node] + (design.values[row * design.columnCount + columns[node]] < cuts[node] ? 0 : 1);
  }
  return node;
}
