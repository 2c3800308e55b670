import { type Data, FairError, type Table, toTable } from "@fair/core";
import { checkOptions, findColumn, isMissing, missingCellsError, replaceCells } from "@fair/core/internal";
import {
  type CounterfactualMetrics,
  counterfactualMetrics,
  type GroupMetrics,
  type GroupMetricsOptions,
  groupMetrics,
  type StabilityMetrics,
  stabilityMetrics,
} from "@fair/metrics";
import { fewReplicatesWarnings } from "@fair/metrics/internal";
import { idText, inTestData, type People, type Twins, type WalkProblem } from "@fair/transport/internal";
import { fitAdaptation } from "../adapt.js";
import { bootstrapSamples, DEFAULT_LEVEL } from "../bootstrap/samples.js";
import { groupCells } from "../model-groups.js";
import type { AdaptSummary } from "../summary.js";
import { type OrTiers, withGraph } from "../tiers.js";
import { compareAlternatives } from "./alternatives.js";
import { withIntervals } from "./intervals.js";
import { type EvaluateOptions, evaluateRules } from "./options.js";
import { labelsIn, outcomeWarnings, rowsWithoutOutcome } from "./outcomes.js";
import { Remedies } from "./remedies.js";
import type { Comparison } from "./results.js";
import { Scorer } from "./scorer.js";

/** One score for each test row. */
export interface Scores {
  /** From the model trained on the original rows, for the test rows as they are. */
  readonly before: Float64Array;
  /** For the adapted test rows. */
  readonly after: Float64Array;
}

/** Accuracy and fairness at one strength, by each person's own group and observed outcome. */
export interface FrontierPoint {
  /** How far people were moved. */
  readonly strength: number;
  /** The metrics. Without `replicates`, their intervals come from resampling the test rows. */
  readonly metrics: GroupMetrics;
}

/** The result of `evaluate`. With replicates, intervals cover refitting and the draws; the test rows stay fixed. */
export interface Evaluation {
  /** Accuracy and fairness without adaptation. */
  readonly before: GroupMetrics;
  /** Accuracy and fairness with adaptation, by each person's own group and observed outcome. */
  readonly after: GroupMetrics;
  /** How the model trained on the original rows treats full twins differently from the people themselves. */
  readonly counterfactual: CounterfactualMetrics;
  /** One point for each of `strengths`, in their order. */
  readonly frontier?: readonly FrontierPoint[];
  /** With `alternatives`: twins beside simpler remedies. Its intervals always come from resampling the test rows. */
  readonly comparison?: Comparison;
  /** The scores behind `before` and `after`. */
  readonly scores: Scores;
  /** Each replicate's scores. */
  readonly replicates: readonly Scores[];
  /** How much the scores after adaptation vary between replicates. */
  readonly stability?: StabilityMetrics;
  /** The adaptation's summary. */
  readonly summary: AdaptSummary;
}

type Judgement = Pick<Evaluation, "before" | "after" | "counterfactual" | "frontier">;

/** Resampling scores needs no training, so there can be enough for the ends of an interval to settle. */
const TEST_RESAMPLES = 200;

/** The metrics would find these too, but only after all the fitting, and without the column's name. */
function requireOutcomes(test: Table, name: string | undefined): void {
  const column = name === undefined ? undefined : findColumn(test, name);
  if (!column) return;
  const rows = Array.from(column.cells, (cell, row) => (isMissing(cell) ? [row] : [])).flat();
  if (rows.length > 0) throw missingCellsError(test, column.name, rows, 'Fill them in, or set missing to "drop".');
}

/** A rule that names the outcome would fit each test twin to its label, and so hand the label to the model. */
function hidingOutcome(test: Table, { layout: { outcome, inputs } }: WalkProblem): Table {
  if (outcome === undefined || inputs.includes(outcome) || !findColumn(test, outcome)) return test;
  return replaceCells(test, new Map([[outcome, new Array(test.rowCount).fill(null)]]));
}

function membersOf(
  { table, weights }: People,
  { protectedAttribute, bands }: Pick<EvaluateOptions, "protectedAttribute" | "bands">,
): Pick<GroupMetricsOptions, "groups" | "weights"> {
  return {
    groups: Object.fromEntries([protectedAttribute].flat().map((name) => [name, groupCells(table, name, bands)])),
    weights,
  };
}

/** The whole workflow: adapts, trains the caller's model, scores held-out rows, and compares before with after. */
export async function evaluate<Input extends Data, Test extends Data, Model>(
  data: Input,
  given: OrTiers<EvaluateOptions<Input, Test, Model>>,
): Promise<Evaluation> {
  const options = withGraph(given);
  checkOptions<EvaluateOptions<Input, Test, Model>>("evaluate", options, evaluateRules);
  const { trainOn, strengths, threshold, replicates = 0, mode = "both", level = DEFAULT_LEVEL, seed } = options;
  if (trainOn === "adapted-outcome" && options.outcome === undefined) {
    throw new FairError("no-outcome", 'Training on the twins\' outcomes needs an "outcome".');
  }
  const { decideOn = "drawn-twin", strength: own = 1 } = options;
  if (trainOn === "adapted-outcome" && decideOn === "fair-score") {
    const message =
      'A model that is trained on "adapted-outcome" scores no twins, so it has no fair score. Leave out "decideOn".';
    throw new FairError("invalid-option", message);
  }
  if (options.positiveFrom !== undefined && (options.outcome === undefined || options.positive !== undefined)) {
    throw new FairError(
      "invalid-option",
      'The option "positiveFrom" needs an "outcome", and stands in place of "positive".',
    );
  }
  const testTable = toTable(options.test);
  if (options.alternatives && !(options.outcome && findColumn(testTable, options.outcome))) {
    throw new FairError("no-outcome", 'Comparing alternatives needs an "outcome", in the test rows too.');
  }
  if (testTable.rowCount === 0) throw new FairError("no-rows", "The test data has no rows.");
  const missing = options.missing === "error" ? undefined : ("drop" as const);
  if (!missing) inTestData(() => requireOutcomes(testTable, options.outcome));
  const { problem, fit, summary } = await fitAdaptation(toTable(data), { ...options, test: undefined });
  const unlabelled = hidingOutcome(testTable, problem);
  const testTwins = await inTestData(() => fit.move(unlabelled));
  const { table: test, kept } = testTwins.people;
  const members = membersOf(testTwins.people, options);
  const labels = labelsIn(problem.layout, testTable, options.positiveFrom);
  const unknown = new Set(rowsWithoutOutcome(problem.layout, testTable));
  const outcome = labels && Array.from(kept, (row) => (unknown.has(row) ? null : labels[row]));
  // The people of a counted row share its ID, and are still many.
  const idCells = options.id === undefined || testTwins.people.counts ? undefined : findColumn(test, options.id)?.cells;
  const ids = idCells && Array.from(idCells, idText);
  const shared = { ...members, ids, outcome, positive: outcome && options.positive, threshold, missing };
  const baseline = options.baseline === undefined ? undefined : summary.baseline;
  const scorer = new Scorer(data, problem.layout, options);

  const judge = async (remedies: Remedies<Model>, twins: Twins): Promise<[Scores, Judgement]> => {
    const metricsOf = (scores: Float64Array, more?: Partial<GroupMetricsOptions>): GroupMetrics =>
      groupMetrics({ ...shared, scores, baseline, ...more });
    const before = await scorer.score(remedies.plain, test);
    // Twins that have moved part of the way would hide part of the model's bias.
    const twinScores = await scorer.scoreTwins(remedies.plain, own === 1 ? twins : twins.at(1));
    const isScored = own === 1 && trainOn === "original" && decideOn === "drawn-twin";
    const after = isScored ? twinScores : await remedies.score(twins, own);
    const counterfactual = counterfactualMetrics({ ...shared, scores: before, twinScores });
    const resampling = replicates === 0 ? { replicates: TEST_RESAMPLES, level, seed } : {};
    const frontier: FrontierPoint[] = [];
    for (const strength of strengths ?? []) {
      frontier.push({
        strength,
        metrics: metricsOf(strength === own ? after : await remedies.score(twins, strength), resampling),
      });
    }
    return [
      { before, after },
      { before: metricsOf(before), after: metricsOf(after), counterfactual, ...(strengths && { frontier }) },
    ];
  };

  const plain = await scorer.train(fit.training.people.table);
  const remedies = new Remedies(scorer, plain, fit, summary, options);
  const [scores, judgement] = await judge(remedies, testTwins);
  const split = { data, problem, fit, summary, test: testTwins, unlabelled, scores: scores.before };
  const metrics = { ...shared, baseline, replicates: TEST_RESAMPLES, level, seed };
  const compared = options.alternatives && { comparison: await compareAlternatives(split, remedies, metrics, options) };
  const warnings = [
    ...summary.warnings,
    ...outcomeWarnings(problem.layout, "training", toTable(data), fit.training.people),
    ...outcomeWarnings(problem.layout, "test", testTable, testTwins.people),
    ...remedies.warnings.values(),
    ...fewReplicatesWarnings(replicates, level),
  ];
  const whole = { ...judgement, ...compared, scores, replicates: [], summary: { ...summary, warnings } };
  if (replicates === 0) return whole;
  const runs: [Scores, Judgement][] = [];
  const refitting = { ...options, test: unlabelled, keepModels: decideOn === "fair-score" };
  for await (const refit of problem.refit(bootstrapSamples(problem, mode, replicates), refitting)) {
    const model = mode === "quantile" ? plain : await scorer.train(refit.training.people.table);
    runs.push(await judge(new Remedies(scorer, model, refit, summary, options), refit.test as Twins));
  }
  const repeated = runs.map(([scores]) => scores);
  return {
    ...whole,
    ...withIntervals(
      judgement,
      runs.map(([, judged]) => judged),
      level,
    ),
    replicates: repeated,
    stability: stabilityMetrics({ ...members, scores: repeated.map(({ after }) => after), level, seed }),
  };
}
