import { adapt, formatSummary } from "@fair/adapt";
import { withOutputs, writeTable } from "@fair/io/node";
import { readData, writeOptions } from "../files/tables.js";
import type { Session } from "../options/command.js";
import { jsonText, tell } from "../terminal/terminal.js";
import { type AdaptSettings, adaptOptions } from "./library-options.js";

export async function runAdapt(session: Session<AdaptSettings>): Promise<void> {
  const { settings, signal } = session;
  const options = await adaptOptions(session);
  await withOutputs(
    async (open) => {
      const out = settings.out || !settings.json ? await open(settings.out ?? session.stdout) : undefined;
      const testOut = settings.testOut && (await open(settings.testOut));
      const save = settings.save && (await open(settings.save));
      const { table, format } = await readData(session, settings.data);
      const test = settings.test ? (await readData(session, settings.test)).table : undefined;
      const fit = await adapt(table, { ...options, test, savable: Boolean(save) });
      if (out) await writeTable(out, fit.data, writeOptions(session, settings.out, format));
      if (testOut && fit.test) await writeTable(testOut, fit.test, writeOptions(session, settings.testOut, format));
      if (save) await save.write(fit.model.save());
      if (settings.json) session.stdout.write(jsonText(fit.summary));
      else tell(session, formatSummary(fit.summary).split("\n"));
    },
    { signal },
  );
}
