// Each scenario is the one walk again: refitted with another seed or graph, or as fitted with weaker ranks.
import { isFairError, type Table } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import type { People, Twins, WholeFit } from "@fair/transport/internal";
import { decomposeGap, type GapDecomposition } from "../decomposition/decompose.js";
import { planDecomposition } from "../decomposition/plan.js";
import { type Gap, gapsOf } from "../gaps.js";
import type { AdaptOptions } from "../options.js";
import { type AdaptProblem, prepareAdaptation } from "../prepare.js";
import { type OtherGraph, plausibleGraphs } from "./other-graphs.js";
import type { Scenario } from "./results.js";

const RANK_CORRELATIONS = [0.9, 0.7, 0.5];
/** Each refit would start new workers, which compile their code afresh. Below this, one warm thread does better. */
const FEWEST_CELLS_FOR_WORKERS = 150_000;

/** The adaptation that is in doubt. */
export interface Assumed {
  readonly table: Table;
  readonly options: AdaptOptions;
  readonly problem: AdaptProblem;
  readonly fit: WholeFit;
}

export interface Walked {
  readonly twins: Twins;
  /** For each of the assumed fit's people, their row among these twins, or -1 if another graph's blanks cost them it. */
  readonly places: Int32Array;
  readonly gaps: readonly (Gap & Pick<GapDecomposition, "parts">)[];
}

export interface Trial {
  readonly label: Omit<Scenario, "groups">;
  readonly walked?: Walked;
}

/** Both lists of input rows ascend. With counts they repeat. */
function matchPeople({ kept }: People, { kept: others }: People): Int32Array {
  let next = 0;
  return kept.map((row) => {
    while (others[next] < row) next++;
    return others[next] === row ? next++ : -1;
  });
}

async function measureWalk(
  assumed: Assumed,
  { options, problem, fit }: Pick<Assumed, "options" | "problem"> & { fit: Pick<WholeFit, "training" | "trace"> },
): Promise<Walked> {
  const plan = planDecomposition(problem, {
    ...options,
    decompose: options.outcome !== undefined && { replicates: 0 },
  });
  // The last mediator's stage switches all of them, so one walk gives their sum.
  const stages = plan?.stages.filter(({ kind }, i, all) => kind !== "indirect" || all[i + 1]?.kind !== "indirect");
  const split = plan && stages ? await decomposeGap({ ...plan, stages }, fit, options) : [];
  return {
    twins: fit.training,
    places: matchPeople(assumed.problem.training, fit.training.people),
    gaps: gapsOf(problem, fit.training).map((gap, i) => ({ ...gap, parts: split[i].parts })),
  };
}

/** The roles, less those that mean nothing in this graph: what the attribute does not cause stays in any case. */
function rolesIn(graph: Graph, { options, problem }: Pick<Assumed, "options" | "problem">): AdaptOptions {
  const descendants = graph.descendants(options.protectedAttribute);
  return {
    ...options,
    graph,
    resolving: options.resolving?.filter((name) => descendants.includes(name)),
    fairEdges: problem.fairEdges.filter(([from, to]) => graph.has(to) && graph.parents(to).includes(from)),
  };
}

export async function runTrials(assumed: Assumed, otherGraphs: Readonly<Record<string, Graph>>): Promise<Trial[]> {
  const { table, problem, fit } = assumed;
  const threads = table.rowCount * problem.steps.length < FEWEST_CELLS_FOR_WORKERS ? 1 : assumed.options.threads;
  const options = { ...assumed.options, threads, savable: false, onProgress: undefined };
  const refit = async (changed: AdaptOptions): Promise<Walked> => {
    const other = await prepareAdaptation(table, changed);
    return measureWalk(assumed, { options: changed, problem: other, fit: await other.fit(changed) });
  };
  const own = await measureWalk(assumed, { options, problem, fit });
  const withGraph = async ({ graph, ...label }: OtherGraph): Promise<Trial> => {
    if (JSON.stringify(graph) === JSON.stringify(options.graph))
      return { label: { ...label, note: "it is the graph that was assumed." }, walked: own };
    try {
      return { label, walked: await refit(rolesIn(graph, { options, problem })) };
    } catch (error) {
      if (!isFairError(error)) throw error;
      return { label: { ...label, skipped: error.message } };
    }
  };
  const walkOrder = problem.steps.map(({ variable }) => variable);
  const graphs: OtherGraph[] = [
    ...plausibleGraphs(options, walkOrder),
    ...Object.entries(otherGraphs).map(
      ([name, graph]): OtherGraph => ({ doubts: "graph", name: `the graph ${quote(name)}`, graph }),
    ),
  ];
  const jobs: (() => Promise<Trial>)[] = [
    async () => ({
      label: { doubts: "seed", name: "another seed" },
      walked: await refit({ ...options, seed: problem.seed + 1, drawSeed: problem.drawSeed + 1 }),
    }),
    ...graphs.map((other) => () => withGraph(other)),
    ...RANK_CORRELATIONS.map(
      (rankCorrelation) => async (): Promise<Trial> => ({
        label: { doubts: "ranks", name: `ranks correlated ${rankCorrelation}`, rankCorrelation },
        walked: await measureWalk(assumed, { options, problem, fit: await fit.loosen(rankCorrelation) }),
      }),
    ),
  ];
  const trials: Trial[] = [{ label: { doubts: "nothing", name: "as assumed" }, walked: own }];
  for (const [done, job] of jobs.entries()) {
    assumed.options.onProgress?.({ stage: "Trying other assumptions", done, total: jobs.length });
    trials.push(await job());
  }
  assumed.options.onProgress?.({ stage: "Trying other assumptions", done: jobs.length, total: jobs.length });
  return trials;
}
