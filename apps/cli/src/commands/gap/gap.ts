import { adjustedGap, formatGap, type GapOptions } from "@fair/adapt";
import { FairError } from "@fair/core";
import { withRunOutputs } from "../../files/outputs.js";
import { readData, writeData } from "../../files/tables.js";
import { requireWith, type Session } from "../../options/command.js";
import { GRAPH_KEYS, type Settings, type SettingsWith } from "../../options/flags.js";
import { PIPE } from "../../options/values.js";
import { printResult } from "../../terminal/results.js";
import { declaredKinds, groupName, pick, readGraph, runOptions } from "../library-options.js";
import { provenanceOf } from "../provenance.js";

type GapSettings = SettingsWith<"data" | "protectedAttribute" | "baseline" | "outcome">;

/** The library refuses the same, but only once the data is read, and without the flags' names. */
function checkSettings(settings: Settings): void {
  const { controls, resolving, people, report } = settings;
  if ((controls === undefined) === GRAPH_KEYS.every((key) => settings[key] === undefined)) {
    const message = "fair gap needs either --controls (the columns to hold equal) or --graph. See fair gap --help.";
    throw new FairError(controls ? "invalid-option" : "missing-option", message);
  }
  if (controls && resolving?.length) {
    throw new FairError("invalid-option", "--resolving goes with --graph. Without one, list those among --controls.");
  }
  if (people === PIPE || report === PIPE) {
    throw new FairError("duplicate-output", "The gaps go to standard output. Name a file for the other outputs.");
  }
  requireWith(settings, "report", "reportTitle");
}

async function gapOptions(session: Session<GapSettings>): Promise<GapOptions> {
  const { settings } = session;
  const { threads: _, ...running } = runOptions(session);
  return {
    ...pick(settings, "protectedAttribute", "bands", "outcome", "positive", "controls", "resolving"),
    ...pick(settings, "id", "weights", "counts", "missing", "level", "seed"),
    ...running,
    baseline: groupName(settings.baseline, settings.protectedAttribute),
    graph: settings.controls ? undefined : await readGraph(settings),
    kinds: declaredKinds(settings),
    people: settings.people !== undefined,
  };
}

export async function runGap(session: Session<GapSettings>): Promise<void> {
  const { settings } = session;
  checkSettings(settings);
  const options = await gapOptions(session);
  await withRunOutputs(
    session,
    async (open) => {
      const list = settings.people && (await open(settings.people));
      const report = settings.report && (await open(settings.report));
      const { table } = await readData(session, settings.data);
      const { summary, people } = await adjustedGap(table, options);
      if (list && people) await writeData(session, list, people, "csv");
      if (report) {
        const { renderGapReport } = await import("@fair/plot");
        const provenance = await provenanceOf(settings, { data: table });
        await report.write(renderGapReport({ summary, provenance, title: settings.reportTitle }));
      }
      return summary;
    },
    (summary) => printResult(session, summary, formatGap({ ...summary, warnings: [] }).split("\n")),
  );
}
