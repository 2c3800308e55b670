import { type Data, type SameShape, type Table, toTable } from "@fair/core";
import { checkOptions, inShapeOf } from "@fair/core/internal";
import {
  describeMoves,
  type OutsideRow,
  type Reading,
  type TrainedWalk,
  takeMoves,
  trainWalk,
  type WalkProblem,
} from "@fair/transport/internal";
import { measureBalance } from "./checks/check-balance.js";
import { decomposeGap } from "./decomposition/decompose.js";
import { planDecomposition } from "./decomposition/plan.js";
import { outcomeMeasures } from "./gaps.js";
import { type AdaptModel, createModel } from "./model.js";
import { type AdaptOptions, adaptRules, prepareAdaptation } from "./options.js";
import { type AdaptSummary, summarize } from "./summary.js";
import { type AdaptedRows, listTwins, type Twin, type TwinOptions } from "./twins.js";
import { balanceWarnings } from "./warnings.js";

/** The result of `adapt`. */
export interface Adaptation<Rows, TestRows = undefined> {
  /** The adapted training rows, in the shape and order they came in. Their ranks are out of sample. */
  readonly data: Rows;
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

function splitRows(
  { layout, train, test }: WalkProblem,
  { moves }: TrainedWalk,
): { training: AdaptedRows; test?: AdaptedRows } {
  if (!test) return { training: { reading: train, result: describeMoves(layout, train, moves, true) } };
  const part = (reading: Reading, first: number, withOutcome: boolean): AdaptedRows => {
    const rows = reading.kept.map((_, place) => first + place);
    return { reading, result: describeMoves(layout, reading, takeMoves(moves, rows), withOutcome) };
  };
  return { training: part(train, 0, true), test: part(test, train.kept.length, false) };
}

/** Fair data adaptation with `test` rows, which help to fit and whose twins come back as `test`. */
export function adapt<Input extends Data, Test extends Data>(
  data: Input,
  options: AdaptOptions<Test> & { readonly test: Test },
): Promise<Adaptation<SameShape<Input>, SameShape<Test>>>;
/**
 * Fair data adaptation: replaces each person outside the baseline with their twin, the record they would have had
 * in the baseline group, and returns a model that does the same for new rows.
 */
export function adapt<Input extends Data, Test extends Data = Data>(
  data: Input,
  options: AdaptOptions<Test>,
): Promise<Adaptation<SameShape<Input>, SameShape<Test> | undefined>>;
export async function adapt(data: Data, options: AdaptOptions): Promise<Adaptation<unknown, unknown>> {
  checkOptions("adapt", options, adaptRules);
  const problem = prepareAdaptation(toTable(data), options);
  const measures = outcomeMeasures(problem.layout, options.positive);
  const decomposition = planDecomposition(problem, options);
  const trained = await trainWalk(problem, options);
  const sets = splitRows(problem, trained);
  const { result } = sets.training;
  const outside = result.outside.length + (sets.test?.result.outside.length ?? 0);
  const basics = summarize(problem, trained, options, { measures, outside });
  const check = options.balance ? await measureBalance(problem, result.data, options) : undefined;
  const summary: AdaptSummary = {
    ...basics,
    ...(decomposition && { decomposition: await decomposeGap(decomposition, trained.walk, options) }),
    ...(check && { balance: check.balance }),
    warnings: [...basics.warnings, ...(decomposition?.warnings ?? []), ...(check ? balanceWarnings(check) : [])],
  };
  const { layout } = problem;
  const causalOrder = summary.variables.map(({ name }) => name);
  const testTable = (given: Data): Table => sets.test?.result.data ?? toTable(given);
  return {
    data: inShapeOf(data, result.data),
    test: options.test && inShapeOf(options.test, testTable(options.test)),
    dropped: result.dropped,
    outside: result.outside,
    summary,
    model: createModel(trained.walk, summary),
    twins: (which = {}) => listTwins(layout, sets, causalOrder, which),
  };
}
