// The arithmetic of fitting on one sample, the same on any thread.
import type { Warning } from "@fair/core";
import { type FittedWalk, fitWalk } from "./fit.js";
import type { Mechanism, MechanismData, Step } from "./mechanism/mechanism.js";
import type { FitProblem, Task } from "./problem.js";
import { measureExtents } from "./records/extent.js";
import { type Moves, takeMoves } from "./records/moves.js";
import { type Records, takeRecords, valuesOf } from "./records/records.js";
import { withoutRepeats } from "./records/rows.js";
import type { Walk } from "./turn.js";
import { runWalk } from "./walk.js";

export interface Sample {
  /** The rows to fit on, ascending and with repeats, and the seed to fit with. Default: the problem's own fit. */
  readonly resampled?: { readonly rows: Int32Array; readonly seed: number };
  readonly drawSeed: number;
}

/** The samples to fit on, made on demand so that only those under way are held. */
export interface Samples {
  readonly count: number;
  at(index: number): Sample;
}

/** Several walks to the outcome, which share each variable's mechanism and differ in what they read as observed. */
export type Routes = readonly (readonly Step[])[];

export interface RefitJob<Problem = FitProblem> {
  readonly problem: Problem;
  /** New rows to move. */
  readonly test?: Records;
  /** When given, the sample takes each of these in place of the whole walk. */
  readonly routes?: Routes;
  readonly keepModels?: boolean;
}

export interface Refitted<Model = Walk> {
  readonly rows?: Int32Array;
  readonly outline: Walk<MechanismData>;
  readonly walk?: Model;
  readonly moves: Moves;
  readonly testMoves?: Moves;
  /** The sample's outcomes on each route. */
  readonly outcomes: readonly Float64Array[];
  readonly warnings: readonly Warning[];
}

/** Walks each row once, however many copies of it were drawn. */
async function walkSample(walk: Walk, records: Records, rows: Int32Array | undefined): Promise<Moves> {
  if (!rows) return runWalk(walk, records);
  const distinct = withoutRepeats(rows);
  let place = -1;
  const places = rows.map((row, i) => (row === rows[i - 1] ? place : ++place));
  return takeMoves(await runWalk(walk, takeRecords(records, distinct)), places);
}

async function outcomesOn(routes: Routes, walk: Walk, records: Records, rows?: Int32Array): Promise<Float64Array[]> {
  const outcome = walk.layout.outcome as string;
  const outcomes: Float64Array[] = [];
  for (const steps of routes) {
    const mechanisms = steps.map(({ variable, observed }) => ({
      ...(walk.mechanisms.find((mechanism) => mechanism.variable === variable) as Mechanism),
      observed,
    }));
    const twins = (await walkSample({ ...walk, mechanisms }, records, rows)).values.get(outcome);
    outcomes.push(twins ?? valuesOf(rows ? takeRecords(records, rows) : records, outcome));
  }
  return outcomes;
}

/** The outcomes of all rows on each route. Only the mechanisms that `fitted` lacks are fitted. */
export async function traceOutcome(
  problem: FitProblem,
  routes: Routes,
  fitted: Walk,
  signal?: AbortSignal,
): Promise<Float64Array[]> {
  const serves = (task: Task): Mechanism[] =>
    fitted.mechanisms.filter(
      ({ variable, given }) => variable === task.variable && given.join("\0") === task.given.join("\0"),
    );
  const tasks = problem.tasks.filter((task) => serves(task).length === 0);
  const { walk } = await fitWalk({ ...problem, tasks }, { extents: fitted.extents, signal });
  const mechanisms = [...problem.tasks.flatMap(serves), ...walk.mechanisms];
  return outcomesOn(routes, { ...fitted, mechanisms }, problem.records);
}

export function createRefitter(job: RefitJob, signal?: AbortSignal): (sample: Sample) => Promise<Refitted> {
  const { problem, test, routes, keepModels } = job;
  const extents = measureExtents(problem.layout, problem.records);
  let ownFit: Promise<FittedWalk> | undefined;
  const fit = (resampled: Sample["resampled"]): Promise<FittedWalk> => {
    if (resampled) return fitWalk({ ...problem, seed: resampled.seed }, { sample: resampled.rows, extents, signal });
    ownFit ??= fitWalk(problem, { extents, signal });
    return ownFit;
  };
  return async ({ resampled, drawSeed }) => {
    const { walk: fitted, warnings } = await fit(resampled);
    const [walk, rows] = [{ ...fitted, drawSeed }, resampled?.rows];
    return {
      rows,
      outline: { ...walk, mechanisms: walk.mechanisms.map(({ learner: _, shares: __, ...data }) => data) },
      walk: keepModels ? walk : undefined,
      moves: await walkSample(routes ? { ...walk, mechanisms: [] } : walk, problem.records, rows),
      testMoves: test && (await runWalk(walk, test)),
      outcomes: await outcomesOn(routes ?? [], walk, problem.records, rows),
      warnings,
    };
  };
}
