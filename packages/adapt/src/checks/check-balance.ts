import { type Data, FairError, type Table, takeRows, toTable, type Warning } from "@fair/core";
import {
  checkOptions,
  checkpoint,
  encodeColumn,
  getColumn,
  is,
  type OptionRules,
  plural,
  quote,
} from "@fair/core/internal";
import type { WalkStep } from "@fair/graph";
import type { WalkProblem } from "@fair/transport/internal";
import { type AdaptOptions, adaptRules } from "../options.js";
import { prepareAdaptation } from "../prepare.js";
import { type AllowedCause, AllowedCauses } from "./allowed-causes.js";
import { contrastWeights, shareDistance } from "./contrast.js";
import { correctByHolm, DEFAULT_ALPHA } from "./holm.js";
import { Conditioning, completeRows } from "./independence/conditioning.js";
import type { Variable } from "./independence/sample.js";

/** The options that the data was adapted with, and what counts as balanced. */
export interface CheckBalanceOptions extends AdaptOptions {
  /** The chance, at most, that any variable of a perfect adaptation is called unbalanced. Default: 0.05. */
  readonly alpha?: number;
  /** A distance up to this is balanced however sure it is, since many rows make any flaw significant. Default: 0.02. */
  readonly tolerance?: number;
}

/** How far one group differs from the baseline in one adapted variable, beyond what the graph allows. */
export interface Balance {
  /** The variable. */
  variable: string;
  /** The group. */
  group: string;
  /** The variables held equal, through which the groups may still differ. */
  given: string[];
  /** In the original rows, the largest difference in the share of any set of levels, or of values up to any cut. */
  before: number;
  /** The same distance, from 0 to 1, in the adapted rows. */
  after: number;
  /** The p-value of what is left, corrected for the number of tests by Holm's method. */
  pValue: number;
  /** Whether what is left is within chance, or within the tolerance. */
  balanced: boolean;
}

/** The result of `checkBalance`, as plain data. */
export interface BalanceCheck {
  /** One entry for each adapted variable and each group but the baseline, in the order of the walk. */
  balance: Balance[];
  /** Each variable or group that has no entry, with the reason. */
  warnings: Warning[];
}

const DEFAULT_TOLERANCE = 0.02;
const rules: OptionRules<CheckBalanceOptions> = {
  ...adaptRules,
  alpha: is.fraction,
  tolerance: { expected: "a number from 0 to 1", accepts: (value) => value === 0 || is.fraction.accepts(value) },
};

/** The adapted rows may or may not still include those that were dropped for a missing value. */
function alignRows(adapted: Table, { training: { kept, dropped } }: WalkProblem): Table {
  if (adapted.rowCount === kept.length) return adapted;
  if (adapted.rowCount === kept.length + dropped.length) return takeRows(adapted, kept);
  const message = `The adapted data has ${plural(adapted.rowCount, "row")}, but the original has ${kept.length} to compare. Pass the same rows, in the same order.`;
  throw new FairError("invalid-data", message);
}

type Reader = (cause: AllowedCause) => Variable;

function readAdapted(problem: WalkProblem, adaptedData: Data): (name: string) => Variable {
  const table = alignRows(toTable(adaptedData), problem);
  const adapted = new Map<string, Variable>();
  for (const { variable } of problem.steps) {
    getColumn(table, variable, "in the adapted rows");
    adapted.set(variable, encodeColumn(table, problem.training.column(variable)));
  }
  return (name) => adapted.get(name) as Variable;
}

type Measured = Pick<Balance, "before" | "after" | "pValue">;

/** Compares one group with the baseline. Variables with the same allowed causes, in a row, share their adjustment. */
function comparer(
  { layout, training, seed }: WalkProblem,
  read: Reader,
  group: number,
): (name: string, causes: readonly AllowedCause[]) => Measured | undefined {
  const { weights } = training;
  const membership: Variable = { kind: "binary", values: Float64Array.from(training.group, (one) => +(one === group)) };
  const everyRow = training.group.map((_, row) => row);
  const inBoth = everyRow.filter((row) => training.group[row] === group || training.group[row] === layout.target);
  let recent: Conditioning[] = [];
  return (name, causes) => {
    const both = (one: string): Variable[] => [false, true].map((asAdapted) => read({ name: one, asAdapted }));
    const [original, twin] = both(name);
    const givens = [causes.map((cause) => read({ ...cause, asAdapted: false })), causes.map(read)];
    const rows = completeRows(inBoth, [original, twin, ...givens.flat()], weights);
    for (const given of givens) {
      const setting = { rows, given, weights, seed };
      recent = [...recent.slice(-1), recent.find((one) => one.serves(setting)) ?? new Conditioning(setting)];
    }
    const association = recent[1].test(membership, twin);
    if (!association) return undefined;
    const [before, after] = recent.map(({ sample }) => contrastWeights(sample, membership));
    if (!before || !after) return undefined;
    const { pValue } = association;
    return { before: shareDistance(rows, before, original), after: shareDistance(rows, after, twin), pValue };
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
 * allows, before and after adapting. `adapted` holds the rows of `original` in the same order.
 */
export async function checkBalance(original: Data, adapted: Data, options: CheckBalanceOptions): Promise<BalanceCheck> {
  checkOptions("checkBalance", options, rules);
  const problem = await prepareAdaptation(toTable(original), options);
  return measureBalance(problem, readAdapted(problem, adapted), options);
}

/** The same for rows that have already been read with these options. */
export async function measureBalance(
  problem: WalkProblem,
  adapted: (name: string) => Variable,
  options: CheckBalanceOptions,
): Promise<BalanceCheck> {
  const { alpha = DEFAULT_ALPHA, tolerance = DEFAULT_TOLERANCE } = options;
  const { layout, groups, training, steps: walked } = problem;
  const read: Reader = ({ name, asAdapted }) => (asAdapted ? adapted : training.column)(name);
  const allowed = new AllowedCauses(options.graph, [options.protectedAttribute].flat(), walked);
  const steps = new Map(walked.filter((step) => !allowed.keepsOwnGroup(step)).map((step) => [step, allowed.of(step)]));
  const warnings = walked
    .filter((step) => !steps.has(step))
    .map((step) => unchecked(step, ": it keeps its own group's mechanism, so the graph allows any difference."));
  const measured: Omit<Balance, "balanced">[] = [];
  const progress = { stage: "Checking balance", done: 0, total: steps.size * (layout.groups.length - 1) };
  for (const [index, group] of groups.entries()) {
    if (index === layout.target) continue;
    const compare = comparer(problem, read, index);
    for (const [step, causes] of steps) {
      await checkpoint(options.signal);
      const result = compare(step.variable, causes);
      if (result) measured.push({ variable: step.variable, group, given: causes.map(({ name }) => name), ...result });
      else warnings.push(unchecked(step, ` in ${quote(group)}: too few comparable rows differ in it.`));
      options.onProgress?.({ ...progress, done: ++progress.done });
    }
  }
  const place = new Map(walked.map(({ variable }, index) => [variable, index]));
  const balance = correctByHolm(measured)
    .map((entry) => ({ ...entry, balanced: entry.pValue >= alpha || entry.after <= tolerance }))
    .sort((a, b) => (place.get(a.variable) as number) - (place.get(b.variable) as number));
  return { balance, warnings };
}
