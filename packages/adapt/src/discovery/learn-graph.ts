import { type Data, deriveSeed, keyedUniform, toTable, type Warning } from "@fair/core";
import { checkOptions, checkpoint, DEFAULT_SEED, is, type OptionRules, quoteList } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import { type CheckGraphOptions, type GraphCheck, testGraph, untestedWarnings } from "../checks/check-graph.js";
import { shuffledRows } from "../checks/cohort.js";
import { Evidence, type Subjects } from "../checks/independence/evidence.js";
import { readSubjects, subjectRules } from "../checks/read-subjects.js";
import { adaptRules } from "../options.js";
import { type GraphKnowledge, readCandidates } from "./candidates.js";
import { graphOf, hiddenCause, keyOf, type Link } from "./links.js";
import { findStandIns, type Search, searchEdges } from "./search.js";

/** What is known of the graph, and how to read the rows. */
export interface LearnGraphOptions extends Omit<CheckGraphOptions, "graph">, GraphKnowledge {
  /** The halves of the rows on which the search is repeated; 0 gives no stability. Default: 10. */
  readonly replicates?: number;
}

/** One edge of a learned graph. */
export interface LearnedEdge extends Link {
  /** Why it is there: it is "required"; the "search" kept it; it is a "stand-in" for one of those; or the "check" needs it. */
  readonly keptBy: "required" | "search" | "stand-in" | "check";
  /** The partial correlation of its ends, without sign, given their other causes. Absent when the rows cannot tell. */
  readonly effect?: number;
  /** The share of resamples in which the search kept it. A required edge has none. */
  readonly stability?: number;
}

/** The result of `learnGraph`. */
export interface LearnedGraph {
  /** The graph, whose variables are marked with their tiers. */
  readonly graph: Graph;
  /** Its edges, by the tier that they lead to. */
  readonly edges: readonly LearnedEdge[];
  /** What `checkGraph` says of it on these rows. Only a forbidden edge can be missing. */
  readonly check: GraphCheck;
  /** Anything that weakens the result. */
  readonly warnings: readonly Warning[];
}

type KeptLink = Omit<LearnedEdge, "effect" | "stability">;

const DEFAULT_REPLICATES = 10;
const MOST_REPLICATES = 1000;
/** They show a partial correlation of 0.06. Whatever weaker link all the rows show, the check adds. */
const MOST_ROWS = 5000;

const rules: OptionRules<LearnGraphOptions> = {
  ...subjectRules,
  alpha: is.fraction,
  tiers: is.required({ ...is.list, expected: 'a list of tiers, such as [["sex", "age"], "education", "pay"]' }),
  protectedAttribute: { ...adaptRules.protectedAttribute, required: false },
  resolving: adaptRules.resolving,
  fairEdges: adaptRules.fairEdges,
  requiredEdges: is.list,
  forbiddenEdges: is.list,
  replicates: is.whole(0, MOST_REPLICATES),
};

/** The rows to search on, in an order that the table's own cannot change. */
function rowsToSearch({ columns, rows, weights }: Subjects): Int32Array {
  const variables = [...columns.values()];
  const kept = new Set(rows);
  const shuffled = shuffledRows({ group: new Int32Array(variables[0].values.length), weights }, variables);
  return shuffled.filter((row) => kept.has(row)).slice(0, MOST_ROWS);
}

/** Halves come in complementary pairs. A bootstrap's copies of a row would pass for a link. */
function halfOf(rows: Int32Array, seed: number, replicate: number): Int32Array {
  const stream = deriveSeed(seed, "resample", replicate >> 1);
  return rows.filter((_, place) => (place + replicate + Math.floor(2 * keyedUniform(stream, place >> 1))) % 2 === 0);
}

/** The edges to add for the tests that failed: the strongest at each variable, since it may explain the others. */
function repairs({ missingEdges }: GraphCheck, allowed: Graph): Link[] {
  const strongest = new Map<string, Link>();
  for (const { between } of missingEdges) {
    const [from, to] = allowed.parents(between[0]).includes(between[1]) ? between.toReversed() : between;
    if (strongest.has(to)) continue;
    if (allowed.parents(to).includes(from)) strongest.set(to, { from, to, kind: "directed" });
    else if (allowed.siblings(to).includes(from)) strongest.set(to, hiddenCause(from, to));
  }
  return [...strongest.values()];
}

function listWarnings(edges: readonly LearnedEdge[], { missingEdges }: GraphCheck): Warning[] {
  const untested = edges.filter(({ effect, keptBy }) => effect === undefined && keptBy !== "required");
  const warnings = untestedWarnings(
    untested.map(({ from, to }) => [from, to]),
    " Those edges are kept.",
  );
  if (missingEdges.length === 0) return warnings;
  const pairs = quoteList(missingEdges.map(({ between }) => between.join(" and ")));
  const message = `The data link ${pairs}, where an edge is forbidden. The graph fails its check there, and may have other edges that only stand in for those.`;
  return [...warnings, { code: "forbidden-edge", message }];
}

async function describeEdges(
  graph: Graph,
  links: readonly KeptLink[],
  { evidence, signal }: Search,
  resamples: readonly ReadonlySet<string>[],
): Promise<LearnedEdge[]> {
  const edges: LearnedEdge[] = [];
  for (const link of links) {
    await checkpoint(signal);
    const { from, to, kind, keptBy } = link;
    const causes = new Set([...graph.parents(to), ...(kind === "bidirected" ? graph.parents(from) : [])]);
    const given = [...causes].filter((name) => name !== from && name !== to);
    const effect = evidence.between(from, to, given)?.effect;
    const stability = resamples.filter((found) => found.has(keyOf(link))).length / resamples.length;
    const hasStability = resamples.length > 0 && keptBy !== "required";
    edges.push({ ...link, ...(effect !== undefined && { effect }), ...(hasStability && { stability }) });
  }
  const order = graph.annotations?.tiers.flat() ?? [];
  return edges.sort(
    (a, b) => order.indexOf(a.to) - order.indexOf(b.to) || order.indexOf(a.from) - order.indexOf(b.from),
  );
}

/** Learns a sparse graph within tiers. An edge stays unless the data speak against it, and the result passes `checkGraph`. */
export async function learnGraph(data: Data, options: LearnGraphOptions): Promise<LearnedGraph> {
  checkOptions("learnGraph", options, rules);
  const { seed = DEFAULT_SEED, replicates = DEFAULT_REPLICATES, signal, onProgress } = options;
  const { allowed, required } = readCandidates(options);
  const subjects = readSubjects(toTable(data), allowed.nodes, options);
  const rows = rowsToSearch(subjects);
  const attributes = [options.protectedAttribute ?? []].flat();
  const searchOn = (some: Int32Array): Search => ({
    ...{ allowed, required, signal, attributes },
    evidence: new Evidence({ ...subjects, rows: some }, { seed, isQuick: true, watched: attributes }),
    share: some.length / (rows.length || 1),
  });
  const kept = new Map<string, KeptLink>();
  const keep = (links: readonly Link[], keptBy: KeptLink["keptBy"]): Graph => {
    for (const link of links) if (!kept.has(keyOf(link))) kept.set(keyOf(link), { ...link, keptBy });
    return graphOf(allowed, [...kept.values()]);
  };

  onProgress?.({ stage: "Searching for edges", done: 0, total: replicates + 1 });
  const whole = searchOn(rows);
  keep(required, "required");
  const found = keep(await searchEdges(whole), "search");
  let graph = keep(await findStandIns(whole, found), "stand-in");
  const resamples: Set<string>[] = [];
  for (let replicate = 0; replicate < replicates; replicate++) {
    onProgress?.({ stage: "Searching for edges", done: replicate + 1, total: replicates + 1 });
    resamples.push(new Set((await searchEdges(searchOn(halfOf(rows, seed, replicate)))).map(keyOf)));
  }

  const evidence = new Evidence(subjects, { seed });
  for (;;) {
    const check = await testGraph(evidence, graph, options);
    const added = repairs(check, allowed);
    graph = keep(added, "check");
    if (added.length > 0) continue;
    const edges = await describeEdges(graph, [...kept.values()], whole, resamples);
    return { graph, edges, check, warnings: [...subjects.warnings, ...listWarnings(edges, check)] };
  }
}
