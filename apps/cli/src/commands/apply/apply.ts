import { type TransformedChunk, transformStream } from "@fair/adapt";
import { loadAnyModel } from "@fair/adapt/internal";
import type { Table } from "@fair/core";
import { type Open, withRunOutputs } from "../../files/outputs.js";
import { readDataChunks } from "../../files/tables.js";
import type { Session } from "../../options/command.js";
import type { SettingsWith } from "../../options/flags.js";
import { PIPE } from "../../options/values.js";
import { printSummary } from "../../terminal/results.js";
import { pick, runOptions } from "../library-options.js";
import { readModel } from "../saved-model.js";
import { badRowsOf, serveRows } from "./serve-rows.js";
import type { Tally } from "./tally.js";

type ApplySession = Session<SettingsWith<"model" | "data">>;

const CHUNK_ROWS = 2048;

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
  const { data, chunkRows = CHUNK_ROWS } = settings;
  const badRows = badRowsOf(settings);
  const { model: bytes, learners } = await readModel(settings.model, settings.plugins);
  const model = loadAnyModel(bytes, learners);
  const options = {
    ...pick(settings, "id", "missing", "unseen", "adaptOutcome", "strength", "drawSeed"),
    ...runOptions(session),
    learners,
    badRows,
  };
  return serveRows(session, open, model, readDataChunks(session, data, { chunkRows, badRows }), (tables) =>
    holdingShort(transformStream(model, tables, options), chunkRows),
  );
}

export async function runApply(given: Session<SettingsWith<"model">>): Promise<void> {
  const session: ApplySession = Object.assign(given, { settings: { data: PIPE, ...given.settings } });
  await withRunOutputs(
    session,
    (open) => applyModel(session, open),
    (tally) => printSummary(session, tally.summary(), tally.lines()),
  );
}
