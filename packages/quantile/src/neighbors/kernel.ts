import type { Cells } from "./cells.js";
import { type Nearest, SAME_DISTANCE } from "./kd-tree.js";

/** A run of positions within one cell, and the kernel's weight for each of its rows. */
export interface Run {
  readonly start: number;
  readonly end: number;
  weight: number;
}

/** The area under the kernel 1 − t² from 0 to t, where t is a row's place as a share of the neighbor count. */
function kernelArea(t: number): number {
  return t >= 1 ? 2 / 3 : t - (t * t * t) / 3;
}

/** Adds a cell's rows, less those left out, and returns how many there were. */
function addCell(runs: Run[], { starts }: Cells, cell: number, leftOut: readonly number[]): number {
  const end = starts[cell + 1];
  let start = starts[cell];
  let count = end - start;
  for (const position of leftOut) {
    if (position < start || position >= end) continue;
    if (position > start) runs.push({ start, end: position, weight: 0 });
    start = position + 1;
    count--;
  }
  if (start < end) runs.push({ start, end, weight: 0 });
  return count;
}

/**
 * Weighs the `count` nearest rows by their place in the order of distance. Rows at one distance share their places'
 * weight equally, so the order of the training rows never decides who is a neighbor.
 */
export function weighNeighbors(cells: Cells, nearest: Nearest, count: number, leftOut: readonly number[]): Run[] {
  const runs: Run[] = [];
  for (let next = 0, placed = 0; next < nearest.cells.length && placed < count; ) {
    const firstRun = runs.length;
    const reach = nearest.distances[next] + SAME_DISTANCE;
    let tied = 0;
    do tied += addCell(runs, cells, nearest.cells[next++], leftOut);
    while (next < nearest.cells.length && nearest.distances[next] <= reach);
    const weight = (kernelArea((placed + tied) / count) - kernelArea(placed / count)) / tied;
    for (let run = firstRun; run < runs.length; run++) runs[run].weight = weight;
    placed += tied;
  }
  return runs;
}
