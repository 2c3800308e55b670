import { type AuditOptions, audit } from "@fair/adapt";
import { FairError, type Table } from "@fair/core";
import { readLimits } from "@fair/metrics/internal";
import { withRunOutputs } from "../../files/outputs.js";
import { readData, writeData } from "../../files/tables.js";
import { FAILED, requireWith, type Session } from "../../options/command.js";
import type { Settings, SettingsWith } from "../../options/flags.js";
import { PIPE } from "../../options/values.js";
import { printResult } from "../../terminal/results.js";
import { tell } from "../../terminal/terminal.js";
import { groupName, pick, runOptions } from "../library-options.js";
import { readModel } from "../saved-model.js";
import { describeAudit, describeFailures } from "./describe.js";
import { commandScorer } from "./scorer.js";

/** The library refuses the same, but only once the data is read, and without the flags' names. */
function checkSettings(settings: Settings): void {
  const { scores, scorer, model, twinScores, baseline, draws = 1 } = settings;
  if ((scores === undefined) === (scorer === undefined)) {
    const message = "fair audit needs either --scores (a column) or --scorer (a command). See fair audit --help.";
    throw new FairError(scorer === undefined ? "missing-option" : "invalid-option", message);
  }
  if (!settings.protectedAttribute?.length && model === undefined) {
    throw new FairError(
      "missing-option",
      "fair audit needs --protected (the column that holds the groups), or --model.",
    );
  }
  requireWith(settings, "scores", "twinScores");
  requireWith(settings, "scorer", "model", "scorerTimeout");
  requireWith(settings, "model", "reasons", "draws", "placebos");
  if (settings.missing === "keep") {
    throw new FairError("invalid-option", "An audit cannot keep missing cells. Give --missing drop.");
  }
  if (settings.reasons === PIPE || settings.report === PIPE) {
    throw new FairError("duplicate-output", "The metrics go to standard output. Name a file for the other outputs.");
  }
  readLimits(settings, {
    baseline: !baseline?.length && model === undefined && "--baseline",
    twins: twinScores === undefined && model === undefined && "--twin-scores, or --scorer and --model",
    draws: draws < 2 && "--draws of at least 2",
  });
}

async function auditOptions(session: Session, settings: Settings): Promise<AuditOptions<Table>> {
  const { protectedAttribute, baseline, scorer, model, missing } = settings;
  return {
    ...pick(settings, "scores", "twinScores", "outcome", "weights", "within", "bands", "favorable", "positive"),
    ...pick(settings, "threshold", "top", "minGroup", "bins", "replicates", "level", "seed", "max", "min"),
    ...pick(settings, "id", "unseen", "drawSeed", "draws", "placebos"),
    ...(model !== undefined && (await readModel(model, settings.plugins))),
    ...runOptions(session),
    protectedAttribute: protectedAttribute?.length ? protectedAttribute : undefined,
    baseline: baseline?.length ? groupName(baseline, protectedAttribute ?? []) : undefined,
    missing: missing === "drop" || missing === "error" ? missing : undefined,
    scorer: scorer === undefined ? undefined : commandScorer(session, scorer),
    reasons: model !== undefined && (settings.reasons ?? settings.report) !== undefined,
  };
}

export async function runAudit(session: Session<SettingsWith<"data">>): Promise<number> {
  // A config file that is shared with apply names a model, whatever the audit is of.
  const isModelMeant = session.settings.scorer !== undefined || session.typed.model !== undefined;
  const settings = isModelMeant ? session.settings : { ...session.settings, model: undefined };
  checkSettings(settings);
  const options = await auditOptions(session, settings);
  const summary = await withRunOutputs(
    session,
    async (open) => {
      const reasons = settings.reasons && (await open(settings.reasons));
      const report = settings.report && (await open(settings.report));
      const { table } = await readData(session, settings.data);
      const result = await audit(table, options);
      if (reasons && result.people) await writeData(session, reasons, result.people, "csv");
      if (report) {
        const { makeAuditReport } = await import("./report.js");
        await report.write(await makeAuditReport(settings, table, result, options.model as Uint8Array | undefined));
      }
      return result.summary;
    },
    (summary) => printResult(session, summary, describeAudit(summary)),
  );
  tell(session, describeFailures(summary));
  return summary.passed ? 0 : FAILED;
}
