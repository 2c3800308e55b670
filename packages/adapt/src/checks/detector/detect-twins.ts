import type { Data, Warning } from "@fair/core";
import { checkOptions, checkpoint, quote, quoteList } from "@fair/core/internal";
import { normalQuantile, normalTails, takeValues } from "@fair/quantile/internal";
import { blanksOf, type Layout, stateName, type WalkProblem } from "@fair/transport/internal";
import type { AdaptOptions } from "../../options.js";
import { type OrTiers, withGraph } from "../../tiers.js";
import { AllowedCauses, type Block, type Reader, readCause } from "../allowed-causes.js";
import { lotsOf, onePerPerson, type Pairing, pairWithBaseline, shuffledRows } from "../cohort.js";
import { comparisonRules, readCompared } from "../compared-rows.js";
import { DEFAULT_ALPHA } from "../holm.js";
import type { Variable } from "../independence/sample.js";
import { measureSeparation, type Separation } from "./separation.js";

/** The options that the data was adapted with, and what counts as told apart. */
export interface DetectTwinsOptions extends AdaptOptions {
  /** The chance, at most, that any correct twins are called detected. Default: 0.05. */
  readonly alpha?: number;
  /** An AUC up to this far above 0.5 passes however sure it is. Default: 0.05. */
  readonly tolerance?: number;
}

/** How well one group's twins can be told from the baseline's real members, beyond what the graph allows. */
export interface Detection {
  /** The group. */
  group: string;
  /** The adapted variables that the detector saw together. */
  variables: string[];
  /** The variables held equal, through which the groups may still differ. */
  given: string[];
  /** The area under the ROC curve for the original rows, on held-out people. 0.5 is chance, and 1 tells everyone. */
  before: number;
  /** The same for the twins. */
  after: number;
  /** The interval of `after`. All entries' intervals hold together, with the chance 1 − `alpha`. */
  interval: [number, number];
  /** The p-value of `after`, two-sided and corrected for the number of tests, as the interval is. */
  pValue: number;
  /** Whether the interval lies above 0.5, and `after` is beyond the tolerance. */
  detected: boolean;
  /** False when nothing was detected, but the rows are too few to tell. */
  conclusive: boolean;
  /** When detected, the variables that give the twins away, strongest first. */
  giveaways: string[];
}

/** The result of `detectTwins`, as plain data. */
export interface TwinDetection {
  /** One entry for each group but the baseline, or several where the variables need different things held equal. */
  detection: Detection[];
  /** What could not be checked, with the reason. */
  warnings: Warning[];
}

/** At an AUC of 0.55, a guess at who was moved is right 54 times in 100. */
const DEFAULT_TOLERANCE = 0.05;
/** A pass says little while the interval still reaches this far beyond the tolerance. */
const MOST_DOUBT = 0.05;
/** From each side. They measure the AUC to within 0.012. */
const MOST_ROWS = 10_000;
/** Wide tables get fewer rows, so that the trees take about as long, but never fewer than this. */
const FEWEST_ROWS = 1000;
const ROWS_TIMES_COLUMNS = 200_000;
/** Of the evidence. Several columns share the blame for one broken relation, but noise seldom gets this much. */
const LEAST_SHARE = 0.1;

const clip = (area: number): number => Math.min(1, Math.max(0, area));

function giveawaysOf(variables: readonly string[], { evidence }: Separation): string[] {
  const least = Math.min(
    LEAST_SHARE * evidence.reduce((sum, part) => sum + Math.max(0, part), 0),
    Math.max(...evidence),
  );
  const places = [...evidence.keys()].filter((i) => evidence[i] >= least);
  return places.sort((a, b) => evidence[b] - evidence[a]).map((i) => variables[i]);
}

/** A column shows its blanks by itself, but not which of several states each is. */
function variablesOf(layout: Layout, steps: Block["steps"]): string[] {
  return steps.flatMap(({ variable }) =>
    (blanksOf(layout, variable)?.tokens.length ?? 0) > 1 ? [stateName(variable), variable] : variable,
  );
}

function separate(
  { training, layout }: WalkProblem,
  { rows, isMember }: Pairing,
  { steps, causes }: Block,
  read: Reader,
  signal?: AbortSignal,
): Promise<Separation | undefined> {
  const take = ({ kind, values }: Variable): Variable => ({ kind, values: takeValues(values, rows) });
  const weights = Float64Array.from(rows, (row) => training.weights?.[row] ?? 1);
  const mean = weights.reduce((sum, weight) => sum + weight / rows.length, 0);
  return measureSeparation(
    {
      labels: isMember,
      weights: weights.map((weight) => weight / mean),
      lots: lotsOf(rows, training.clusters),
      columns: variablesOf(layout, steps).map((name) => take(read(name))),
      given: causes.map((cause) => take(readCause(cause, training.column, read))),
    },
    signal,
  );
}

/** The same as `detectTwins`, for rows that have already been read with these options. */
export async function measureDetection(
  problem: WalkProblem,
  adapted: Reader,
  options: DetectTwinsOptions,
): Promise<TwinDetection> {
  const { alpha = DEFAULT_ALPHA, tolerance = DEFAULT_TOLERANCE, signal } = options;
  const { training, layout, groups } = problem;
  const blocks = new AllowedCauses(options.graph, [options.protectedAttribute].flat(), problem.steps).blocks();
  const shuffled = shuffledRows(
    training,
    layout.variables.map(({ name }) => training.column(name)),
  );
  const most = Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, Math.floor(ROWS_TIMES_COLUMNS / layout.variables.length)));
  const pairings = pairWithBaseline(
    training,
    onePerPerson(training, shuffled),
    { groups: groups.length, baseline: layout.target },
    most,
  );
  const progress = { stage: "Telling twins apart", done: 0, total: pairings.length * blocks.length };
  const measured: (Omit<Detection, "interval" | "pValue" | "detected" | "conclusive"> & { error: number })[] = [];
  const warnings: Warning[] = [];
  for (const pairing of pairings) {
    for (const block of blocks) {
      await checkpoint(signal);
      const [group, variables] = [groups[pairing.group], variablesOf(layout, block.steps)];
      const after = await separate(problem, pairing, block, adapted, signal);
      const before = after && (await separate(problem, pairing, block, training.column, signal));
      options.onProgress?.({ ...progress, done: ++progress.done });
      if (!after || !before) {
        const message = `The detector did not look at ${quoteList(variables)} in ${quote(group)}: too few rows are comparable with the baseline's.`;
        warnings.push({ code: "detection-unchecked", message });
        continue;
      }
      measured.push({
        ...{ group, variables, given: block.causes.map(({ name }) => name) },
        before: clip(before.value),
        after: clip(after.value),
        error: after.error,
        giveaways: giveawaysOf(variables, after),
      });
    }
  }
  const detection = measured.map(({ error, ...entry }): Detection => {
    const margin = error * normalQuantile(1 - alpha / (2 * measured.length));
    const interval: [number, number] = [clip(entry.after - margin), clip(entry.after + margin)];
    const detected = interval[0] > 0.5 && entry.after > 0.5 + tolerance;
    // An AUC below chance is luck, and no reason to be surer.
    const reach = interval[1] + Math.max(0, 0.5 - entry.after);
    return {
      ...entry,
      interval,
      pValue: Math.min(1, measured.length * normalTails(Math.max(0, entry.after - 0.5) / error)),
      detected,
      conclusive: detected || reach <= 0.5 + tolerance + MOST_DOUBT,
      giveaways: detected ? entry.giveaways : [],
    };
  });
  return { detection, warnings };
}

/**
 * Trains boosted trees to tell each group's twins from the baseline's real members, beyond what the graph allows, and
 * scores them on held-out people. `adapted` holds the rows of `original`, with their IDs or in the same order.
 */
export async function detectTwins(
  original: Data,
  adapted: Data,
  given: OrTiers<DetectTwinsOptions>,
): Promise<TwinDetection> {
  const options = withGraph(given);
  checkOptions("detectTwins", options, comparisonRules);
  const compared = await readCompared("detectTwins", original, adapted, options);
  const { detection, warnings } = await measureDetection(compared.problem, compared.adapted, options);
  return { detection, warnings: [...compared.warnings, ...warnings] };
}
