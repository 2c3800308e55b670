import { type Data, FairError, type Progress, type SameShape, toTable, type Warning } from "@fair/core";
import { checkOptions, inShapeOf, is, type OptionRules } from "@fair/core/internal";
import { fewReplicatesWarnings } from "@fair/metrics/internal";
import type { TransformOptions } from "@fair/transport";
import type { Fit, People, Samples } from "@fair/transport/internal";
import { remainingGapWarnings } from "../checks/remaining-gap.js";
import { type Gap, gapsOf } from "../gaps.js";
import type { AdaptModel } from "../model.js";
import { type AdaptOptions, adaptRules } from "../options.js";
import { type AdaptProblem, prepareAdaptation } from "../prepare.js";
import { headcount, summarize } from "../summary.js";
import { type OrTiers, withGraph } from "../tiers.js";
import { policyWarnings } from "../warnings.js";
import { type BootstrapMode, bootstrapSamples, DEFAULT_LEVEL, defaultReplicates, replicatesRule } from "./samples.js";
import { type BootstrapSummary, spreadGaps } from "./summary.js";

/** One repetition of the adaptation. */
export interface Replicate<Rows, TestRows> {
  /** Its number. With the seed, this fixes everything else about it. */
  readonly index: number;
  /** The indices of the training rows that it was fitted on, ascending and with repeats. With `counts`, `data` says how many of each. */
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
  extends Omit<AdaptOptions<Test>, "test" | "decompose" | "balance" | "sensitivity"> {
  /** Rows that every replicate adapts as new rows. */
  readonly test?: Test;
  /** The number of replicates. Default: 50, or as many as the level needs. */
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
  /** The same for any learner, including one whose models answer with promises. */
  transformAsync<Input extends Data>(data: Input, options?: TransformOptions): Promise<SameShape<Input>[]>;
}

function keptModels(replicates: readonly Replicate<unknown, unknown>[]): AdaptModel[] {
  const models = replicates.flatMap((replicate) => replicate.model ?? []);
  if (models.length > 0) return models;
  throw new FairError(
    "models-not-kept",
    'New rows need the replicates\' models. Set "keepModels", without "onReplicate".',
  );
}

const { decompose: _decompose, balance: _balance, sensitivity: _sensitivity, ...fitRules } = adaptRules;

export const bootstrapRules: OptionRules<BootstrapOptions> = {
  ...fitRules,
  replicates: replicatesRule,
  mode: is.oneOf("sample", "quantile", "both"),
  level: is.fraction,
  firstReplicate: is.whole(0),
  keepModels: is.boolean,
  onReplicate: is.function,
};

function describeReplicate<Input extends Data, Test extends Data>(
  index: number,
  fit: Fit,
  { data, problem, options }: { data: Input; problem: AdaptProblem; options: BootstrapOptions<Input, Test> },
): Replicate<SameShape<Input>, SameShape<Test>> {
  return {
    index,
    rows: (fit.training.people.counts && fit.training.describe().sources) || fit.training.people.kept,
    get data() {
      return inShapeOf(data, fit.training.describe().data);
    },
    test: options.test && inShapeOf(options.test, fit.test?.describe().data ?? toTable(options.test)),
    gaps: gapsOf(problem, fit.training),
    ...(fit.model && { model: fit.model("adapt", summarize(problem, fit, options)) }),
  };
}

/** Replicates warn of the same things with other numbers, so only the first to raise a matter is heard. */
function collectWarnings(heard: Map<string, readonly Warning[]>, warnings: readonly Warning[]): void {
  const matter = ({ code, column }: Warning): string => JSON.stringify([code, column]);
  for (const key of warnings.map(matter)) {
    if (!heard.has(key))
      heard.set(
        key,
        warnings.filter((warning) => matter(warning) === key),
      );
  }
}

/** Repeats an adaptation, to show how much of it is owed to the sample or to the random draws. */
export async function bootstrap<Input extends Data, Test extends Data = Data>(
  data: Input,
  given: OrTiers<BootstrapOptions<Input, Test>>,
): Promise<Bootstrap<SameShape<Input>, SameShape<Test>>> {
  const options = withGraph(given);
  checkOptions<BootstrapOptions<Input, Test>>("bootstrap", options, bootstrapRules);
  const {
    level = DEFAULT_LEVEL,
    replicates: count = defaultReplicates(level),
    mode = "both",
    firstReplicate = 0,
  } = options;
  const problem = await prepareAdaptation(toTable(data), { ...options, test: undefined });
  const { layout, training } = problem;
  const { at } = bootstrapSamples(problem, mode, count, firstReplicate);
  // The gaps themselves come from all rows, whose fit goes first.
  const ahead = layout.outcome === undefined ? 0 : 1;
  const samples: Samples = {
    count: ahead + count,
    at: (place) => (place < ahead ? { drawSeed: problem.drawSeed } : at(place - ahead)),
  };
  const onProgress = ({ stage, done }: Progress): void =>
    options.onProgress?.({ stage, done: Math.max(0, done - ahead), total: count });
  const replicates: Replicate<SameShape<Input>, SameShape<Test>>[] = [];
  const gaps: (readonly Gap[])[] = [];
  const heard = new Map<string, readonly Warning[]>();
  let whole: readonly Gap[] | undefined = ahead ? undefined : [];
  let test: People | undefined;
  for await (const fit of problem.refit(samples, {
    ...options,
    onProgress,
    test: options.test && toTable(options.test),
  })) {
    collectWarnings(heard, fit.warnings);
    if (!whole) {
      whole = gapsOf(problem, fit.training);
      collectWarnings(heard, await remainingGapWarnings(problem, fit.training.at(1), options));
      continue;
    }
    const replicate = describeReplicate(firstReplicate + gaps.length, fit, { data, problem, options });
    test = fit.test?.people;
    gaps.push(replicate.gaps);
    if (options.onReplicate) await options.onReplicate(replicate);
    else replicates.push(replicate);
  }
  const summary: BootstrapSummary = {
    ...{ mode, replicates: count, firstReplicate, level, seed: problem.seed },
    baseline: problem.groups[layout.target],
    ...(layout.outcome !== undefined && { outcome: layout.outcome }),
    rows: {
      training: headcount(training),
      test: test ? headcount(test) : 0,
      dropped: training.dropped.length + (test?.dropped.length ?? 0),
    },
    gaps: spreadGaps(whole ?? [], gaps, level),
    warnings: [
      ...[...heard.values()].flat(),
      ...policyWarnings(problem, options),
      ...(gaps[0].length > 0 ? fewReplicatesWarnings(count, level) : []),
    ],
  };
  return {
    replicates,
    summary,
    transform: (rows, settings) => keptModels(replicates).map((model) => model.transform(rows, settings)),
    transformAsync: async (rows, settings) =>
      Promise.all(keptModels(replicates).map((model) => model.transformAsync(rows, settings))),
  };
}
