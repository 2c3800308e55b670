import type { Table, TableColumn } from "@fair/core";
import { ARROW } from "@fair/core/internal";
import { isUntyped, storedField } from "../columns.js";
import { CHUNK_SIZE, SAMPLE_LINES } from "../limits.js";
import type { Encoder } from "../options.js";
import { RowQueue } from "../row-queue.js";
import { isPlainNumber, typedValue } from "../typed/untyped-text.js";
import { toJson } from "./stringify.js";

type CellWriter = (cell: unknown) => string;

/** JSON has no infinities, and null would lose them. */
const writeValue: CellWriter = (cell) => (cell === Infinity || cell === -Infinity ? `"${cell}"` : toJson(cell));

const writeNumeral: CellWriter = (cell) => (typeof cell === "string" && isPlainNumber(cell) ? cell : writeValue(cell));

const writeUntyped: CellWriter = (cell) =>
  typeof cell === "string" && !isPlainNumber(cell) ? writeValue(typedValue(cell)) : writeNumeral(cell);

/** Text from a CSV file is written as numbers or booleans where its first rows hold nothing else. */
function cellWriter(column: TableColumn): CellWriter {
  const { cells, storage } = column;
  if (storedField(storage)?.type.typeId === ARROW.decimal) return writeNumeral;
  if (!isUntyped(column)) return writeValue;
  const values = Array.from(cells, (cell) => (typeof cell === "string" ? typedValue(cell) : cell));
  const isText = values.some((value) => typeof value === "string") || values.every((value) => value === null);
  return isText ? writeValue : writeUntyped;
}

export function jsonEncoder(format: "json" | "ndjson"): Encoder {
  const utf8 = new TextEncoder();
  const queue = new RowQueue(CHUNK_SIZE);
  const writers = new Map<string, CellWriter>();
  let written = 0;
  const writeRows = ({ columns, rowCount }: Table): Uint8Array => {
    const fields = columns.map((column) => {
      const write = writers.get(column.name) ?? cellWriter(column);
      writers.set(column.name, write);
      return { key: `${JSON.stringify(column.name)}:`, cells: column.cells, write };
    });
    let text = "";
    for (let row = 0; row < rowCount; row++, written++) {
      const present = fields.filter(({ cells }) => cells[row] !== undefined);
      const object = `{${present.map(({ key, cells, write }) => key + write(cells[row])).join(",")}}`;
      text += format === "ndjson" ? `${object}\n` : `${written === 0 ? "[" : ","}\n${object}`;
    }
    return utf8.encode(text);
  };
  return {
    *write(table: Table): Generator<Uint8Array> {
      queue.push(table);
      const needsSample = table.columns.some(isUntyped);
      while (queue.canFill(needsSample && written === 0 ? SAMPLE_LINES : 1)) {
        yield writeRows(queue.take(SAMPLE_LINES));
      }
    },
    *end(): Generator<Uint8Array> {
      yield writeRows(queue.take(Infinity));
      if (format === "json") yield utf8.encode(written === 0 ? "[]\n" : "\n]\n");
    },
  };
}
