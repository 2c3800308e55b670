import { checkKeys, readDistinctNames, readList, unknownVariable } from "../arguments.js";
import { FairError } from "../errors.js";
import { createGraph, type Graph } from "../graph.js";
import { checkLimit } from "../limits.js";
import { show } from "../wording.js";

/** A square matrix whose rows and columns are matched by name. */
export interface NamedMatrix {
  /** The variable of each row. */
  readonly rows: readonly string[];
  /** The variable of each column: the same names, in any order. Default: `rows`. */
  readonly columns?: readonly string[];
  /** One list per row, of 0 and 1 or of booleans. */
  readonly values: readonly ArrayLike<number | boolean>[];
}

/** A graph as matrices. */
export interface GraphMatrices {
  /** 1 where the row's variable causes the column's. */
  readonly adjacency: NamedMatrix;
  /** 1 where two variables share a hidden cause. It is symmetric, may omit variables, and its diagonal is ignored. */
  readonly confounding?: NamedMatrix;
}

function refuse(kind: string, problem: string, path?: string[]): never {
  throw new FairError("invalid-matrix", `The ${kind} matrix ${problem}`, path && { path });
}

function readMatrix(kind: string, matrix: NamedMatrix): { names: string[]; pairs: [string, string][] } {
  checkKeys(`The ${kind} matrix`, matrix, ["rows", "columns", "values"]);
  const names = readDistinctNames(`The ${kind} matrix's rows`, matrix.rows);
  const columns = readDistinctNames(`The ${kind} matrix's columns`, matrix.columns ?? names);
  const [inRows, inColumns] = [new Set(names), new Set(columns)];
  const unmatched = [...names, ...columns].find((name) => !inRows.has(name) || !inColumns.has(name));
  if (unmatched !== undefined) refuse(kind, `must have both a row and a column for ${show(unmatched)}.`);
  const { length } = readList(`The ${kind} matrix's values`, matrix.values);
  if (length !== names.length) refuse(kind, `has ${names.length} row names but ${length} rows.`);
  const pairs: [string, string][] = [];
  for (const [i, row] of names.entries()) {
    const cells = matrix.values[i];
    if (cells?.length !== length) refuse(kind, `must have ${length} values in the row ${show(row)}.`);
    for (const [j, column] of columns.entries()) {
      if (cells[j] === 1 || cells[j] === true) pairs.push([row, column]);
      else if (cells[j] !== 0 && cells[j] !== false) {
        refuse(kind, `holds ${show(cells[j])} in row ${show(row)}, column ${show(column)}. Use 0 or 1.`);
      }
    }
    checkLimit("edges", pairs.length);
  }
  return { names, pairs };
}

function readConfounding(matrix: NamedMatrix, nodes: readonly string[]): [string, string][] {
  const { names, pairs } = readMatrix("confounding", matrix);
  const known = new Set(nodes);
  const stranger = names.find((name) => !known.has(name));
  if (stranger !== undefined) throw unknownVariable(stranger, nodes, "named in the confounding matrix");
  const marked = new Set(pairs.map((pair) => JSON.stringify(pair)));
  const lone = pairs.find(([a, b]) => !marked.has(JSON.stringify([b, a])));
  if (lone) {
    const [a, b] = lone.map(show);
    refuse("confounding", `is not symmetric: row ${a}, column ${b} is 1, but row ${b}, column ${a} is 0.`, lone);
  }
  return pairs.filter(([a, b]) => a < b);
}

/** Builds a graph from an adjacency matrix and, optionally, a confounding matrix. */
export function graphFromMatrices(matrices: GraphMatrices): Graph {
  checkKeys("graphFromMatrices", matrices, ["adjacency", "confounding"]);
  const { names: nodes, pairs: directed } = readMatrix("adjacency", matrices.adjacency);
  const bidirected = matrices.confounding === undefined ? [] : readConfounding(matrices.confounding, nodes);
  return createGraph({ nodes, directed, bidirected });
}
