import { FairError, isFairError, type Table } from "@fair/core";
import { getColumn, nameRows, quote } from "@fair/core/internal";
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

const COLUMN_OPTIONS = ["scores", "twinScores", "outcome", "weights"] as const;

function measure(session: AuditSession, table: Table): Metrics {
  const { settings } = session;
  const { protectedAttribute, baseline, missing, bins } = settings;
  if (missing === "keep")
    throw new FairError("invalid-option", "An audit cannot keep missing cells. Give --missing drop.");
  const column = (key: (typeof COLUMN_OPTIONS)[number]): Cells | undefined =>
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

/** The metrics see bare arrays, so their errors name an option and an index. A user looks for a column and a line. */
function inTermsOfFile(error: unknown, { settings }: AuditSession, table: Table): unknown {
  if (!isFairError(error)) return error;
  const { column, rows = [] } = error.details;
  const isGroup = settings.protectedAttribute.some((name) => name === column);
  const key = isGroup ? undefined : COLUMN_OPTIONS.find((key) => key === column);
  const message = error.message
    .replace(`The column ${quote(column)}`, () => `The column ${quote(key ? settings[key] : column)}`)
    .replace(/row ind(?:ex|ices) \d+(?:, \d+)*/, (found) => (rows.length > 0 ? nameRows(table, rows) : found));
  return new FairError(error.code, message, error.details);
}

export async function runAudit(session: AuditSession): Promise<number> {
  const limits = readLimits(session.settings);
  const { table } = await readData(session, session.settings.data);
  let metrics: Metrics;
  try {
    metrics = measure(session, table);
  } catch (error) {
    throw inTermsOfFile(error, session, table);
  }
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
