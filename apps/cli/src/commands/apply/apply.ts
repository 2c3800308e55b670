import { type TransformedChunk, transformStream } from "@fair/adapt";
import type { Table } from "@fair/core";
import { createTableWriter, formatOf, type ReadResult, type TableWriter } from "@fair/io/node";
import { type Open, openProduct, withRunOutputs } from "../../files/outputs.js";
import { withOutsideColumn } from "../../files/outside-column.js";
import { noteWriting, readDataChunks, writeOptions } from "../../files/tables.js";
import type { Session } from "../../options/command.js";
import type { SettingsWith } from "../../options/flags.js";
import { PIPE } from "../../options/values.js";
import { printSummary } from "../../terminal/results.js";
import { pick, runOptions } from "../library-options.js";
import { readModel } from "../saved-model.js";
import { RejectsFile } from "./rejects.js";
import { Tally } from "./tally.js";

type ApplySession = Session<SettingsWith<"model" | "data">>;

const CHUNK_ROWS = 2048;

/** Yields each chunk's table, and adds the whole reading to `readings`, where it waits for its twins. */
async function* readTables(session: ApplySession, readings: ReadResult[]): AsyncGenerator<Table> {
  const { data, rejects, chunkRows = CHUNK_ROWS } = session.settings;
  const badRows = rejects === undefined ? "error" : "reject";
  for await (const reading of readDataChunks(session, data, { chunkRows, badRows })) {
    readings.push(reading);
    yield reading.table;
  }
}

/** A short chunk is the last or nearly, so it can wait to learn whether the stream is refused for lack of an ID. */
async function* holdingShort(
  chunks: AsyncIterable<TransformedChunk<Table>>,
  chunkRows: number,
): AsyncGenerator<TransformedChunk<Table>> {
  let held: TransformedChunk<Table> | undefined;
  for await (const chunk of chunks) {
    if (held) yield held;
    const isDoubtful = chunk.input.rowCount < chunkRows && chunk.warnings.some(({ code }) => code === "no-id");
    held = isDoubtful ? chunk : undefined;
    if (!held) yield chunk;
  }
  if (held) yield held;
}

async function applyModel(session: ApplySession, open: Open): Promise<Tally> {
  const { settings } = session;
  const out = await openProduct(session, open);
  const rejectsOut = settings.rejects === undefined ? undefined : await open(settings.rejects);
  const { model, learners } = await readModel(settings.model, settings.plugins);
  const readings: ReadResult[] = [];
  const chunks = transformStream(model, readTables(session, readings), {
    ...pick(settings, "id", "missing", "unseen", "adaptOutcome", "strength", "drawSeed"),
    ...runOptions(session),
    learners,
    badRows: rejectsOut ? "reject" : "error",
  });
  const tally = new Tally(Boolean(rejectsOut));
  let writer: TableWriter | undefined;
  let rejects: RejectsFile | undefined;
  for await (const chunk of holdingShort(chunks, settings.chunkRows ?? CHUNK_ROWS)) {
    const { format, rejected: malformed } = readings.shift() as ReadResult;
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

export async function runApply(given: Session<SettingsWith<"model">>): Promise<void> {
  const session: ApplySession = Object.assign(given, { settings: { data: PIPE, ...given.settings } });
  await withRunOutputs(
    session,
    (open) => applyModel(session, open),
    (tally) => printSummary(session, tally.summary(), tally.lines()),
  );
}
