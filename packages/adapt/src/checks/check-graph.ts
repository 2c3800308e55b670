import { type Data, type RunOptions, toTable, type Warning } from "@fair/core";
import { checkOptions, checkpoint, DEFAULT_SEED, is, type OptionRules, quoteList } from "@fair/core/internal";
import { type Graph, type Independence, impliedIndependencies, isGraph } from "@fair/graph";
import { type AdaptOptions, adaptRules } from "../options.js";
import { correctByHolm, DEFAULT_ALPHA } from "./holm.js";
import { Evidence } from "./independence/evidence.js";
import { readSubjects, type SubjectOptions, subjectRules } from "./read-subjects.js";

/** The graph to check, and how to read the rows. */
export interface CheckGraphOptions extends Pick<AdaptOptions, "graph">, SubjectOptions {
  /** The chance, at most, that a correct graph is found to miss any edge. Default: 0.05. */
  readonly alpha?: number;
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

const rules: OptionRules<CheckGraphOptions> = {
  ...subjectRules,
  graph: { ...adaptRules.graph, accepts: isGraph },
  alpha: is.fraction,
};

export function untestedWarnings(untested: readonly (readonly string[])[], outcome = ""): Warning[] {
  if (untested.length === 0) return [];
  const pairs = quoteList(untested.map((pair) => pair.join(" and ")));
  const message = `Could not test ${pairs}: there are too few rows, or a variable does not vary once the given ones are held equal.${outcome}`;
  return [{ code: "untested-independence", message }];
}

export async function testGraph(
  evidence: Evidence,
  graph: Graph,
  { alpha = DEFAULT_ALPHA, signal, onProgress }: Pick<CheckGraphOptions, "alpha"> & RunOptions,
): Promise<GraphCheck> {
  // Tests with the same given variables follow each other, to share their adjustment.
  const key = ({ given }: Independence): string => JSON.stringify(given);
  const implied = impliedIndependencies(graph).sort((a, b) => +(key(a) > key(b)) - +(key(a) < key(b)));
  const raw: IndependenceTest[] = [];
  const untested: Independence[] = [];
  for (const [index, claim] of implied.entries()) {
    await checkpoint(signal);
    const finding = evidence.between(...claim.between, claim.given);
    if (finding) raw.push({ ...claim, ...finding });
    else untested.push(claim);
    onProgress?.({ stage: "Testing independencies", done: index + 1, total: implied.length });
  }
  const tests = correctByHolm(raw).sort((a, b) => b.effect - a.effect);
  const warnings = untestedWarnings(untested.map(({ between }) => between));
  return { missingEdges: tests.filter((test) => test.pValue < alpha), tests, untested, alpha, warnings };
}

/** Tests every independence that a graph implies, and lists the missing edges that the data speaks against. */
export async function checkGraph(data: Data, options: CheckGraphOptions): Promise<GraphCheck> {
  checkOptions("checkGraph", options, rules);
  const { graph, seed = DEFAULT_SEED } = options;
  const subjects = readSubjects(toTable(data), graph.nodes, options);
  const check = await testGraph(new Evidence(subjects, { seed }), graph, options);
  const warnings = [...subjects.warnings, ...check.warnings];
  if (check.tests.length + check.untested.length === 0) {
    const message = "The graph implies no independence, so this check can neither support nor contradict it.";
    warnings.push({ code: "nothing-to-test", message });
  }
  return { ...check, warnings };
}
