// Which controls are matched exactly, and in combination. It is settled without a look at the outcome.
import type { Control } from "./control.js";
import { cross, type Partition, sizesOf, sumBy } from "./partition.js";
import { dot, sum, times } from "./vectors.js";

/** Cells are split only while this share of the baseline's people have another in theirs. */
const LEAST_IN_COMPANY = 2 / 3;
/** A number can be interpolated, so it splits cells only if this share of the group keeps a match. Copies of rows leave none. */
const LEAST_STILL_MATCHED = 1 / 2;
/** What a split must explain of who is in the group: in standard errors, and as a share of what was unexplained. */
const LEAST_EVIDENCE = 2;
const LEAST_SHARE = 0.01;
/** A split also leaves people without a counterpart. It must explain this much for each share of the group so lost. */
const PRICE = 0.2;
const SWEEPS = 12;

/** The rows of a group and of the baseline. */
export interface Sides {
  readonly isMember: Float64Array;
  /** Rows that are not independent, such as one person's. */
  readonly clusters: Partition;
}

/** Takes each class's mean out of the counted rows, and returns their sum of squares. */
function center(values: Float64Array, counted: Float64Array, partition: Partition): number {
  const [means, sizes] = [sumBy(partition, values), sumBy(partition, counted)];
  for (let code = 0; code < means.length; code++) means[code] /= sizes[code] || 1;
  const { codes } = partition;
  for (let row = 0; row < values.length; row++) values[row] -= counted[row] * means[codes[row]];
  return dot(values, values);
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

/**
 * How much more the finer cells say about who is in the group than the cells and the control do apart, beyond what
 * that must be worth. It is not positive if they say too little.
 */
function gainOf(cells: Partition, finer: Partition, { bins, isCategory }: Control, sides: Sides): number {
  const { isMember } = sides;
  const counted = firstRows(finer, sides);
  const members = times(counted, isMember);
  const inCells = sumBy(finer, members);
  const others = sumBy(finer, counted).map((size, cell) => size - inCells[cell]);
  const added = finer.size - cells.size - bins.size + 1;
  if (sum(others.filter((count) => count > 1)) < LEAST_IN_COMPANY * sum(others) || added <= 0) return 0;
  const matched = matchedIn(finer, isMember) / matchedIn(cells, isMember);
  if (!isCategory && matched < LEAST_STILL_MATCHED) return 0;
  const spare = sum(counted) - finer.size;
  const error = Math.sqrt((2 * added * spare) / (added + spare) ** 3);
  const due = added / (added + spare) + Math.max(LEAST_SHARE, LEAST_EVIDENCE * error, PRICE * (1 - matched));
  const together = center(members.slice(), counted, finer);
  let gain = 1;
  // Each sweep fits the two apart a little better, so the gain only falls.
  for (let sweep = 0; sweep < SWEEPS && gain > 0; sweep++) {
    center(members, counted, cells);
    gain = 1 - together / center(members, counted, bins) - due;
  }
  return gain || 0;
}

export function widestCategory(controls: readonly Control[]): Control | undefined {
  return controls.filter(({ isCategory }) => isCategory).sort((a, b) => b.levels.size - a.levels.size)[0];
}

export function oneCell(rowCount: number): Partition {
  return { codes: new Int32Array(rowCount), size: 1 };
}

/**
 * The levels of the widest category, split by each control over which the groups are spread unevenly within them, or
 * else by those that are `settled`. `rest` are the controls that still vary within cells.
 */
export function formCells(
  controls: readonly Control[],
  sides: Sides,
  settled?: readonly Control[],
): { cells: Partition; rest: Control[] } {
  const first = widestCategory(settled?.length ? [] : controls)?.levels ?? oneCell(sides.isMember.length);
  let cells = (settled ?? []).reduce((so, { levels }) => cross(so, levels), first);
  let rest = [...controls];
  for (;;) {
    const splits = rest
      .map((control) => ({ control, finer: cross(cells, control.levels) }))
      .filter(({ finer }) => finer.size > cells.size);
    rest = splits.map(({ control }) => control);
    const gains = settled ? [] : splits.map(({ control, finer }) => gainOf(cells, finer, control, sides));
    const most = Math.max(0, ...gains);
    if (most === 0) return { cells, rest };
    cells = splits[gains.indexOf(most)].finer;
  }
}
