// Copying a list to another thread takes longer for each text in it than moving that cell does. One long text is quick.

/** Cells as they travel: as they are, or joined if they are all text. */
export type PackedCells = ArrayLike<unknown> | string;

const SEPARATOR = "\0";
/** Longer cells gain nothing, and many of them could pass the length that a text may have. */
const LONGEST_CELL = 200;
const MOST_CELLS = 1e6;

export function packCells(cells: ArrayLike<unknown>): PackedCells {
  if (!Array.isArray(cells) || cells.length === 0 || cells.length > MOST_CELLS) return cells;
  for (const cell of cells) {
    if (typeof cell !== "string" || cell.length > LONGEST_CELL || cell.includes(SEPARATOR)) return cells;
  }
  return cells.join(SEPARATOR);
}

export function unpackCells(packed: PackedCells): ArrayLike<unknown> {
  return typeof packed === "string" ? packed.split(SEPARATOR) : packed;
}
