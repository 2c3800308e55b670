import { type Data, type SameShape, type Table, toTable } from "@fair/core";
import { checkOptions, checkpoint, inShapeOf } from "@fair/core/internal";
import type { OutsideRow } from "@fair/transport";
import type { WholeFit } from "@fair/transport/internal";
import { measureBalance } from "./checks/check-balance.js";
import { measureDetection } from "./checks/detector/detect-twins.js";
import { remainingGapWarnings } from "./checks/remaining-gap.js";
import { decomposeGap } from "./decomposition/decompose.js";
import { planDecomposition } from "./decomposition/plan.js";
import { measureReference } from "./drift/reference.js";
import type { AdaptModel } from "./model.js";
import { type AdaptOptions, adaptRules } from "./options.js";
import { type AdaptProblem, prepareAdaptation } from "./prepare.js";
import { readSensitivityOptions } from "./sensitivity/read-options.js";
import { withSensitivity } from "./sensitivity/sensitivity.js";
import { type AdaptSummary, summarize } from "./summary.js";
import { type OrTiers, withGraph } from "./tiers.js";
import { adaptedRows, listTwins, type Twin, type TwinOptions } from "./twins.js";
import { balanceWarnings, detectionWarnings } from "./warnings.js";

/** The result of `adapt`. */
export interface Adaptation<Rows, TestRows = undefined> {
  /** The adapted training rows, in the shape and order they came in. Their ranks are out of sample. */
  readonly data: Rows;
  /** With `counts`, which splits rows: the index in the input of each row of `data`. */
  readonly sources?: Int32Array;
  /** The adapted test rows, when some were given. An outcome column among them stays as it is. */
  readonly test: TestRows;
  /** The indices of the training rows that were dropped for a missing value. */
  readonly dropped: readonly number[];
  /** The training rows whose twins rest on extrapolation. */
  readonly outside: readonly OutsideRow[];
  /** Roles, rows, gaps and warnings. `formatSummary` prints it. */
  readonly summary: AdaptSummary;
  /** The fitted model, for new rows and for saving. */
  readonly model: AdaptModel;
  /** People beside their twins. */
  twins(options?: TwinOptions): Twin[];
}

/** Fair data adaptation with `test` rows, which help to fit and whose twins come back as `test`. */
export function adapt<Input extends Data, Test extends Data>(
  data: Input,
  options: OrTiers<AdaptOptions<Test>> & { readonly test: Test },
): Promise<Adaptation<SameShape<Input>, SameShape<Test>>>;
/**
 * Fair data adaptation: replaces each person outside the baseline with their twin, the record they would have had
 * in the baseline group, and returns a model that does the same for new rows.
 */
export function adapt<Input extends Data, Test extends Data = Data>(
  data: Input,
  options: OrTiers<AdaptOptions<Test>>,
): Promise<Adaptation<SameShape<Input>, SameShape<Test> | undefined>>;
export async function adapt(data: Data, given: OrTiers<AdaptOptions>): Promise<Adaptation<unknown, unknown>> {
  const options = withGraph(given);
  checkOptions("adapt", options, adaptRules);
  const table = toTable(data);
  const doubts = readSensitivityOptions(table, options);
  const { problem, fit, summary: fitted } = await fitAdaptation(table, options);
  const summary = doubts ? await withSensitivity(fitted, data, { table, options, problem, fit }, doubts) : fitted;
  await checkpoint(options.signal);
  const { data: twins, sources, dropped, outside, ranks } = fit.training.describe();
  const reference = await measureReference(summary, fit.training, ranks, options.signal);
  let sets: Parameters<typeof listTwins>[1] | undefined;
  return {
    data: inShapeOf(data, twins),
    ...(sources && { sources }),
    test: options.test && inShapeOf(options.test, fit.test?.describe().data ?? toTable(options.test)),
    dropped,
    outside,
    summary,
    model: { ...fit.model("adapt", { ...summary, reference }), summary, reference },
    twins(which = {}) {
      sets ??= { training: adaptedRows(fit.training), test: fit.test && adaptedRows(fit.test) };
      return listTwins(summary, sets, which);
    },
  };
}

/** Fits and measures, for options that have already been checked. */
export async function fitAdaptation(
  table: Table,
  options: AdaptOptions,
): Promise<{ problem: AdaptProblem; fit: WholeFit; summary: AdaptSummary }> {
  const problem = await prepareAdaptation(table, options);
  const decomposition = planDecomposition(problem, options);
  const fit = await problem.fit(options);
  await checkpoint(options.signal);
  const basics = summarize(problem, fit, options);
  // Partial twins differ by design, so checks look at the full ones.
  const full = fit.training.at(1);
  const check = options.balance ? await measureBalance(problem, full.column, options) : undefined;
  const found = options.balance ? await measureDetection(problem, full.column, options) : undefined;
  const summary: AdaptSummary = {
    ...basics,
    ...(decomposition && { decomposition: await decomposeGap(decomposition, fit, options) }),
    ...(check && { balance: check.balance }),
    ...(found && { detection: found.detection }),
    warnings: [
      ...basics.warnings,
      ...(await remainingGapWarnings(problem, full, options)),
      ...(decomposition?.warnings ?? []),
      ...(check ? balanceWarnings(check, options.graph, problem) : []),
      ...(found ? detectionWarnings(found, options.graph, problem) : []),
    ],
  };
  return { problem, fit, summary };
}
