// Reads people and their twins, which may come from anywhere, for the checks that compare them.
import { type Data, FairError, type Table, takeRows, toTable, type Warning } from "@fair/core";
import {
  encodeColumn,
  findColumn,
  getColumn,
  is,
  type OptionRules,
  plural,
  quote,
  quoteList,
  readColumn,
} from "@fair/core/internal";
import { blanksOf, idText, readStates, stateName, type WalkProblem } from "@fair/transport/internal";
import { type AdaptOptions, adaptRules } from "../options.js";
import { prepareAdaptation } from "../prepare.js";
import type { Reader } from "./allowed-causes.js";
import type { Variable } from "./independence/sample.js";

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
  "sensitivity",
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

/** Where both tables have the ID, each person gets the next twin that has theirs. */
function pairById(adapted: Table, { training, layout: { id } }: WalkProblem): Table {
  const theirs = id === undefined ? undefined : findColumn(adapted, id);
  if (id === undefined || !theirs) return adapted;
  const waiting = new Map<string, number[]>();
  for (let row = adapted.rowCount - 1; row >= 0; row--) {
    const text = idText(theirs.cells[row]);
    if (!waiting.has(text)) waiting.set(text, []);
    waiting.get(text)?.push(row);
  }
  const rows = Array.from(getColumn(training.table, id).cells, (cell) => waiting.get(idText(cell))?.pop() ?? -1);
  const strays = rows.filter((row) => row < 0).length;
  if (strays === 0) return takeRows(adapted, rows);
  const message = `For ${plural(strays, "row")}, no twin has the person's ${quote(id)}. Pass the twins of the same people, or leave that column out to pair the rows by position.`;
  throw new FairError("rows-out-of-order", message, { column: id });
}

export async function readCompared(
  owner: string,
  original: Data,
  adaptedData: Data,
  options: AdaptOptions,
): Promise<{ problem: WalkProblem; adapted: Reader; warnings: Warning[] }> {
  const problem = await prepareAdaptation(toTable(original), options);
  const table = pairById(alignRows(toTable(adaptedData), problem), problem);
  const columns = new Map<string, Variable>();
  for (const { variable } of problem.steps) {
    getColumn(table, variable, "in the adapted rows");
    const [schema, blanks] = [problem.training.column(variable), blanksOf(problem.layout, variable)];
    columns.set(variable, encodeColumn(table, schema));
    if (!blanks) continue;
    const values = readStates(table, problem.layout, blanks, readColumn(table, schema));
    columns.set(stateName(variable), { ...problem.training.column(stateName(variable)), values });
  }
  return {
    problem,
    adapted: (name) => columns.get(name) ?? problem.training.column(name),
    warnings: unusedWarnings(owner, options),
  };
}
