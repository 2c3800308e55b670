// One replicate's arithmetic, the same on any thread. It depends only on the job and its own index.
import { deriveSeed, type Label } from "@fair/core";
import { resampleWithinGroups } from "@fair/metrics/internal";
import {
  asTrainingRows,
  type FitProblem,
  fitWalk,
  type Moves,
  type Records,
  rowsWhere,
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

/** Rows without weight take no part in any fit, so drawing them would only shrink the sample. */
function membersOfGroups({ layout, records: { group, weights } }: FitProblem): Int32Array[] {
  return layout.groups.map((_, index) =>
    rowsWhere(group.length, (row) => group[row] === index && weights?.[row] !== 0),
  );
}

/** Walks each person once, however many copies of them were drawn. `rows` is ascending. */
function walkSample(walk: Walk, records: Records, rows: Int32Array): Moves {
  const people = rows.filter((row, i) => row !== rows[i - 1]);
  let place = -1;
  const places = rows.map((row, i) => (row === rows[i - 1] ? place : ++place));
  return takeMoves(runWalk(walk, takeRecords(records, people)), places);
}

export function createReplicator(job: ReplicateJob, signal?: AbortSignal): (index: number) => Promise<ReplicateResult> {
  const { problem, mode, test, stages } = job;
  const records = asTrainingRows(problem.records);
  const members = membersOfGroups(problem);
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
        : resampleWithinGroups(members, deriveSeed(problem.seed, "resample", index)).sort();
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
