import { type Table, takeRows } from "@fair/core";
import { RowSelection } from "@fair/core/internal";
import { peek } from "./bytes.js";
import { CHUNK_SIZE, SAMPLE_LINES } from "./limits.js";
import type { Piece } from "./options.js";
import { RowQueue } from "./row-queue.js";

/** A file of nothing but bad rows must not be held while its first good ones are awaited. */
const MOST_REJECTS_HELD = 100_000;

/** The rows that meet a condition. The same first rows settle its meaning however the pieces are cut. */
export async function* selectRows(pieces: AsyncIterable<Piece>, where: string): AsyncGenerator<Piece> {
  const start = new RowQueue(CHUNK_SIZE);
  let [passed, rejected] = [0, 0];
  const numbered = (table: Table): Table =>
    table.lines ? table : { ...table, indices: Array.from({ length: table.rowCount }, (_, row) => passed + row) };
  const { all } = await peek(pieces, (piece) => {
    start.push(piece.table);
    rejected += piece.rejected?.length ?? 0;
    return start.canFill(SAMPLE_LINES) || rejected > MOST_REJECTS_HELD;
  });
  let last = start.take(SAMPLE_LINES);
  try {
    // JSON without rows has no columns to name.
    const selection = last.columns.length > 0 ? new RowSelection(where, last) : undefined;
    for await (const piece of all) {
      const table = numbered(piece.table);
      passed += table.rowCount;
      last = takeRows(table, selection?.rowsOf(table) ?? []);
      yield { ...piece, table: last, leftOut: table.rowCount - last.rowCount };
    }
    yield { table: takeRows(last, []), warnings: selection?.warnings() };
  } finally {
    await all[Symbol.asyncIterator]().return?.();
  }
}
