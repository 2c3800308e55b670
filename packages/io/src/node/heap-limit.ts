// A full heap ends the process with no message and no clean-up, so a table that is read whole must leave room.
import { getHeapStatistics } from "node:v8";
import { FairError, type Table } from "@fair/core";
import { sizeOf } from "../row-queue.js";

const MIB = 2 ** 20;
/** The other half is for twins, which replace cells with new ones. */
const SHARE_OF_HEAP = 0.5;
/** What the program itself takes. */
const RESERVED_BYTES = 16 * MIB;
/** A cell's place in a piece of the file, and then in its column. */
const SLOT_BYTES = 16;
/** A string's or an object's header, with its padding. */
const HEADER_BYTES = 20;

/** V8's own figure includes the young generation, which keeps no rows and may be most of a small heap. */
function heapBytes(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ");
  const stated = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ](\d+)/g)].at(-1)?.[1];
  return Math.min(getHeapStatistics().heap_size_limit, Number(stated) * MIB || Infinity);
}

function bytesOf({ columns, rowCount }: Table): number {
  let bytes = SLOT_BYTES * rowCount * (columns.length + 1);
  for (const { cells } of columns) {
    for (let row = 0; row < rowCount; row++) {
      const cell = cells[row];
      // V8 shares all strings of one character, and keeps small whole numbers in the slot.
      const isInSlot = typeof cell === "string" ? cell.length < 2 : cell === null || Number.isInteger(cell);
      if (!isInSlot) bytes += HEADER_BYTES + sizeOf(cell);
    }
  }
  return bytes;
}

/** Gives a check for each part of one table. */
export function heapGuard(): (part: Table) => void {
  const heap = heapBytes();
  let [rows, bytes] = [0, 0];
  return (part) => {
    bytes += bytesOf(part);
    rows += part.rowCount;
    if (bytes <= SHARE_OF_HEAP * (heap - RESERVED_BYTES)) return;
    const size = Math.round(heap / MIB);
    const message = `The table is too large to hold: its first ${rows} rows take half of Node's heap of ${size} MiB, which is the limit. Fit on a sample, or on the rows that where (--where) selects, and apply the model to all rows, which streams them. Or set NODE_OPTIONS=--max-old-space-size=${4 * size}, or as many MiB as the machine can spare.`;
    throw new FairError("too-large", message);
  };
}
