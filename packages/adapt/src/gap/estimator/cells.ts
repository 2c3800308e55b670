// Which controls are matched exactly, and in combination. It is settled without a look at the outcome.
import type { Control } from "./control.js";
import { cross, type Partition, sizesOf, sumBy } from "./partition.js";
import { dot, sum } from "./vectors.js";

/** Cells are split only while this share of the baseline's people have another in theirs. */
const LEAST_IN_COMPANY = 2 / 3;
/** A number can be interpolated, so it splits cells only if this share of the group keeps a match. Copies of rows leave none. */
const LEAST_STILL_MATCHED = 1 / 2;
/** What a split must explain of who is in the group: in standard errors, and as a share of what was unexplained. */
const LEAST_EVIDENCE = 2;
const LEAST_SHARE = 0.01;
const SWEEPS = 12;

/** The rows of a group and of the baseline. */
export interface Sides {
  readonly isMember: Float64Array;
  /** Rows that are not independent, such as one person's. */
  readonly clusters: Partition;
}

/** What is left of the values after a level for each class of each partition. */
function residuals(values: Float64Array, counted: Float64Array, partitions: readonly Partition[]): Float64Array {
  const left = values.map((value, row) => value * counted[row]);
  const sizes = partitions.map((partition) => sumBy(partition, counted));
  for (let turn = 0; turn < (partitions.length > 1 ? SWEEPS : 1); turn++) {
    for (const [k, partition] of partitions.entries()) {
      const means = sumBy(partition, left).map((total, code) => total / (sizes[k][code] || 1));
      for (let row = 0; row < left.length; row++) left[row] -= counted[row] * means[partition.codes[row]];
    }
  }
  return left;
}

/** 1 for a cluster's first row in each cell and side. */
function firstRows(cells: Partition, { isMember, clusters }: Sides): Float64Array {
  if (clusters.size === isMember.length) return isMember.map(() => 1);
  const { codes } = cross(cross(cells, clusters), { codes: Int32Array.from(isMember), size: 2 });
  let next = 0;
  return isMember.map((_, row) => (codes[row] === next ? Math.sign(++next) : 0));
}

/** The group's rows that share a cell with the baseline. */
function matchedIn(cells: Partition, isMember: Float64Array): number {
  const sizes = sizesOf(cells);
  return sum(sumBy(cells, isMember).filter((members, cell) => members < sizes[cell]));
}

/** How much more the finer cells say about who is in the group than the cells and the control do apart. 0 if too little. */
function gainOf(cells: Partition, finer: Partition, { bins, isCategory }: Control, sides: Sides): number {
  const { isMember } = sides;
  const counted = firstRows(finer, sides);
  const others = counted.map((one, row) => one * (1 - isMember[row]));
  const inCompany = sum(sumBy(finer, others).filter((count) => count > 1));
  const added = finer.size - cells.size - bins.size + 1;
  const spare = sum(counted) - finer.size;
  if (inCompany < LEAST_IN_COMPANY * sum(others) || added <= 0) return 0;
  if (!isCategory && matchedIn(finer, isMember) < LEAST_STILL_MATCHED * matchedIn(cells, isMember)) return 0;
  const [apart, together] = [[cells, bins], [finer]]
    .map((partitions) => residuals(isMember, counted, partitions))
    .map((left) => dot(left, left));
  const excess = (apart - together) / apart - added / (added + spare);
  const error = Math.sqrt((2 * added * spare) / (added + spare) ** 3);
  return excess > Math.max(LEAST_SHARE, LEAST_EVIDENCE * error) ? excess : 0;
}

export function widestCategory(controls: readonly Control[]): Control | undefined {
  return controls.filter(({ isCategory }) => isCategory).sort((a, b) => b.levels.size - a.levels.size)[0];
}

export function oneCell(rowCount: number): Partition {
  return { codes: new Int32Array(rowCount), size: 1 };
}

/** The levels of the widest category, split by each control over which the groups are spread unevenly within them. */
export function formCells(controls: readonly Control[], sides: Sides): { cells: Partition; rest: Control[] } {
  let cells = widestCategory(controls)?.levels ?? oneCell(sides.isMember.length);
  let rest = [...controls];
  for (;;) {
    const splits = rest
      .map((control) => ({ control, finer: cross(cells, control.levels) }))
      .filter(({ finer }) => finer.size > cells.size);
    rest = splits.map(({ control }) => control);
    const gains = splits.map(({ control, finer }) => gainOf(cells, finer, control, sides));
    const most = Math.max(0, ...gains);
    if (most === 0) return { cells, rest };
    cells = splits[gains.indexOf(most)].finer;
  }
}
