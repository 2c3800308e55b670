import { type DriftMonitor, formatDrift, monitorDrift } from "@fair/adapt";
import { readText } from "../files/inputs.js";
import { withRunOutputs } from "../files/outputs.js";
import { inFile, readDataChunks } from "../files/tables.js";
import { FAILED, type Session } from "../options/command.js";
import type { SettingsWith } from "../options/flags.js";
import { PIPE } from "../options/values.js";
import { printResult, printSummary } from "../terminal/results.js";
import { pick } from "./library-options.js";
import { readModel } from "./saved-model.js";

type DriftSession = Session<SettingsWith<"model">>;

async function addRows(session: DriftSession, monitor: DriftMonitor, path: string): Promise<void> {
  for await (const { table } of readDataChunks(session, path)) {
    await monitor.addAsync(table).catch((error) => {
      throw inFile(error, path);
    });
  }
}

async function count(session: DriftSession): Promise<DriftMonitor> {
  const { settings } = session;
  const { model, learners } = await readModel(settings.model, settings.plugins);
  const monitor = monitorDrift(model, { ...pick(settings, "id", "missing", "unseen", "alpha", "tolerance"), learners });
  for (const path of settings.merge ?? []) {
    const state = await readText(path, "drift state");
    try {
      monitor.merge(state);
    } catch (error) {
      throw inFile(error, path);
    }
  }
  if (settings.data !== undefined || !settings.merge) await addRows(session, monitor, settings.data ?? PIPE);
  return monitor;
}

export async function runDrift(session: DriftSession): Promise<number> {
  const { saveState } = session.settings;
  const { drifted } = await withRunOutputs(
    session,
    async (open) => {
      const state = saveState === undefined ? undefined : await open(saveState);
      const monitor = await count(session);
      await state?.write(`${monitor.save()}\n`);
      return monitor.report();
    },
    (report) =>
      (saveState === PIPE ? printSummary : printResult)(
        session,
        report,
        formatDrift({ ...report, warnings: [] }).split("\n"),
      ),
  );
  return drifted ? FAILED : 0;
}
