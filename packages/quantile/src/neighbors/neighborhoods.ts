import type { Column } from "@fair/core";
import { type Cells, groupIntoCells, type TrainingRows } from "./cells.js";
import { fitGower } from "./gower.js";
import { KdTree } from "./kd-tree.js";
import { weighNeighbors } from "./kernel.js";
import { LocalDistribution } from "./local-distribution.js";

/** Everything that defines a neighbors model but its neighbor count. */
export interface Reference extends TrainingRows {
  /** The weight of each column in the distance. */
  readonly variableWeights: Float64Array;
  /** Whether the target takes only the values that were seen. */
  readonly discrete: boolean;
}

/** The training rows, indexed to give the target's distribution near any point. */
export class Neighborhoods {
  readonly #cells: Cells;
  readonly #tree: KdTree;
  readonly #discrete: boolean;

  constructor(reference: Reference) {
    const gower = fitGower(reference.columns).map((variable, v) => ({
      ...variable,
      weight: reference.variableWeights[v],
    }));
    this.#cells = groupIntoCells(reference);
    this.#tree = new KdTree(gower, this.#cells);
    this.#discrete = reference.discrete;
  }

  /** The distribution among a row's neighbors, for each of some increasing counts, without the given cluster. */
  around(query: readonly Column[], row: number, counts: readonly number[], cluster: number = -1): LocalDistribution[] {
    const cells = this.#cells;
    const own = cells.positionsOf.get(cluster) ?? [];
    // With a single cluster there is no one else to ask.
    const leftOut = own.length < cells.y.length ? own : [];
    const nearest = this.#tree.nearest(query, row, counts[counts.length - 1] + leftOut.length);
    return counts.map(
      (count) => new LocalDistribution(cells, weighNeighbors(cells, nearest, count, leftOut), this.#discrete),
    );
  }
}
