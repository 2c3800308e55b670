// A gate passes only what it tested. This file is that rule: a limit is met if its value is within it, and every
// condition below holds. Twins are always full ones, with the outcome moved wherever it can be (see served.ts).
import type { Warning } from "@fair/core";
import { quote, quoteList } from "@fair/core/internal";
import type { Verdict } from "@fair/metrics";
import { judge, LIMITED, type Limit, type Measurements, NEARLY_NONE, type Study } from "@fair/metrics/internal";
import { clearLead } from "./group-lead.js";
import type { AuditOptions } from "./options.js";

/** What an audit knows of its own test. */
export interface Evidence {
  readonly study: Study;
  /** The same, without rows that lack a twin's score. */
  readonly pairs?: Study;
  readonly options: Pick<AuditOptions, "favorable" | "threshold" | "top">;
  /** The rows that each group came with, before any were dropped. */
  readonly given: ReadonlyMap<string, number>;
  /** The groups whose people the model does not move, though they are not its target. */
  readonly unmoved: readonly string[];
  readonly warnings: readonly Warning[];
}

/** Why a limit was not tested, if this condition does not hold for it. */
type Condition = (evidence: Evidence, limit: Limit) => string | undefined | false;

/** These compare scores, and every other metric compares decisions. */
const ON_SCORES = ["totalVariation", "calibration", "meanChange", "meanAbsoluteChange"];
/** Of each group. What is compared must be the rule for it, and not the exception. */
const LEAST_COMPARED = 0.5;

const isOnTwins = ({ metric }: Limit): boolean => [...LIMITED.twins, ...LIMITED.draws].includes(metric);

function warned({ warnings }: Evidence, ...codes: string[]): string | undefined {
  return warnings.flatMap(({ code, message }) => (codes.includes(code) ? message : [])).join(" ") || undefined;
}

function counted({ groups }: Pick<Study, "groups">, { settings }: Study): Study["groups"] {
  return groups.filter(({ rows }) => rows.length >= settings.minGroup);
}

const knownDirection: Condition = (evidence) =>
  evidence.options.favorable === undefined &&
  warned(evidence, "scores-against-outcome") !== undefined &&
  'The scores run against the outcome. Say which way is good, in "favorable".';

const steadyScorer: Condition = (evidence) => warned(evidence, "unsteady-scorer");

const twoGroups: Condition = ({ study }) =>
  counted(study, study).length < 2 && "There is only one group to compare, or none.";

const mostOfEachGroup: Condition = ({ study, given }, limit) => {
  const compared = new Map<string, number>();
  for (const stratum of study.strata.length > 0 ? study.strata : [study]) {
    const groups = counted(stratum, study);
    // Twins are a group's own comparison.
    for (const { label, rows } of groups.length > 1 || isOnTwins(limit) ? groups : [])
      compared.set(label, (compared.get(label) ?? 0) + rows.length);
  }
  const [label, rows] =
    [...given].find(
      ([label, rows]) => rows >= study.settings.minGroup && (compared.get(label) ?? 0) < LEAST_COMPARED * rows,
    ) ?? [];
  return (
    label !== undefined &&
    `Only ${compared.get(label) ?? 0} of the ${rows} rows of ${quote(label)} were compared. The rest were dropped, or lie in strata with too few to compare.`
  );
};

const somethingToCompare: Condition = ({ study, options }, { metric }) => {
  const rows = counted(study, study).flatMap((group) => [...group.rows]);
  const varies = (values: Float64Array): boolean => rows.some((row) => values[row] !== values[rows[0]]);
  const { decision } = study.settings;
  const comparesClasses =
    study.classes && ["totalVariation", "flipped", "flipChance", "alwaysFlipped"].includes(metric);
  if (comparesClasses || ON_SCORES.includes(metric) || decision === null)
    return !varies((comparesClasses && study.classes) || study.scores) && "Everyone has the same score.";
  if (!varies(study.decisions))
    return `Everyone gets the same decision, where the favorable one is ${decision}, so there is nothing to compare.`;
  const isGuessed = (options.threshold ?? options.top) === undefined && rows.some((row) => study.scores[row] % 1);
  const selected = rows.reduce((sum, row) => sum + study.decisions[row], 0) / rows.length;
  return (
    isGuessed &&
    Math.min(selected, 1 - selected) <= NEARLY_NONE &&
    'Nearly all scores are on one side of the default threshold, 0.5. Give the "threshold" that decides.'
  );
};

/** Whole numbers were taken for classes. If they are amounts after all, that must not turn a failure into a pass. */
const knownScale: Condition = ({ study }, { metric, limit }) =>
  study.classes !== undefined &&
  !study.scale.labels &&
  (metric === "meanChange" ||
    (metric === "totalVariation" && clearLead(counted(study, study), study.scores, study.weights) > limit)) &&
  'It matters whether the scores are amounts or classes. Set "favorable" to "high" or "low", or name the good decisions.';

const twinsOfEachGroup: Condition = (evidence, limit) => {
  const labels = counted(evidence.study, evidence.study).flatMap(({ label }) =>
    evidence.unmoved.includes(label) ? label : [],
  );
  const reason = `The model gives no twins to ${quoteList(labels)}. Leave those rows out, or fit one that moves them.`;
  return isOnTwins(limit) && (warned(evidence, "other-attribute") ?? (labels.length > 0 && reason));
};

const noBlindSpot: Condition = (evidence, limit) => isOnTwins(limit) && warned(evidence, "blind-spot");

const CONDITIONS = [
  steadyScorer,
  twoGroups,
  mostOfEachGroup,
  somethingToCompare,
  knownScale,
  twinsOfEachGroup,
  noBlindSpot,
];

function verdictsOn(limit: Limit, found: readonly Verdict[], evidence: Evidence): readonly Verdict[] {
  // A value beyond its limit says more than any doubt, unless it may have been read the wrong way round.
  const isBeyond = found.some(({ value, passed }) => value !== null && !passed);
  const study = (isOnTwins(limit) && evidence.pairs) || evidence.study;
  for (const condition of [knownDirection, ...(isBeyond ? [] : CONDITIONS)]) {
    const reason = condition({ ...evidence, study }, limit);
    if (reason) return [{ ...limit, value: null, reason, passed: false }];
  }
  return found;
}

export function decideGate(
  limits: readonly Limit[],
  measured: Measurements,
  evidence: Evidence,
): ReturnType<typeof judge> {
  const { verdicts, warnings } = judge(limits, measured);
  const on = (limit: Limit): Verdict[] =>
    verdicts.filter(({ metric, bound }) => metric === limit.metric && bound === limit.bound);
  return { verdicts: limits.flatMap((limit) => verdictsOn(limit, on(limit), evidence)), warnings };
}
