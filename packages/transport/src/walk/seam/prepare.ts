// The one door into the walk: prepare a problem, fit it on all rows or on samples, and get twins and a model.

import type { RunOptions, Table, Warning } from "@fair/core";
import { checkpoint } from "@fair/core/internal";
import type { WalkStep } from "@fair/graph";
import type { AnyQuantileLearner, TrainingData } from "@fair/quantile";
import { copyFeatures } from "@fair/quantile/internal";
import { ruleBookOf } from "../../rules/rule-book.js";
import { arrangeSteps, derivedColumns } from "../constraints.js";
import { withHiddenSteps } from "../hidden-steps.js";
import type { Step } from "../mechanism/mechanism.js";
import { positiveLevel } from "../outcome.js";
import {
  type FitProblem,
  planTasks,
  type ReadProblem,
  readProblem,
  type Task,
  variableData,
  type WalkSettings,
} from "../problem.js";
import { inTestData } from "../records/infer-layout.js";
import { groupLabels, type Layout, schemaOf } from "../records/layout.js";
import { takeMoves } from "../records/moves.js";
import { type Reading, readRecords } from "../records/read.js";
import { type Routes, type Samples, traceOutcome } from "../refit.js";
import { refitWalk, trainWalk } from "../train.js";
import type { Walk } from "../turn.js";
import { runWalk } from "../walk.js";
import { describeFit, type Fit, type Trace, type WholeFit } from "./fit.js";
import { type MovedRows, type People, peopleOf, sampleReading, twinsOf } from "./people.js";

/** Rows that have been read, and the plan for them. Whatever can be refused before fitting has been. */
export interface WalkProblem {
  readonly layout: Layout;
  /** Each group's label. */
  readonly groups: readonly string[];
  /** The variables that move, in order. Derived columns follow them, and are not among them. */
  readonly steps: readonly (WalkStep & { readonly learner: AnyQuantileLearner })[];
  /** Each derived column, with the columns that it is made of. */
  readonly derived: ReadonlyMap<string, readonly string[]>;
  readonly fairEdges: readonly (readonly [string, string])[];
  /** The code of the outcome's level that `positive` names. */
  readonly positive?: number;
  readonly training: People;
  /** Rows without an outcome, which help to fit. */
  readonly test?: People;
  readonly seed: number;
  readonly drawSeed: number;
  readonly warnings: readonly Warning[];
  /** The same rows with other steps. */
  replan(steps: readonly WalkStep[]): WalkProblem;
  /** What a variable's learner is fitted to. */
  dataOf(variable: string): TrainingData;
  fit(run: RunOptions): Promise<WholeFit>;
  /** One fit for each sample of the training rows, in order. Each moves `test` as new rows. */
  refit(samples: Samples, options: RunOptions & { test?: Table; keepModels?: boolean }): AsyncGenerator<Fit>;
  /** Fits on each sample, and walks it along each route. */
  trace(routes: Routes, samples: Samples, run: RunOptions): AsyncGenerator<Trace>;
}

/** The training rows alone, with a task for every variable that some route moves. */
function alongRoutes(whole: ReadProblem, planned: Routes): { problem: FitProblem; routes: Routes } {
  const routes = planned.map((steps) => arrangeSteps(ruleBookOf(whole.layout), steps));
  const steps = new Map<string, Step>(routes.flat().map((step) => [step.variable, step]));
  const problem = { ...whole, records: whole.train.records };
  const tasks = planTasks(problem, [...steps.values()], whole.settings);
  return { problem: { ...problem, tasks }, routes: routes.map((route) => withHiddenSteps(whole.layout, route)) };
}

function tracer(problem: ReadProblem, walk: Walk): WholeFit["trace"] {
  return async (planned, { signal }) => {
    const along = alongRoutes(problem, planned);
    return {
      people: peopleOf(problem.layout, problem.train),
      outcomes: await traceOutcome(along.problem, along.routes, walk, signal),
    };
  };
}

async function fitWhole(problem: ReadProblem, run: RunOptions): Promise<WholeFit> {
  const { layout, train, test } = problem;
  const { walk, moves, warnings } = await trainWalk(problem, run);
  const part = (reading: Reading, first: number): MovedRows => {
    const rows = reading.kept.map((_, place) => first + place);
    return { reading, moves: test ? takeMoves(moves, rows) : moves };
  };
  await checkpoint(run.signal);
  const fit = describeFit({
    ...{ outline: walk, walk, training: part(train, 0), test: test && part(test, train.kept.length) },
    warnings: [...problem.warnings, ...warnings],
  });
  await checkpoint(run.signal);
  return {
    ...(fit as Required<Fit>),
    move(table) {
      const reading = readRecords(table, layout, layout.inputs, { weights: problem.settings.weights });
      return runWalk(walk, reading.records).then((moves) => twinsOf(walk, { reading, moves }, false));
    },
    trace: tracer(problem, walk),
    async loosen(rankCorrelation) {
      const loose = { ...walk, rankCorrelation };
      const moved = { reading: train, moves: await runWalk(loose, train.records) };
      return { training: twinsOf(loose, moved, true), trace: tracer(problem, loose) };
    },
  };
}

async function* refit(
  problem: ReadProblem,
  ...[samples, options]: Parameters<WalkProblem["refit"]>
): AsyncGenerator<Fit> {
  const { layout, train } = problem;
  const { test: table, keepModels } = options;
  const test = table?.rowCount ? inTestData(() => readRecords(table, layout, layout.inputs, {})) : undefined;
  const job = { problem: { ...problem, records: train.records }, test: test?.records, keepModels };
  for await (const { rows, moves, testMoves, warnings, ...fitted } of refitWalk(job, samples, options)) {
    const training = { reading: sampleReading(train, rows), moves };
    yield {
      ...describeFit({ ...fitted, training, warnings: [...problem.warnings, ...warnings] }),
      test: test && testMoves && twinsOf(fitted.outline, { reading: test, moves: testMoves }, false),
    };
  }
}

function openProblem(problem: ReadProblem): WalkProblem {
  const { layout, records, train, test, plan, tasks, seed, drawSeed, warnings, settings } = problem;
  const taskOf = (name: string): Task => tasks[tasks.findIndex(({ variable }) => variable === name)];
  return {
    ...{ layout, seed, drawSeed, warnings },
    groups: groupLabels(layout),
    steps: plan.steps.map((step) => ({ ...step, learner: taskOf(step.variable).learner })),
    derived: derivedColumns(ruleBookOf(layout)),
    fairEdges: plan.fairEdges,
    positive:
      settings.positive === undefined
        ? undefined
        : positiveLevel(schemaOf(layout, layout.outcome as string), settings.positive),
    training: peopleOf(layout, train),
    test: test && peopleOf(layout, test),
    replan(planned) {
      const steps = arrangeSteps(ruleBookOf(layout), planned);
      return openProblem({ ...problem, plan: { ...plan, steps }, tasks: planTasks(problem, steps, settings) });
    },
    dataOf(name) {
      const { banded: _, ...data } = variableData(layout, records, taskOf(name));
      return { ...data, x: copyFeatures(data.x) as typeof data.x };
    },
    fit: (run) => fitWhole(problem, run),
    refit: (samples, options) => refit(problem, samples, options),
    async *trace(routes, samples, run) {
      for await (const { rows, outcomes } of refitWalk(alongRoutes(problem, routes), samples, run)) {
        yield { people: peopleOf(layout, sampleReading(train, rows)), outcomes };
      }
    },
  };
}

/** Plans the walk and reads the rows. */
export function prepareWalk(table: Table, settings: WalkSettings): WalkProblem {
  return openProblem(readProblem(table, settings));
}
