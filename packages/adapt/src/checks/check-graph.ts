import { type Column, type Data, FairError, inferSchema, type Table, toTable, type Warning } from "@fair/core";
import {
  checkOptions,
  checkpoint,
  DEFAULT_SEED,
  encodeColumn,
  getColumn,
  is,
  isMissing,
  missingCellsError,
  type OptionRules,
  plural,
  quoteList,
  readWeights,
} from "@fair/core/internal";
import { type Graph, type Independence, impliedIndependencies, isGraph } from "@fair/graph";
import { idText } from "@fair/transport/internal";
import { type AdaptOptions, adaptRules } from "../options.js";
import { correctByHolm, DEFAULT_ALPHA } from "./holm.js";
import { Conditioning, completeRows } from "./independence/conditioning.js";

/** The graph to check, and how to read the rows. */
export interface CheckGraphOptions extends Pick<AdaptOptions, "graph" | "kinds" | "weights" | "onProgress" | "signal"> {
  /** The column that identifies people. Only each one's first row is tested. Default: every row is a person. */
  readonly id?: string;
  /** For a missing cell: "error" (the default); "drop" the row; or "keep" it for the tests that do not need the cell. */
  readonly missing?: "error" | "drop" | "keep";
  /** The chance, at most, that a correct graph is found to miss any edge. Default: 0.05. */
  readonly alpha?: number;
  /** The seed that halves the rows to test an unordered column with more than 8 levels. Default: 1. */
  readonly seed?: number;
}

/** An independence that the graph implies, and what the data says of it. */
export interface IndependenceTest extends Independence {
  /** The strength of the association that is left: a partial correlation without sign, from 0 to 1. */
  effect: number;
  /** The p-value, corrected for the number of tests by Holm's method. */
  pValue: number;
  /** The number of rows used. */
  rows: number;
}

/** The result of `checkGraph`, as plain data. */
export interface GraphCheck {
  /** The tests that failed, strongest first. Each pair lacks an edge, directed or bidirected, or a path. */
  missingEdges: IndependenceTest[];
  /** Every test, strongest first. */
  tests: IndependenceTest[];
  /** The independencies that these rows cannot test. */
  untested: Independence[];
  /** The level below which a p-value fails. */
  alpha: number;
  /** Anything that weakens the check. */
  warnings: Warning[];
}

const { graph, id, kinds, weights, missing, seed, onProgress, signal } = adaptRules;
const rules: OptionRules<CheckGraphOptions> = {
  ...{ id, kinds, weights, missing, seed, onProgress, signal },
  graph: { ...graph, accepts: isGraph },
  alpha: is.fraction,
};

function readVariables(table: Table, nodes: Graph["nodes"], options: CheckGraphOptions): Map<string, Column> {
  const declared = new Map(Object.entries(options.kinds ?? {}));
  if (table.rowCount === 0) throw new FairError("no-rows", "The data has no rows to check the graph against.");
  for (const name of nodes) getColumn(table, name, "a variable of the graph");
  for (const name of declared.keys()) getColumn(table, name, "named in kinds");
  const read = (name: string): Column => {
    const column = encodeColumn(table, inferSchema(table, name, declared.get(name)));
    if ((options.missing ?? "error") !== "error" || !column.values.some(Number.isNaN)) return column;
    const rows = [...column.values.keys()].filter((row) => Number.isNaN(column.values[row]));
    throw missingCellsError(table, name, rows, 'Fill them in, or set missing to "drop" or "keep".');
  };
  return new Map(nodes.map((name) => [name, read(name)]));
}

/** The tests take rows for independent, so a person's repeated ones would raise false alarms. */
function firstOfEachPerson(table: Table, rows: Int32Array, id: string | undefined): Int32Array {
  if (id === undefined) return rows;
  const [{ cells }, seen] = [getColumn(table, id, "the ID"), new Set<string>()];
  return rows.filter((row) => isMissing(cells[row]) || seen.size < seen.add(idText(cells[row])).size);
}

function listWarnings(implied: number, untested: readonly Independence[], dropped: number): Warning[] {
  const warnings: Warning[] = [];
  if (dropped > 0) {
    warnings.push({ code: "dropped-rows", message: `Left out ${plural(dropped, "row")} with missing values.` });
  }
  if (implied === 0) {
    const message = "The graph implies no independence, so this check can neither support nor contradict it.";
    warnings.push({ code: "nothing-to-test", message });
  }
  if (untested.length > 0) {
    const pairs = quoteList(untested.map(({ between }) => between.join(" and ")));
    const message = `Could not test ${pairs}: there are too few rows, or a variable does not vary once the given ones are held equal.`;
    warnings.push({ code: "untested-independence", message });
  }
  return warnings;
}

/** Tests every independence that a graph implies, and lists the missing edges that the data speaks against. */
export async function checkGraph(data: Data, options: CheckGraphOptions): Promise<GraphCheck> {
  checkOptions("checkGraph", options, rules);
  const { alpha = DEFAULT_ALPHA, seed = DEFAULT_SEED } = options;
  const table = toTable(data);
  const columns = readVariables(table, options.graph.nodes, options);
  const columnsOf = (names: readonly string[]): Column[] => names.map((name) => columns.get(name) as Column);
  const weights = options.weights === undefined ? undefined : readWeights(table, options.weights);
  const everyRow = new Int32Array(table.rowCount).map((_, row) => row);
  const complete = completeRows(everyRow, options.missing === "drop" ? [...columns.values()] : []);
  const kept = firstOfEachPerson(table, complete, options.id);
  // Tests with the same given variables follow each other, to share their adjustment.
  const key = ({ given }: Independence): string => JSON.stringify(given);
  const implied = impliedIndependencies(options.graph).sort((a, b) => +(key(a) > key(b)) - +(key(a) < key(b)));
  const raw: IndependenceTest[] = [];
  const untested: Independence[] = [];
  let conditioning: Conditioning | undefined;
  for (const [index, claim] of implied.entries()) {
    await checkpoint(options.signal);
    const [x, y, ...given] = columnsOf([...claim.between, ...claim.given]);
    const setting = { rows: completeRows(kept, [x, y, ...given], weights), given, weights, seed };
    if (!conditioning?.serves(setting)) conditioning = new Conditioning(setting);
    const association = conditioning.test(x, y);
    if (association) raw.push({ ...claim, ...association, rows: setting.rows.length });
    else untested.push(claim);
    options.onProgress?.({ stage: "Testing independencies", done: index + 1, total: implied.length });
  }
  const tests = correctByHolm(raw).sort((a, b) => b.effect - a.effect);
  const warnings = listWarnings(implied.length, untested, table.rowCount - complete.length);
  return { missingEdges: tests.filter((test) => test.pValue < alpha), tests, untested, alpha, warnings };
}
