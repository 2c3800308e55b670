import type { Table, TableColumn } from "@fair/core";

interface Span {
  readonly table: Table;
  readonly start: number;
  readonly end: number;
}

function copySpan<Value>(from: ArrayLike<Value>, { start, end }: Span, to: Value[], offset: number): void {
  for (let row = start; row < end; row++) to[offset + row - start] = from[row];
}

/** Columns are matched by name. A column that a span lacks is `undefined` there. */
function joinSpans(spans: readonly Span[], rowCount: number): Table {
  const columns = new Map<string, TableColumn & { cells: unknown[] }>();
  const lines = spans.every(({ table }) => table.lines) ? new Array<number>(rowCount) : undefined;
  let offset = 0;
  for (const span of spans) {
    for (const column of span.table.columns) {
      const earlier = columns.get(column.name);
      const cells = earlier?.cells ?? new Array(rowCount);
      copySpan(column.cells, span, cells, offset);
      // Declared levels only grow, so the latest are the fullest.
      if (!earlier || column.declared) columns.set(column.name, { ...column, cells });
    }
    if (lines) copySpan(span.table.lines ?? [], span, lines, offset);
    offset += span.end - span.start;
  }
  return { columns: [...columns.values()], rowCount, ...(lines && { lines }) };
}

/** Takes tables of any size and gives tables of the size asked for. */
export class RowQueue {
  rowCount: number = 0;
  #spans: Span[] = [];

  push(table: Table): void {
    if (this.rowCount === 0) this.#spans = [];
    else if (table.rowCount === 0) return;
    this.#spans.push({ table, start: 0, end: table.rowCount });
    this.rowCount += table.rowCount;
  }

  /** Removes up to `most` rows. With none left, it gives the columns of the last table. */
  take(most: number): Table {
    const rowCount = Math.min(most, this.rowCount);
    const taken: Span[] = [];
    let wanted = rowCount;
    for (const span of this.#spans) {
      const end = Math.min(span.end, span.start + wanted);
      taken.push({ ...span, end });
      wanted -= end - span.start;
      if (wanted > 0) continue;
      this.#spans.splice(0, taken.length, { ...span, start: end });
      break;
    }
    this.rowCount -= rowCount;
    return joinSpans(taken, rowCount);
  }
}
