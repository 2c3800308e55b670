import { type Table, takeRows, type Warning } from "@fair/core";
import type { RejectedLine, TableWriter } from "@fair/io/node";
import type { ServedChunk } from "./tally.js";

interface Entry {
  /** The row's index in its chunk; -1, which gives empty cells, for a line that could not be split into any. */
  readonly row: number;
  /** Its line, or its index in a file without lines. */
  readonly line: number;
  readonly message: string;
  readonly text: string;
}

const DROPPED = "A cell is missing, and --missing is drop.";

/** Writes every row that has no twin, with its own columns, in the input's order whatever the size of a chunk. */
export class RejectsFile {
  readonly #writer: TableWriter;
  #waiting: Entry[] = [];
  #last: Table = { columns: [], rowCount: 0 };

  constructor(writer: TableWriter) {
    this.#writer = writer;
  }

  /** A reader reports a malformed line as soon as it meets it, which may be some chunks before its neighbours. */
  async add({ input, firstRow, rejected, dropped }: ServedChunk, malformed: readonly RejectedLine[]): Promise<void> {
    const unusable = [...rejected, ...dropped.map((row) => ({ row, message: DROPPED }))];
    const entries = [
      ...this.#waiting,
      ...malformed.map((reject) => ({ ...reject, row: -1 })),
      ...unusable.map(({ row, message }) => ({
        row,
        line: (input.lines ?? input.indices)?.[row] ?? firstRow + row,
        message,
        text: "",
      })),
    ].sort((a, b) => a.line - b.line);
    const end = input.lines?.[input.rowCount - 1] ?? Infinity;
    this.#waiting = entries.filter(({ line }) => line > end);
    this.#last = input;
    await this.#write(entries.filter(({ line }) => line <= end));
  }

  async close(): Promise<readonly Warning[]> {
    await this.#write(this.#waiting);
    return this.#writer.close();
  }

  #write(entries: readonly Entry[]): Promise<void> {
    const added = [
      { name: this.#last.lines ? "fair_line" : "fair_row", cells: entries.map(({ line }) => line) },
      { name: "fair_reason", cells: entries.map(({ message }) => message) },
      ...(this.#last.lines ? [{ name: "fair_text", cells: entries.map(({ text }) => text) }] : []),
    ];
    const rows = takeRows(
      this.#last,
      entries.map(({ row }) => row),
    );
    // A rejects file that is mended and run again brings these columns with it.
    const own = rows.columns.filter((column) => !added.some(({ name }) => name === column.name));
    return this.#writer.write({ ...rows, columns: [...own, ...added] });
  }
}
