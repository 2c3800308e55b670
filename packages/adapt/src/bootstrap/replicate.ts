// One replicate's arithmetic, the same on any thread. It depends only on the job and its own index.
import { deriveSeed, type Label } from "@fair/core";
import { resampleWithinGroups } from "@fair/metrics/internal";
import {
  clustersOf,
  type FitProblem,
  fitWalk,
  type Moves,
  type Records,
  runWalk,
  takeMoves,
  takeRecords,
  type Walk,
} from "@fair/transport/internal";
import { measureParts, type Stage } from "../decomposition/stages.js";

/** What varies between replicates: the training "sample", the "quantile" draws, or "both". */
export type BootstrapMode = "sample" | "quantile" | "both";

export interface ReplicateJob {
  readonly problem: FitProblem;
  readonly mode: BootstrapMode;
  readonly test?: Records;
  readonly keepModels?: boolean;
  /** When given, a replicate measures the parts of the gap instead of returning twins. */
  readonly stages?: readonly Stage[];
  readonly positive?: Label;
}

export interface ReplicateResult<Model = Walk> {
  readonly index: number;
  readonly rows: Int32Array;
  /** The twins of `rows`. */
  readonly moves?: Moves;
  readonly testMoves?: Moves;
  readonly parts?: number[][];
  readonly walk?: Model;
}

/**
 * Draws people within groups, each with all their rows, in ascending order. Rows without weight take no part in any
 * fit, so drawing them would only shrink the sample.
 */
function createResampler({ layout, records }: FitProblem): (seed: number) => Int32Array {
  const people = clustersOf(records);
  const hasWeight = (row: number): boolean => records.weights?.[row] !== 0;
  const members = layout.groups.map(() => new Set<number>());
  for (const [row, person] of people.entries()) if (hasWeight(row)) members[records.group[row]].add(person);
  const groups = members.map((group) => Int32Array.from(group));
  return (seed) => {
    const copies = new Int32Array(people.length);
    for (const person of resampleWithinGroups(groups, seed)) copies[person]++;
    const rows: number[] = [];
    for (const [row, person] of people.entries()) {
      for (let copy = 0; hasWeight(row) && copy < copies[person]; copy++) rows.push(row);
    }
    return Int32Array.from(rows);
  };
}

/** Walks each row once, however many copies of it were drawn. `rows` is ascending. */
function walkSample(walk: Walk, records: Records, rows: Int32Array): Moves {
  const distinct = rows.filter((row, i) => row !== rows[i - 1]);
  let place = -1;
  const places = rows.map((row, i) => (row === rows[i - 1] ? place : ++place));
  return takeMoves(runWalk(walk, takeRecords(records, distinct)), places);
}

export function createReplicator(job: ReplicateJob, signal?: AbortSignal): (index: number) => Promise<ReplicateResult> {
  const { problem, mode, test, stages } = job;
  const { records } = problem;
  const resample = createResampler(problem);
  let onlyFit: Walk | undefined;
  const fit = async (index: number, sample: Int32Array): Promise<Walk> => {
    if (mode !== "quantile") {
      return (await fitWalk({ ...problem, seed: deriveSeed(problem.seed, "refit", index) }, { sample, signal })).walk;
    }
    onlyFit ??= (await fitWalk(problem, { signal })).walk;
    return onlyFit;
  };
  return async (index) => {
    const rows =
      mode === "quantile"
        ? Int32Array.from(records.group.keys())
        : resample(deriveSeed(problem.seed, "resample", index));
    const drawSeed = mode === "sample" ? problem.drawSeed : deriveSeed(problem.drawSeed, "redraw", index);
    const walk = { ...(await fit(index, rows)), drawSeed };
    if (stages) {
      const move = (stage: Walk): Moves => walkSample(stage, records, rows);
      return { index, rows, parts: measureParts(walk, takeRecords(records, rows), stages, job.positive, move) };
    }
    const moves = walkSample(walk, records, rows);
    return { index, rows, moves, testMoves: test && runWalk(walk, test), walk: job.keepModels ? walk : undefined };
  };
}
