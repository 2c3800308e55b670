import { FairError, type Table } from "@fair/core";
import { getColumn } from "@fair/core/internal";
import { type Cells, counterfactualMetrics, groupMetrics } from "@fair/metrics";
import { readData } from "../../files/tables.js";
import { FAILED, type Session } from "../../options/command.js";
import { flagName, type SettingsWith } from "../../options/flags.js";
import { printResult } from "../../terminal/results.js";
import { tell } from "../../terminal/terminal.js";
import { groupName, pick, runOptions } from "../library-options.js";
import { describeFailure, describeMetrics } from "./describe.js";
import { judge, type Metrics, readLimits } from "./gate.js";

type AuditSession = Session<SettingsWith<"data" | "protectedAttribute" | "scores">>;

function measure(session: AuditSession, table: Table): Metrics {
  const { settings } = session;
  const { protectedAttribute, baseline, missing, bins } = settings;
  if (missing === "keep")
    throw new FairError("invalid-option", "An audit cannot keep missing cells. Give --missing drop.");
  const column = (key: "scores" | "twinScores" | "outcome" | "weights"): Cells | undefined =>
    settings[key] === undefined ? undefined : (getColumn(table, settings[key], flagName(key)).cells as Cells);
  const options = {
    ...pick(settings, "positive", "threshold", "replicates", "level", "seed"),
    ...pick(runOptions(session), "signal", "onProgress"),
    groups: Object.fromEntries(
      protectedAttribute.map((name) => [name, getColumn(table, name, "--protected").cells as Cells]),
    ),
    scores: column("scores") as Cells,
    outcome: column("outcome"),
    weights: column("weights"),
    missing,
  };
  const twinScores = column("twinScores");
  return {
    groupMetrics: groupMetrics({ ...options, bins, baseline: baseline && groupName(baseline, protectedAttribute) }),
    counterfactualMetrics: twinScores && counterfactualMetrics({ ...options, twinScores }),
  };
}

export async function runAudit(session: AuditSession): Promise<number> {
  const limits = readLimits(session.settings);
  const metrics = measure(session, (await readData(session, session.settings.data)).table);
  const verdicts = judge(limits, metrics);
  const failures = verdicts.filter(({ passed }) => !passed);
  const both = [metrics.groupMetrics, metrics.counterfactualMetrics ?? []].flat().flatMap(({ warnings }) => warnings);
  const warnings = [...new Map(both.map((warning) => [warning.message, warning])).values()];
  const result = { ...metrics, limits: verdicts, passed: failures.length === 0, warnings };
  const outcome = limits.length > 0 && result.passed ? ["", "Every limit is met."] : [];
  await printResult(session, result, [...describeMetrics(metrics), ...outcome]);
  tell(session, failures.map(describeFailure));
  return result.passed ? 0 : FAILED;
}
