import { type AdaptOptions, adapt, formatSummary } from "@fair/adapt";
import { openProduct, withRunOutputs } from "../files/outputs.js";
import { withOutsideColumn } from "../files/outside-column.js";
import { readData, readTest, writeData } from "../files/tables.js";
import { requireWith, type Session } from "../options/command.js";
import type { Settings } from "../options/flags.js";
import { printSummary } from "../terminal/results.js";
import { commandScorer } from "./audit/scorer.js";
import { type AdaptSettings, adaptOptions, pick, readGraph } from "./library-options.js";

function checkCompanions(settings: Settings): void {
  requireWith(settings, "test", "testOut");
  requireWith(settings, "testOut", "test");
  requireWith(settings, "decompose", "replicates", "level");
  requireWith(settings, "report", "reportTitle", "rows", "ids", "folds");
}

/** A report has the parts of the gap in any case, but their intervals take a refit per replicate. */
function measures(settings: Settings): Pick<AdaptOptions, "decompose" | "balance"> {
  const hasReport = settings.report !== undefined;
  const { decompose, balance = hasReport } = settings;
  if (decompose) return { balance, decompose: pick(settings, "replicates", "level") };
  const hasParts = hasReport && decompose === undefined && settings.outcome !== undefined;
  return { balance, decompose: hasParts && { replicates: 0 } };
}

/** A config file may hold a scorer for other commands, so only what was typed is refused for having no effect. */
async function readSensitivity(session: Session): Promise<AdaptOptions["sensitivity"]> {
  const { settings, typed } = session;
  const { sensitivity, otherGraphs = [], scorer } = settings;
  const deciding = ["scorerTimeout", "favorable", "threshold", "top"] as const;
  requireWith({ ...typed, sensitivity: sensitivity || undefined }, "sensitivity", "otherGraphs", "scorer", ...deciding);
  requireWith({ ...typed, scorer }, "scorer", ...deciding);
  if (!sensitivity) return undefined;
  const graphs = await Promise.all(otherGraphs.map(async (graph) => [graph, await readGraph({ graph })] as const));
  return {
    otherGraphs: Object.fromEntries(graphs),
    ...(scorer && { scorer: commandScorer(session, scorer), ...pick(settings, "favorable", "threshold", "top") }),
  };
}

export async function runAdapt(session: Session<AdaptSettings>): Promise<void> {
  const { settings } = session;
  checkCompanions(settings);
  const given = await adaptOptions(session);
  const sensitivity = await readSensitivity(session);
  await withRunOutputs(
    session,
    async (open) => {
      const out = await openProduct(session, open);
      const testOut = settings.testOut && (await open(settings.testOut));
      const save = settings.save && (await open(settings.save));
      const report = settings.report && (await open(settings.report));
      const { table, format } = await readData(session, settings.data);
      const test = await readTest(session);
      const options = { ...given, test: test?.table };
      const fit = await adapt(table, { ...options, ...measures(settings), sensitivity, savable: Boolean(save) });
      // Standard output cannot be taken back, so whatever else may fail comes first.
      if (save) await save.write(fit.model.save());
      if (report) await report.write(await (await import("./report.js")).makeReport(session, table, fit, options));
      if (testOut && test && fit.test) await writeData(session, testOut, fit.test, test.format);
      if (out) await writeData(session, out, withOutsideColumn(fit, settings), format);
      return fit.summary;
    },
    (summary) => printSummary(session, summary, formatSummary({ ...summary, warnings: [] }).split("\n")),
  );
}
