import { type Data, FairError, type SameShape, takeRows, toTable } from "@fair/core";
import { checkOptions, inShapeOf, is, type OptionRules } from "@fair/core/internal";
import {
  describeMoves,
  groupLabels,
  inTestData,
  type Moves,
  type Reading,
  readRecords,
  type TransformOptions,
  takeRecords,
  type WalkProblem,
} from "@fair/transport/internal";
import { type Gap, measureGaps, outcomeMeasures } from "../gaps.js";
import { type AdaptModel, createModel } from "../model.js";
import { type AdaptOptions, adaptRules, prepareAdaptation } from "../options.js";
import { summarize } from "../summary.js";
import type { BootstrapMode, ReplicateResult } from "./replicate.js";
import { DEFAULT_LEVEL, DEFAULT_REPLICATES, replicatesRule, runReplicates } from "./run-replicates.js";
import { type BootstrapSummary, fewReplicatesWarnings, spreadGaps } from "./summary.js";

/** One repetition of the adaptation. */
export interface Replicate<Rows, TestRows> {
  /** Its number. With the seed, this fixes everything else about it. */
  readonly index: number;
  /** The indices of the training rows that it was fitted on, ascending and with repeats. */
  readonly rows: Int32Array;
  /** Those rows adapted, one for each index, to train a model on. Built on each use. */
  readonly data: Rows;
  /** The test rows adapted, when some were given. */
  readonly test: TestRows | undefined;
  /** The outcome's gaps in its training rows. */
  readonly gaps: readonly Gap[];
  /** Its model, when `keepModels` is set. */
  readonly model?: AdaptModel;
}

/** The options of `adapt`, and how to repeat it. */
export interface BootstrapOptions<Input extends Data = Data, Test extends Data = Data>
  extends Omit<AdaptOptions<Test>, "test" | "decompose" | "balance"> {
  /** Rows that every replicate adapts as new rows. */
  readonly test?: Test;
  /** The number of replicates. Default: 50. */
  readonly replicates?: number;
  /** "sample" refits on rows resampled within groups; "quantile" varies only the draws; "both" is the default. */
  readonly mode?: BootstrapMode;
  /** The level of the intervals. Default: 0.95. */
  readonly level?: number;
  /** The index of the first replicate, for spreading one bootstrap over several runs. Default: 0. */
  readonly firstReplicate?: number;
  /** Keeps each replicate's model, for new rows. Default: false. */
  readonly keepModels?: boolean;
  /** Takes each replicate in turn, and is awaited. The result then holds no replicates, so memory stays bounded. */
  readonly onReplicate?: (replicate: Replicate<SameShape<Input>, SameShape<Test>>) => unknown;
}

/** The result of `bootstrap`. */
export interface Bootstrap<Rows, TestRows> {
  /** The replicates in order; empty when `onReplicate` took them. */
  readonly replicates: readonly Replicate<Rows, TestRows>[];
  /** Intervals for the gaps. `formatBootstrapSummary` prints it. */
  readonly summary: BootstrapSummary;
  /** New rows as each replicate adapts them. Needs `keepModels`. */
  transform<Input extends Data>(data: Input, options?: TransformOptions): SameShape<Input>[];
}

const { decompose: _decompose, balance: _balance, ...fitRules } = adaptRules;

export const bootstrapRules: OptionRules<BootstrapOptions> = {
  ...fitRules,
  replicates: replicatesRule,
  mode: is.oneOf("sample", "quantile", "both"),
  level: is.fraction,
  firstReplicate: is.whole(0),
  keepModels: is.boolean,
  onReplicate: is.function,
};

function readTest({ layout }: WalkProblem, test: Data | undefined): Reading | undefined {
  const table = test && toTable(test);
  return table?.rowCount ? inTestData(() => readRecords(table, layout, layout.inputs, {})) : undefined;
}

function describeReplicate<Input extends Data, Test extends Data>(
  { index, rows, walk, ...result }: ReplicateResult,
  context: { data: Input; problem: WalkProblem; test?: Reading; options: BootstrapOptions<Input, Test> },
): Replicate<SameShape<Input>, SameShape<Test>> {
  const { data, problem, test, options } = context;
  const { layout, train } = problem;
  const moves = result.moves as Moves;
  const measures = outcomeMeasures(layout, options.positive);
  const kept = rows.map((row) => train.kept[row]);
  const resampled = (): Reading => ({
    ...train,
    table: takeRows(train.table, rows),
    records: takeRecords(train.records, rows),
    kept,
  });
  const keepModel = (fitted: NonNullable<typeof walk>): AdaptModel => {
    const reading = resampled();
    const outside = describeMoves(layout, reading, moves, true).outside.length;
    const sample = { ...problem, train: reading, records: reading.records, drawSeed: fitted.drawSeed };
    return createModel(
      fitted,
      summarize(sample, { walk: fitted, moves, warnings: [] }, options, { measures, outside }),
    );
  };
  const adaptedTest = test && describeMoves(layout, test, result.testMoves as Moves, false).data;
  return {
    index,
    rows: kept,
    get data() {
      return inShapeOf(data, describeMoves(layout, resampled(), moves, true).data);
    },
    test: options.test && inShapeOf(options.test, adaptedTest ?? toTable(options.test)),
    gaps: measureGaps(layout, takeRecords(train.records, rows), moves.values, measures),
    ...(walk && { model: keepModel(walk) }),
  };
}

/** Repeats an adaptation, to show how much of it is owed to the sample or to the random draws. */
export async function bootstrap<Input extends Data, Test extends Data = Data>(
  data: Input,
  options: BootstrapOptions<Input, Test>,
): Promise<Bootstrap<SameShape<Input>, SameShape<Test>>> {
  checkOptions<BootstrapOptions<Input, Test>>("bootstrap", options, bootstrapRules);
  const { replicates: count = DEFAULT_REPLICATES, mode = "both", level = DEFAULT_LEVEL, firstReplicate = 0 } = options;
  const problem = prepareAdaptation(toTable(data), { ...options, test: undefined });
  const { layout, train } = problem;
  outcomeMeasures(layout, options.positive);
  const test = readTest(problem, options.test);
  const job = { problem, mode, test: test?.records, keepModels: options.keepModels };
  const replicates: Replicate<SameShape<Input>, SameShape<Test>>[] = [];
  const gaps: (readonly Gap[])[] = [];
  for await (const result of runReplicates(job, firstReplicate, count, options)) {
    const replicate = describeReplicate(result, { data, problem, test, options });
    gaps.push(replicate.gaps);
    if (options.onReplicate) await options.onReplicate(replicate);
    else replicates.push(replicate);
  }
  const summary: BootstrapSummary = {
    ...{ mode, replicates: count, firstReplicate, level, seed: problem.seed },
    baseline: groupLabels(layout)[layout.target],
    ...(layout.outcome !== undefined && { outcome: layout.outcome }),
    rows: {
      training: train.kept.length,
      test: test?.kept.length ?? 0,
      dropped: train.dropped.length + (test?.dropped.length ?? 0),
    },
    gaps: spreadGaps(gaps, level),
    warnings: [...problem.warnings, ...(gaps[0].length > 0 ? fewReplicatesWarnings(count, level) : [])],
  };
  return {
    replicates,
    summary,
    transform(rows, transformOptions) {
      const models = replicates.flatMap((replicate) => replicate.model ?? []);
      if (models.length > 0) return models.map((model) => model.transform(rows, transformOptions));
      throw new FairError(
        "models-not-kept",
        'New rows need the replicates\' models. Set "keepModels", without "onReplicate".',
      );
    },
  };
}
