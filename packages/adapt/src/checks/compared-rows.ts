// Reads people and their twins, which may come from anywhere, for the checks that compare them.
import { type Data, FairError, type Table, takeRows, toTable, type Warning } from "@fair/core";
import {
  cellText,
  encodeColumn,
  findColumn,
  getColumn,
  is,
  looseLabel,
  type OptionRules,
  plural,
  quote,
  quoteList,
} from "@fair/core/internal";
import type { WalkProblem } from "@fair/transport/internal";
import { type AdaptOptions, adaptRules } from "../options.js";
import { prepareAdaptation } from "../prepare.js";
import type { Reader } from "./allowed-causes.js";

export const comparisonRules: OptionRules<AdaptOptions & { alpha?: number; tolerance?: number }> = {
  ...adaptRules,
  alpha: is.fraction,
  tolerance: { expected: "a number from 0 to 1", accepts: (value) => value === 0 || is.fraction.accepts(value) },
};

/** They say how to make twins, or what else to report. They are accepted so that the options of `adapt` can be passed on. */
const OF_NO_USE = [
  "learner",
  "learners",
  "savable",
  "categories",
  "drawSeed",
  "positive",
  "test",
  "decompose",
] as const;

function unusedWarnings(owner: string, options: AdaptOptions): Warning[] {
  const unused = OF_NO_USE.filter((key) => options[key] !== undefined && options[key] !== false);
  if (unused.length === 0) return [];
  const message = `${owner} fits nothing and checks only the twins that it is given, so it does not use ${quoteList(unused)}.`;
  return [{ code: "unused-option", message }];
}

/** The adapted rows may or may not still include those that were dropped for a missing value. */
function alignRows(adapted: Table, { training: { kept, dropped } }: WalkProblem): Table {
  if (adapted.rowCount === kept.length) return adapted;
  if (adapted.rowCount === kept.length + dropped.length) return takeRows(adapted, kept);
  const message = `The adapted data has ${plural(adapted.rowCount, "row")}, but the original has ${kept.length} to compare. Pass the same rows, in the same order.`;
  throw new FairError("invalid-data", message);
}

function orderWarnings(adapted: Table, { training, layout: { id } }: WalkProblem): Warning[] {
  const theirs = id === undefined ? undefined : findColumn(adapted, id);
  if (id === undefined || !theirs) return [];
  const [own, other] = [getColumn(training.table, id), theirs].map(({ cells }) =>
    Array.from(cells, (cell) => looseLabel(cellText(cell))),
  );
  const strays = own.filter((text, row) => text !== other[row]).length;
  if (strays === 0) return [];
  const message = `In ${plural(strays, "row")}, the twin has another ${quote(id)} than the person. Rows are paired by position, so the result is wrong unless both tables are in one order.`;
  return [{ code: "rows-out-of-order", message, column: id }];
}

export async function readCompared(
  owner: string,
  original: Data,
  adaptedData: Data,
  options: AdaptOptions,
): Promise<{ problem: WalkProblem; adapted: Reader; warnings: Warning[] }> {
  const problem = await prepareAdaptation(toTable(original), options);
  const table = alignRows(toTable(adaptedData), problem);
  const columns = new Map(
    problem.steps.map(({ variable }) => {
      getColumn(table, variable, "in the adapted rows");
      return [variable, encodeColumn(table, problem.training.column(variable))];
    }),
  );
  return {
    problem,
    adapted: (name) => columns.get(name) ?? problem.training.column(name),
    warnings: [...unusedWarnings(owner, options), ...orderWarnings(table, problem)],
  };
}
