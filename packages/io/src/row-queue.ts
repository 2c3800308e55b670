import type { Table, TableColumn } from "@fair/core";
import { DEEPEST_NESTING } from "./limits.js";

/** What a value takes within a list or an object. */
const SLOT_BYTES = 8;

interface Span {
  readonly table: Table;
  readonly sizes: Float64Array;
  readonly start: number;
  readonly end: number;
}

function copySpan<Value>(from: ArrayLike<Value>, { start, end }: Span, to: Value[], offset: number): void {
  for (let row = start; row < end; row++) to[offset + row - start] = from[row];
}

/** Columns are matched by name. A column that a span lacks is `undefined` there. */
function joinSpans(spans: readonly Span[], rowCount: number): Table {
  const columns = new Map<string, TableColumn & { cells: unknown[] }>();
  const numbering = (["lines", "indices"] as const).find((key) => spans.every(({ table }) => table[key]));
  const numbers = new Array<number>(numbering ? rowCount : 0);
  let offset = 0;
  for (const span of spans) {
    for (const column of span.table.columns) {
      const earlier = columns.get(column.name);
      const cells = earlier?.cells ?? new Array(rowCount);
      copySpan(column.cells, span, cells, offset);
      // Declared levels only grow, so the latest are the fullest.
      if (!earlier || column.declared) columns.set(column.name, { ...column, cells });
    }
    if (numbering) copySpan(span.table[numbering] ?? [], span, numbers, offset);
    offset += span.end - span.start;
  }
  return { columns: [...columns.values()], rowCount, ...(numbering && { [numbering]: numbers }) };
}

/** About how many bytes a cell takes beyond its slot. */
export function sizeOf(cell: unknown, depth: number = 0): number {
  if (typeof cell === "string") return cell.length;
  if (typeof cell !== "object" || cell === null || depth > DEEPEST_NESTING) return 0;
  if (ArrayBuffer.isView(cell)) return cell.byteLength;
  return Object.values(cell).reduce((sum: number, item) => sum + SLOT_BYTES + sizeOf(item, depth + 1), 0);
}

function rowSizes({ columns, rowCount }: Table): Float64Array {
  const sizes = new Float64Array(rowCount);
  for (const { cells } of columns) for (let row = 0; row < rowCount; row++) sizes[row] += sizeOf(cells[row]);
  return sizes;
}

/** Takes tables of any size and gives tables of the size asked for. Where they end depends on the rows alone. */
export class RowQueue {
  rowCount: number = 0;
  readonly #mostSize: number;
  #size = 0;
  #spans: Span[] = [];

  /** A table that it gives also ends with the row that brings its cells to `mostSize`. */
  constructor(mostSize: number) {
    this.#mostSize = mostSize;
  }

  push(table: Table): void {
    if (this.rowCount === 0) this.#spans = [];
    else if (table.rowCount === 0) return;
    const sizes = this.#mostSize === Infinity ? new Float64Array(table.rowCount) : rowSizes(table);
    this.#spans.push({ table, sizes, start: 0, end: table.rowCount });
    this.rowCount += table.rowCount;
    for (const size of sizes) this.#size += size;
  }

  /** Whether more rows would not change what `take` gives. */
  canFill(most: number): boolean {
    return this.rowCount >= most || this.#size >= this.#mostSize;
  }

  /** Removes up to `most` rows. With none left, it gives the columns of the last table. */
  take(most: number): Table {
    const taken: Span[] = [];
    let [rowCount, size] = [0, 0];
    const wantsMore = (): boolean => rowCount < Math.min(most, this.rowCount) && size < this.#mostSize;
    for (const span of this.#spans) {
      let end = span.start;
      for (; end < span.end && wantsMore(); rowCount++) size += span.sizes[end++];
      taken.push({ ...span, end });
      if (wantsMore()) continue;
      this.#spans.splice(0, taken.length, { ...span, start: end });
      break;
    }
    this.rowCount -= rowCount;
    this.#size -= size;
    return joinSpans(taken, rowCount);
  }
}
