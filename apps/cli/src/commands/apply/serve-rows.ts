// From a table's chunks to the output and the rejects, whatever a model makes of them on the way.
import type { AnyModel } from "@fair/adapt/internal";
import type { Table } from "@fair/core";
import { createTableWriter, formatOf, type ReadResult, type TableWriter } from "@fair/io/node";
import { type Open, openProduct } from "../../files/outputs.js";
import { withOutsideColumn } from "../../files/outside-column.js";
import { noteWriting, writeOptions } from "../../files/tables.js";
import type { Session } from "../../options/command.js";
import type { Settings } from "../../options/flags.js";
import { pick } from "../library-options.js";
import { RejectsFile } from "./rejects.js";
import { type ServedChunk, Tally } from "./tally.js";

export function badRowsOf({ rejects }: Settings): "error" | "reject" {
  return rejects === undefined ? "error" : "reject";
}

/** `serve` gives one chunk for each table, in order. */
export async function serveRows(
  session: Session,
  open: Open,
  model: AnyModel,
  readings: AsyncIterable<ReadResult>,
  serve: (tables: AsyncIterable<Table>) => AsyncIterable<ServedChunk>,
): Promise<Tally> {
  const { settings } = session;
  const out = await openProduct(session, open);
  const rejectsOut = settings.rejects === undefined ? undefined : await open(settings.rejects);
  const waiting: ReadResult[] = [];
  async function* tables(): AsyncGenerator<Table> {
    for await (const reading of readings) {
      waiting.push(reading);
      yield reading.table;
    }
  }
  const tally = new Tally(model, Boolean(rejectsOut));
  let writer: TableWriter | undefined;
  let rejects: RejectsFile | undefined;
  for await (const chunk of serve(tables())) {
    const { format, rejected: malformed } = waiting.shift() as ReadResult;
    writer ??= out && createTableWriter(out, writeOptions(session, out, format));
    rejects ??=
      rejectsOut &&
      new RejectsFile(
        createTableWriter(rejectsOut, {
          ...pick(settings, "escapeFormulas"),
          format: formatOf(rejectsOut.name ?? "") ?? format,
        }),
      );
    await writer?.write(withOutsideColumn(chunk, settings));
    await rejects?.add(chunk, malformed);
    tally.add(chunk, malformed.length);
  }
  for (const file of [writer, rejects]) noteWriting(session, (await file?.close()) ?? []);
  return tally;
}
