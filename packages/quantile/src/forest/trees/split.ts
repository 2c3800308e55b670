// Lays one tree's rows out for the kernel that splits them.
import { layOut, runKernel } from "../../kernels/kernels.js";
import { POSITIONS } from "./bins.js";
import type { Plantation } from "./tree.js";

/** A row holds its weight, two weighted scores and their weighted squares. */
const CELL = 4;
/** The kernel's room for one parent: 144 cells of floats, and a mark for each. */
const HISTOGRAM_BYTES = 144 * (4 * CELL + 1);

/** What one tree is grown from. */
export interface Seedling {
  /** Its rows, root after root, and where each root's end. */
  readonly rows: Int32Array;
  readonly ends: readonly number[];
  /** Each slot's position. */
  readonly table: Uint8Array;
  /** Two scores for each class. */
  readonly scores: readonly Float64Array[];
  readonly seed: number;
}

/** Copies the rows' positions, row after row, a run of neighbors at a time. Those of levels are yet to be written. */
function copyBins({ bins, binnings }: Plantation, rows: Int32Array, positions: Uint8Array): void {
  const width = binnings.length;
  for (let first = 0, last = 0; last < rows.length; last++) {
    if (last + 1 < rows.length && rows[last + 1] === rows[last] + 1) continue;
    positions.set(bins.subarray(rows[first] * width, (rows[last] + 1) * width), first * width);
    first = last + 1;
  }
}

function placeLevels(
  { slots, binnings }: Plantation,
  { rows, table }: Seedling,
  parent: number,
  positions: Uint8Array,
): void {
  const width = binnings.length;
  for (let i = 0; i < rows.length; i++) positions[i * width + parent] = table[slots[rows[i] * width + parent]];
}

function scoreRows({ weights, classes }: Plantation, { rows, scores }: Seedling, cells: Float32Array): void {
  const firstScores = scores[0];
  const secondScores = scores[1];
  for (let i = 0; i < rows.length; i++) {
    const weight = weights[rows[i]];
    const first = firstScores[classes[rows[i]]];
    const second = secondScores[classes[rows[i]]];
    cells[i * CELL] = weight;
    cells[i * CELL + 1] = weight * first;
    cells[i * CELL + 2] = weight * second;
    cells[i * CELL + 3] = weight * (first * first + second * second);
  }
}

function countUp(indices: Int32Array): void {
  for (let i = 0; i < indices.length; i++) indices[i] = i;
}

/** A tree's nodes, in which a leaf has its range of `order`: indices into the rows, which last until the next kernel. */
export interface Split {
  readonly nodes: Int32Array;
  readonly order: Int32Array;
}

export function splitRows(plantation: Plantation, seedling: Seedling): Split {
  const { binnings, featuresPerSplit, leafSize, leastGain, maxDepth } = plantation;
  const { rows, ends, seed } = seedling;
  const width = binnings.length;
  const { nodes, cells, positions, order, spare, sizes, parents, work } = layOut({
    nodes: [Int32Array, 2 * (2 * rows.length + ends.length)],
    cells: [Float32Array, CELL * rows.length],
    positions: [Uint8Array, width * rows.length],
    order: [Int32Array, rows.length],
    spare: [Int32Array, rows.length],
    sizes: [Int32Array, width],
    parents: [Int32Array, width],
    work: [Uint8Array, width * HISTOGRAM_BYTES],
  });
  nodes.set(ends.flatMap((end, root) => [~(ends[root - 1] ?? 0), end]));
  scoreRows(plantation, seedling, cells);
  copyBins(plantation, rows, positions);
  for (let parent = 0; parent < width; parent++) {
    if (!binnings[parent].cuts) placeLevels(plantation, seedling, parent, positions);
  }
  sizes.set(binnings.map(({ size }) => Math.min(size, POSITIONS)));
  countUp(order);
  countUp(parents);
  const count = runKernel(
    "growNodes",
    ...[nodes, ends.length, cells, positions, order, spare, width, sizes, parents, work],
    // The kernel counts in 32 bits.
    ...[Math.min(featuresPerSplit, width), leafSize, leastGain, Math.min(maxDepth, rows.length), seed],
  );
  return { nodes: nodes.slice(0, 2 * count), order };
}
