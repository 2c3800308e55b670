import type { Data, Warning } from "@fair/core";
import { checkOptions, checkpoint, quote } from "@fair/core/internal";
import type { WalkStep } from "@fair/graph";
import { blanksOf, stateName, type WalkProblem } from "@fair/transport/internal";
import type { AdaptOptions } from "../options.js";
import { type OrTiers, withGraph } from "../tiers.js";
import { type AllowedCause, AllowedCauses, type Reader, readCause } from "./allowed-causes.js";
import { onePerPerson, shuffledRows } from "./cohort.js";
import { comparisonRules, readCompared } from "./compared-rows.js";
import { contrastWeights, shareDistance } from "./contrast.js";
import { correctByHolm, DEFAULT_ALPHA } from "./holm.js";
import { Conditioning, completeRows } from "./independence/conditioning.js";
import type { Variable } from "./independence/sample.js";
import { distanceOnSides, findUnevenness } from "./uneven.js";

/** The options that the data was adapted with, and what counts as balanced. */
export interface CheckBalanceOptions extends AdaptOptions {
  /** The chance, at most, that any variable of a perfect adaptation is called unbalanced. Default: 0.05. */
  readonly alpha?: number;
  /** A distance up to this is balanced however sure it is, since many rows make any flaw significant. Default: 0.02. */
  readonly tolerance?: number;
}

/** How far one group differs from the baseline in one adapted variable, beyond what the graph allows. */
export interface Balance {
  /** The variable. Whether it has a value, where some have none, has an entry of its own, as in "income (blank)". */
  variable: string;
  /** The group. */
  group: string;
  /** The variables held equal, through which the groups may still differ. */
  given: string[];
  /** In the original rows, the largest difference in the share of any set of levels, or of values up to any cut. */
  before: number;
  /** The same distance, from 0 to 1, in the adapted rows. */
  after: number;
  /**
   * Set when what is left changes with these variables, and may cancel on average. `before` and `after` are then means
   * over where the group lies above the baseline and where below.
   */
  unevenIn?: string[];
  /** The p-value of what is left, corrected for the number of tests by Holm's method. */
  pValue: number;
  /** Whether what is left is within chance, or within the tolerance. */
  balanced: boolean;
  /** False when it passed, but the rows are too few to tell. Absent in models of format 1. */
  conclusive?: boolean;
}

/** The result of `checkBalance`, as plain data. */
export interface BalanceCheck {
  /** One entry for each adapted variable and each group but the baseline, in the order of the walk. */
  balance: Balance[];
  /** Each variable or group that has no entry, with the reason, and any option that had no use. */
  warnings: Warning[];
}

const DEFAULT_TOLERANCE = 0.02;
/** A pass says little unless a distance of this size would have failed. Two groups of 175 are just enough. */
const MOST_UNNOTICED = 0.15;
/** A difference of this many standard errors is noticed four times in five. */
const NOTICEABLE = 2.8;
/** Most differences show on average, so that test gets most of the chance of a false alarm. */
const UNEVEN_SHARE = 0.3;

interface Measured extends Pick<Balance, "before" | "after" | "pValue"> {
  /** The same where the difference changes most clearly with the causes. */
  readonly uneven?: Pick<Balance, "before" | "after" | "pValue" | "unevenIn">;
  /** The largest distance that may have passed for chance. */
  readonly unnoticed: number;
}

/** Compares one group with the baseline. Variables with the same allowed causes, in a row, share their adjustment. */
function comparer(
  { layout, training, seed }: WalkProblem,
  adapted: Reader,
  group: number,
): (name: string, causes: readonly AllowedCause[]) => Measured | undefined {
  const { weights } = training;
  const membership: Variable = { kind: "binary", values: Float64Array.from(training.group, (one) => +(one === group)) };
  const everyRow = onePerPerson(
    training,
    shuffledRows(
      training,
      layout.variables.map(({ name }) => training.column(name)),
    ),
  );
  const inBoth = everyRow.filter((row) => training.group[row] === group || training.group[row] === layout.target);
  let recent: Conditioning[] = [];
  return (name, causes) => {
    const [original, twin] = [training.column(name), adapted(name)];
    const givens = [training.column, adapted].map((read) =>
      causes.map((cause) => readCause(cause, training.column, read)),
    );
    // Twins enter and leave blanks, so each side has its own rows.
    const [ownRows, rows] = [original, twin].map((side) => completeRows(inBoth, [side, ...givens.flat()], weights));
    for (const [k, given] of givens.entries()) {
      const setting = { rows: k === 0 ? ownRows : rows, given, weights, seed };
      recent = [...recent.slice(-1), recent.find((one) => one.serves(setting)) ?? new Conditioning(setting)];
    }
    const association = recent[1].test(membership, twin);
    if (!association) return undefined;
    const [before, after] = recent.map(({ sample }) => contrastWeights(sample, membership));
    if (!before || !after) return undefined;
    const distance = shareDistance(rows, after, twin);
    // The standard error of a share is largest at a half.
    const error = Math.sqrt(after.reduce((sum, weight) => sum + weight * weight, 0)) / 2;
    const unnoticed = Math.max(distance, NOTICEABLE * error);
    const whole = { before: shareDistance(ownRows, before, original), after: distance, pValue: association.pValue };
    const { sample } = recent[1];
    const found = findUnevenness(sample, after, recent[1].remainder(twin));
    if (!found) return { ...whole, unnoticed };
    const uneven = {
      before: `${ownRows}` === `${rows}` ? distanceOnSides(sample, before, original, found) : whole.before,
      after: distanceOnSides(sample, after, twin, found),
      pValue: found.pValue / UNEVEN_SHARE,
      unevenIn: found.by.map((place) => causes[place].name),
    };
    return { ...whole, pValue: Math.min(1, whole.pValue / (1 - UNEVEN_SHARE)), uneven, unnoticed };
  };
}

function unchecked({ variable }: WalkStep, reason: string): Warning {
  return {
    code: "balance-unchecked",
    message: `The balance of ${quote(variable)} is not checked${reason}`,
    column: variable,
  };
}

/**
 * Says, for each adapted variable and group, how far the group differs from the baseline beyond what the graph
 * allows, before and after adapting. `adapted` holds the rows of `original`, with their IDs or in the same order.
 */
export async function checkBalance(
  original: Data,
  adapted: Data,
  given: OrTiers<CheckBalanceOptions>,
): Promise<BalanceCheck> {
  const options = withGraph(given);
  checkOptions("checkBalance", options, comparisonRules);
  const compared = await readCompared("checkBalance", original, adapted, options);
  const { balance, warnings } = await measureBalance(compared.problem, compared.adapted, options);
  return { balance, warnings: [...compared.warnings, ...warnings] };
}

/** The same for rows that have already been read with these options. */
export async function measureBalance(
  problem: WalkProblem,
  adapted: Reader,
  options: CheckBalanceOptions,
): Promise<BalanceCheck> {
  const { alpha = DEFAULT_ALPHA, tolerance = DEFAULT_TOLERANCE } = options;
  const { layout, groups, steps: walked } = problem;
  const allowed = new AllowedCauses(options.graph, [options.protectedAttribute].flat(), walked);
  const steps = new Map(walked.filter((step) => !allowed.keepsOwnGroup(step)).map((step) => [step, allowed.of(step)]));
  const warnings = walked
    .filter((step) => !steps.has(step))
    .map((step) => unchecked(step, ": it keeps its own group's mechanism, so the graph allows any difference."));
  const withState = (name: string): string[] => (blanksOf(layout, name) ? [stateName(name), name] : [name]);
  const measured: (Measured & Pick<Balance, "variable" | "group" | "given">)[] = [];
  const progress = { stage: "Checking balance", done: 0, total: steps.size * (layout.groups.length - 1) };
  for (const [index, group] of groups.entries()) {
    if (index === layout.target) continue;
    const compare = comparer(problem, adapted, index);
    for (const [step, causes] of steps) {
      await checkpoint(options.signal);
      for (const variable of withState(step.variable)) {
        const result = compare(variable, causes);
        if (result) measured.push({ variable, group, given: causes.map(({ name }) => name), ...result });
        else if (variable === step.variable)
          warnings.push(unchecked(step, ` in ${quote(group)}: too few comparable rows differ in it.`));
      }
      options.onProgress?.({ ...progress, done: ++progress.done });
    }
  }
  const place = new Map(
    walked.flatMap(({ variable }) => withState(variable)).map((variable, index) => [variable, index]),
  );
  // A sure difference on average may be within the tolerance, and must not hide a larger one that is uneven.
  const tests = measured.map(({ uneven, ...whole }) =>
    uneven && uneven.pValue * measured.length < alpha && (uneven.pValue < whole.pValue || whole.after <= tolerance)
      ? { ...whole, ...uneven, pValue: Math.min(whole.pValue, uneven.pValue) }
      : whole,
  );
  const balance = correctByHolm(tests)
    .map(({ unnoticed, ...entry }) => {
      const balanced = entry.pValue >= alpha || entry.after <= tolerance;
      return { ...entry, balanced, conclusive: !balanced || unnoticed <= Math.max(MOST_UNNOTICED, tolerance) };
    })
    .sort((a, b) => (place.get(a.variable) as number) - (place.get(b.variable) as number));
  return { balance, warnings };
}
