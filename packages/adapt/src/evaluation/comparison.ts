// Measures every remedy at one selection rate, and each against the twins that the caller chose.
import { FairError } from "@fair/core";
import type { Estimate, GroupMetricsOptions } from "@fair/metrics";
import {
  compareGroups,
  decisionRates,
  estimateAll,
  meanOver,
  measureChanges,
  type Outputs,
  readStudy,
  type Study,
} from "@fair/metrics/internal";
import { placeAt, sampleAmong, sharesAround } from "../score/sample.js";
import { describeComparison } from "./findings.js";
import type { Alternative, Comparison } from "./results.js";

export interface Candidate extends Pick<Alternative, "method" | "strength" | "needsAttribute"> {
  readonly scores: Float64Array;
  readonly twinScores: Float64Array;
}

interface Terms {
  readonly chosen: Candidate;
  readonly asItIs: Study;
  readonly isMoved: (row: number) => boolean;
  readonly metrics: Omit<GroupMetricsOptions, "scores">;
}

const NAMES: Record<Alternative["method"], string> = {
  "as-it-is": "Model as it is",
  "without-attribute": "Without attribute",
  "group-thresholds": "Group thresholds",
  "repaired-scores": "Repaired scores",
  "drawn-twin": "Drawn twins",
  "fair-score": "Fair score",
  "adapted-outcome": "Twins' outcomes",
};

/** Sums of weights come out this far from a share that is a whole number of people. */
const SUMMING_ERROR = 1e-9;

function labelOf({ method, strength = 1 }: Candidate): string {
  return strength === 1 ? NAMES[method] : `${NAMES[method]} ${strength}`;
}

const rateOf = ({ everyone, weights, decisions }: Study): number => meanOver(everyone.rows, weights, decisions);

/** Refuses, before any more training, a model whose decisions give nothing to compare. */
export function studyAsItIs(options: GroupMetricsOptions): Study {
  const study = readStudy(options);
  const isOneSided =
    rateOf(study) % 1 === 0 && `It selects ${rateOf(study) ? "everyone" : "nobody"}. Set another "threshold".`;
  const lack = study.lacks.decisions ?? study.lacks.classes ?? isOneSided;
  if (!lack) return study;
  throw new FairError(
    "invalid-option",
    `Alternatives are compared by their decisions, at the rate of the model as it is. ${lack}`,
  );
}

/** People who tie at the cut share its last places, as with `top`. Twins face the cut that the people set. */
function atSameRate({ method, scores, twinScores }: Candidate, { asItIs, metrics }: Terms): Study {
  if (method === "as-it-is")
    return readStudy({ ...metrics, scores, twinScores, threshold: asItIs.settings.threshold as number });
  const refused = 1 - rateOf(asItIs);
  const sample = sampleAmong(scores, { rows: asItIs.everyone.rows, weights: asItIs.weights });
  const threshold = sample.values[placeAt(sample, refused + SUMMING_ERROR)];
  const [below, upTo] = sharesAround(sample, threshold);
  const tieShare = refused - below < SUMMING_ERROR ? 1 : (upTo - refused) / (upTo - below);
  const decide = (score: number): number => (score === threshold ? tieShare : Number(score > threshold));
  const study = readStudy({ ...metrics, scores, twinScores, threshold });
  const settings = { ...study.settings, warnings: asItIs.settings.warnings };
  return { ...study, settings, decide, decisions: scores.map(decide) };
}

function rangeOf(rates: readonly (number | string)[]): number {
  const known = rates.filter((rate) => typeof rate === "number");
  return known.length < 2 ? Number.NaN : Math.max(...known) - Math.min(...known);
}

/** The four measures under some weights, each with the sign that makes more better. */
function meritsOf(
  study: Study,
  isMoved: Terms["isMoved"],
): (weights: Float64Array) => Record<keyof Alternative["lead"], number> {
  const { everyone, groups, decisions, decide } = study;
  const moved = everyone.rows.filter(isMoved);
  const flips = (study.twins as Outputs).scores.map((score, row) => Math.abs(decide(score) - decisions[row]));
  return (weights) => {
    const [overall, ...rates] = [everyone, ...groups].map(({ rows }) => decisionRates(study, decisions, rows, weights));
    const gapIn = (name: keyof typeof overall): number => rangeOf(rates.map((own) => own[name]));
    return {
      accuracy: overall.accuracy as number,
      parity: -gapIn("selectionRate"),
      errorRates: -Math.max(gapIn("truePositiveRate"), gapIn("falsePositiveRate")),
      flipped: -meanOver(moved, weights, flips),
    };
  };
}

export function compare(candidates: readonly Candidate[], terms: Terms): Comparison {
  const { chosen, asItIs, isMoved, metrics } = terms;
  const studies = candidates.map((candidate) => atSameRate(candidate, terms));
  const measures = studies.map((study) => meritsOf(study, isMoved));
  const paired = estimateAll(asItIs, metrics, (weights, record) => {
    const known = (value: number): Estimate =>
      record(Number.isNaN(value) ? "Too few groups have the rows for it." : value);
    const merits = measures.map((measure) => measure(weights));
    const ours = merits[candidates.indexOf(chosen)];
    return merits.map(({ accuracy, parity, errorRates, flipped }) => ({
      flipped: known(-flipped),
      lead: {
        accuracy: known(accuracy - ours.accuracy),
        parity: known(parity - ours.parity),
        errorRates: known(errorRates - ours.errorRates),
        flipped: known(flipped - ours.flipped),
      },
    }));
  });
  const alternatives = candidates.map((candidate, k): Alternative => {
    const { scores, twinScores: _, ...facts } = candidate;
    return {
      ...facts,
      label: labelOf(candidate),
      metrics: compareGroups(studies[k], { ...metrics, scores }),
      counterfactual: measureChanges(studies[k], studies[k].twins as Outputs, metrics),
      ...paired[k],
    };
  });
  const simpler = alternatives.filter(({ strength }) => strength === undefined);
  const label = labelOf(chosen);
  return { selectionRate: rateOf(asItIs), alternatives, chosen: label, findings: describeComparison(simpler, label) };
}
