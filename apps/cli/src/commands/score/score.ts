import { type FairScores, fairScore, inspectModel } from "@fair/adapt";
import { loadAnyModel } from "@fair/adapt/internal";
import type { Table } from "@fair/core";
import { getColumn, plural, quote, replaceCells } from "@fair/core/internal";
import { createTableWriter, formatOf, type ReadResult } from "@fair/io/node";
import { type Open, withRunOutputs } from "../../files/outputs.js";
import { noteWriting, readData, readDataChunks } from "../../files/tables.js";
import type { Session } from "../../options/command.js";
import type { SettingsWith } from "../../options/flags.js";
import { PIPE } from "../../options/values.js";
import { printSummary } from "../../terminal/results.js";
import { badRowsOf, serveRows } from "../apply/serve-rows.js";
import type { ServedChunk, Tally } from "../apply/tally.js";
import { commandScorer } from "../audit/scorer.js";
import { pick, runOptions } from "../library-options.js";
import { readModel } from "../saved-model.js";

type ScoreSession = Session<SettingsWith<"model" | "scorer" | "data">>;
type Result = Pick<FairScores, "learned"> & { readonly tally: Tally };

/** The scorer is started at least once for each chunk, which for Python takes as long as a thousand people's twins. */
const CHUNK_ROWS = 16_384;

/** A final map is learned from all rows at once. */
async function* readRows(session: ScoreSession, isLearning: boolean): AsyncGenerator<ReadResult> {
  const { data, chunkRows = CHUNK_ROWS } = session.settings;
  const badRows = badRowsOf(session.settings);
  if (isLearning) yield await readData(session, data, { badRows });
  else yield* readDataChunks(session, data, { chunkRows, badRows });
}

/** Messages name a row by its place in the whole input. */
function placed(table: Table, firstRow: number): Table {
  return table.lines
    ? table
    : { indices: Array.from({ length: table.rowCount }, (_, row) => firstRow + row), ...table };
}

async function scoreRows(session: ScoreSession, open: Open): Promise<Result> {
  const { settings } = session;
  const save = settings.save && (await open(settings.save));
  const reasonsOut = settings.reasons && (await open(settings.reasons));
  const reasons =
    reasonsOut &&
    createTableWriter(reasonsOut, {
      ...pick(settings, "escapeFormulas"),
      format: formatOf(reasonsOut.name ?? "") ?? "csv",
    });
  const { model: bytes, learners } = await readModel(settings.model, settings.plugins);
  const isLearning = !inspectModel(bytes).fairScore;
  const options = {
    ...pick(settings, "id", "missing", "unseen", "draws", "drawSeed", "strength"),
    ...runOptions(session),
    model: loadAnyModel(bytes, learners),
    learners,
    scorer: commandScorer(session, settings.scorer),
    badRows: badRowsOf(settings),
    reasons: Boolean(reasons),
  };
  if (save && !isLearning) await save.write(bytes);
  let learned: Result["learned"];
  async function* serve(tables: AsyncIterable<Table>): AsyncGenerator<ServedChunk> {
    let firstRow = 0;
    for await (const input of tables) {
      const result = await fairScore(placed(input, firstRow), options);
      learned = result.learned;
      // Standard output cannot be taken back, so whatever else may fail comes first.
      if (save && isLearning) await save.write(result.model.save());
      if (reasons && result.reasons) {
        const rows = Array.from(getColumn(result.reasons, "row").cells, (row) => firstRow + Number(row));
        await reasons.write(replaceCells(result.reasons, new Map([["row", rows]])));
      }
      yield { ...result, input, firstRow };
      firstRow += input.rowCount;
    }
  }
  const tally = await serveRows(session, open, options.model, readRows(session, isLearning), serve);
  if (reasons) noteWriting(session, await reasons.close());
  return { tally, learned };
}

function describeLearning({ settings }: Session, learned: Result["learned"]): string[] {
  if (!learned) return [];
  const groups = learned.map(
    ({ label, rows, largestDifference }) =>
      `Learned the final map of ${quote(label)} from ${plural(rows, "row")}. At any threshold, the share of them that passes is within ${(100 * largestDifference).toFixed(1)} points of that of drawn twins.`,
  );
  return settings.save
    ? groups
    : [...groups, "Other rows would give another map. To score them by this one, give --save."];
}

export async function runScore(given: Session<SettingsWith<"model" | "scorer">>): Promise<void> {
  const session: ScoreSession = Object.assign(given, { settings: { data: PIPE, ...given.settings } });
  await withRunOutputs(
    session,
    (open) => scoreRows(session, open),
    ({ tally, learned }) =>
      printSummary(session, { ...tally.summary(), ...(learned && { learned }) }, [
        ...tally.lines(),
        ...describeLearning(session, learned),
      ]),
  );
}
