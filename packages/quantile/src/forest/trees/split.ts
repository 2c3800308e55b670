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

/** The rows' positions, row after row. */
function placeRows({ slots, binnings }: Plantation, { rows, table }: Seedling, positions: Uint8Array): void {
  const width = binnings.length;
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let at = rows[i] * width, end = at + width; at < end; at++) positions[to++] = table[slots[at]];
  }
}

function scoreRows({ weights, classes }: Plantation, { rows, scores }: Seedling, cells: Float32Array): void {
  const [firstScores, secondScores] = scores;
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
export function splitRows(plantation: Plantation, seedling: Seedling): { nodes: Int32Array; order: Int32Array } {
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
  placeRows(plantation, seedling, positions);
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
