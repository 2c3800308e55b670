import { type Data, FairError, type Table, takeRows, toTable } from "@fair/core";
import {
  cellNumber,
  checkOptions,
  findColumn,
  getColumn,
  inShapeOf,
  isMissing,
  missingCellsError,
  quote,
  withoutRows,
} from "@fair/core/internal";
import {
  type CounterfactualMetrics,
  counterfactualMetrics,
  type GroupMetrics,
  type GroupMetricsOptions,
  groupMetrics,
  type StabilityMetrics,
  stabilityMetrics,
} from "@fair/metrics";
import { inTestData } from "@fair/transport/internal";
import { adapt } from "../adapt.js";
import { bootstrap } from "../bootstrap/bootstrap.js";
import { DEFAULT_LEVEL } from "../bootstrap/samples.js";
import type { AdaptSummary } from "../summary.js";
import { withIntervals } from "./intervals.js";
import { type EvaluateOptions, evaluateRules } from "./options.js";

/** One score for each test row. */
export interface Scores {
  /** From the model trained on the original rows, for the test rows as they are. */
  readonly before: Float64Array;
  /** For the adapted test rows. */
  readonly after: Float64Array;
}

/** The result of `evaluate`. With replicates, intervals cover refitting and the draws; the test rows stay fixed. */
export interface Evaluation {
  /** Accuracy and fairness without adaptation. */
  readonly before: GroupMetrics;
  /** Accuracy and fairness with adaptation, by each person's own group and observed outcome. */
  readonly after: GroupMetrics;
  /** How the model trained on the original rows treats twins differently from the people themselves. */
  readonly counterfactual: CounterfactualMetrics;
  /** The scores behind `before` and `after`. */
  readonly scores: Scores;
  /** Each replicate's scores. */
  readonly replicates: readonly Scores[];
  /** How much the scores after adaptation vary between replicates. */
  readonly stability?: StabilityMetrics;
  /** The adaptation's summary. */
  readonly summary: AdaptSummary;
}

type Judgement = Pick<Evaluation, "before" | "after" | "counterfactual">;

function checkScores(scores: ArrayLike<number>, count: number): Float64Array {
  if (scores?.length !== count) {
    throw new FairError("invalid-scores", `"predict" returned ${scores?.length ?? "no"} scores for ${count} rows.`);
  }
  const numbers = Float64Array.from(scores, (score) =>
    typeof score === "boolean" ? Number(score) : cellNumber(score),
  );
  const row = numbers.findIndex(Number.isNaN);
  if (row < 0) return numbers;
  throw new FairError(
    "invalid-scores",
    `"predict" returned ${quote(scores[row])} for row index ${row}, not a number.`,
    { rows: [row] },
  );
}

/** The metrics would find these too, but only after all the fitting, and without the column's name. */
function requireOutcomes(test: Table, name: string | undefined): void {
  const column = name === undefined ? undefined : findColumn(test, name);
  if (!column) return;
  const rows = Array.from(column.cells, (cell, row) => (isMissing(cell) ? [row] : [])).flat();
  if (rows.length > 0) throw missingCellsError(test, column.name, rows, 'Fill them in, or set missing to "drop".');
}

function peopleOf(
  test: Table,
  options: Pick<EvaluateOptions, "protectedAttribute" | "weights">,
): Pick<GroupMetricsOptions, "groups" | "weights"> {
  return {
    groups: Object.fromEntries([options.protectedAttribute].flat().map((name) => [name, getColumn(test, name).cells])),
    weights: options.weights === undefined ? undefined : getColumn(test, options.weights, "the weights").cells,
  };
}

/** The whole workflow: adapts, trains the caller's model, scores held-out rows, and compares before with after. */
export async function evaluate<Input extends Data, Test extends Data, Model>(
  data: Input,
  options: EvaluateOptions<Input, Test, Model>,
): Promise<Evaluation> {
  checkOptions<EvaluateOptions<Input, Test, Model>>("evaluate", options, evaluateRules);
  const {
    test: testData,
    train,
    predict,
    trainOn,
    threshold,
    replicates = 0,
    mode,
    level = DEFAULT_LEVEL,
    ...fitOptions
  } = options;
  const table = toTable(data);
  const wholeTest = toTable(testData);
  if (wholeTest.rowCount === 0) throw new FairError("no-rows", "The test data has no rows.");
  const missing = options.missing === "drop" || options.missing === "keep" ? ("drop" as const) : undefined;
  if (!missing) inTestData(() => requireOutcomes(wholeTest, options.outcome));
  const fit = await adapt(table, fitOptions);
  const twins = inTestData(() => fit.model.transformDetailed(wholeTest));
  const test = withoutRows(wholeTest, twins.dropped);
  const people = peopleOf(test, options);
  const outcome = options.outcome === undefined ? undefined : findColumn(test, options.outcome)?.cells;
  const shared = { ...people, outcome, positive: outcome && options.positive, threshold, missing };

  const score = async (model: Model, rows: Table): Promise<Float64Array> => {
    const blind = { ...rows, columns: rows.columns.filter(({ name }) => name !== options.outcome) };
    return checkScores(await predict(model, inShapeOf(testData, blind)), rows.rowCount);
  };
  const judge = async (plain: Model, adapted: () => Table, adaptedTest: Table): Promise<[Scores, Judgement]> => {
    const before = await score(plain, test);
    const twinScores = await score(plain, adaptedTest);
    const after =
      trainOn === "original" ? twinScores : await score(await train(inShapeOf(data, adapted())), adaptedTest);
    const metricsOf = (scores: Float64Array): GroupMetrics =>
      groupMetrics({ ...shared, scores, baseline: options.baseline });
    const counterfactual = counterfactualMetrics({ ...shared, scores: before, twinScores });
    return [
      { before, after },
      { before: metricsOf(before), after: metricsOf(after), counterfactual },
    ];
  };

  const plain = await train(inShapeOf(data, withoutRows(table, fit.dropped)));
  const [scores, judgement] = await judge(plain, () => fit.data, twins.data);
  if (replicates === 0) return { ...judgement, scores, replicates: [], summary: fit.summary };
  const runs: [Scores, Judgement][] = [];
  await bootstrap(table, {
    ...fitOptions,
    ...{ test: wholeTest, replicates, mode },
    async onReplicate(replicate) {
      const model = mode === "quantile" ? plain : await train(inShapeOf(data, takeRows(table, replicate.rows)));
      runs.push(await judge(model, () => replicate.data, replicate.test as Table));
    },
  });
  const repeated = runs.map(([scores]) => scores);
  return {
    ...withIntervals(
      judgement,
      runs.map(([, judged]) => judged),
      level,
    ),
    scores,
    replicates: repeated,
    stability: stabilityMetrics({ ...people, scores: repeated.map(({ after }) => after), level, seed: options.seed }),
    summary: fit.summary,
  };
}
