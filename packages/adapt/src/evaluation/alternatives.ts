// Has every remedy score the test rows, and twins of them from a fit that none of the remedies has seen.
import { type Data, deriveSeed, type Table, toTable } from "@fair/core";
import { replaceCells, withoutRows } from "@fair/core/internal";
import type { GroupMetricsOptions } from "@fair/metrics";
import type { Twins, WalkProblem, WholeFit } from "@fair/transport/internal";
import { bootstrapSamples } from "../bootstrap/samples.js";
import { prepareAdaptation } from "../prepare.js";
import type { AdaptSummary } from "../summary.js";
import { type Candidate, compare, studyAsItIs } from "./comparison.js";
import type { Remedies, Settings } from "./remedies.js";
import type { Comparison } from "./results.js";
import { tableOf } from "./scorer.js";
import { type Adjustment, hidingGroups, rankWithinGroups, repairScores, scoresOutOfSample } from "./simpler.js";

const DEFAULT_STRENGTHS = [0.25, 0.5, 0.75, 1];

export interface Split {
  readonly data: Data;
  readonly problem: WalkProblem;
  readonly fit: WholeFit;
  readonly summary: AdaptSummary;
  readonly test: Twins;
  /** The test rows as the walk may see them. */
  readonly unlabelled: Table;
  /** The test rows' scores from the model as it is. */
  readonly scores: Float64Array;
}

/** Full twins in the baseline, whatever the remedy's own target and strength, from another sample, seed and draws. */
async function independentTwins(
  { data, problem, summary, test, unlabelled }: Split,
  options: Settings,
): Promise<Table> {
  const toBaseline = problem.layout.shares
    ? await prepareAdaptation(toTable(data), {
        ...options,
        test: undefined,
        target: "baseline",
        baseline: summary.baseline,
      })
    : problem;
  const seed = deriveSeed(problem.seed, "independent twins");
  const samples = bootstrapSamples({ ...toBaseline, seed, drawSeed: seed }, "both", 1);
  const rows = withoutRows(unlabelled, test.people.dropped);
  const { threads, signal } = options;
  let twins = test;
  for await (const refit of toBaseline.refit(samples, { threads, signal, test: rows })) twins = refit.test as Twins;
  const table = tableOf(twins.at(1));
  // A party of several people must not be taken apart a second time.
  return summary.counts ? replaceCells(table, new Map([[summary.counts, new Array(table.rowCount).fill(1)]])) : table;
}

function twinMethods({
  strengths = DEFAULT_STRENGTHS,
  strength: own = 1,
  ...options
}: Settings): Pick<Candidate, "method" | "strength">[] {
  const method = options.decideOn ?? "drawn-twin";
  const atStrengths = [...new Set([...strengths.filter((strength) => strength > 0), own])]
    .sort((a, b) => a - b)
    .map((strength) => ({ method: options.trainOn === "adapted-outcome" ? options.trainOn : method, strength }));
  if (options.trainOn === "adapted-outcome") return atStrengths;
  return [...atStrengths, { method: method === "fair-score" ? "drawn-twin" : "fair-score", strength: own }];
}

export async function compareAlternatives<Model>(
  split: Split,
  remedies: Remedies<Model>,
  metrics: Omit<GroupMetricsOptions, "scores">,
  options: Settings,
): Promise<Comparison> {
  const { problem, fit, test, scores } = split;
  const { scorer, plain } = remedies;
  const asItIs = studyAsItIs({ ...metrics, scores });
  const twins = await fit.move(await independentTwins(split, options));
  const ofBoth = async (
    score: (side: Twins) => Promise<Float64Array>,
  ): Promise<Pick<Candidate, "scores" | "twinScores">> => ({
    scores: await score(test),
    twinScores: await score(twins),
  });
  const twinScores = await scorer.score(plain, twins.people.table);
  const adjusted = (adjust: Adjustment): Omit<Candidate, "method"> => ({
    needsAttribute: true,
    scores: adjust(scores, test.people),
    twinScores: adjust(twinScores, twins.people),
  });
  const hide = hidingGroups(problem);
  const blind = await scorer.train(hide(problem.training.table));
  const unaware = await scorer.score(plain, hide(test.people.table));
  const reference = await scoresOutOfSample(problem, scorer);
  const candidates: Candidate[] = [
    { method: "as-it-is", needsAttribute: scores.some((score, row) => score !== unaware[row]), scores, twinScores },
    {
      method: "without-attribute",
      needsAttribute: false,
      ...(await ofBoth(({ people }) => scorer.score(blind, hide(people.table)))),
    },
    { method: "group-thresholds", ...adjusted(rankWithinGroups(problem, reference)) },
    { method: "repaired-scores", ...adjusted(await repairScores(problem, reference, options)) },
  ];
  const methods = twinMethods(options);
  for (const { method, strength = 1 } of methods) {
    const decideOn = method === "fair-score" ? method : "drawn-twin";
    const both = await ofBoth((side) => remedies.score(side, strength, decideOn));
    candidates.push({ method, strength, needsAttribute: method !== "adapted-outcome", ...both });
  }
  const chosen = candidates.find(({ strength }) => strength === (options.strength ?? 1)) as Candidate;
  const isMoved = (row: number): boolean => test.people.group[row] !== problem.layout.target;
  return compare(candidates, { chosen, asItIs, isMoved, metrics });
}
