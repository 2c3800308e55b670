// Entropic optimal transport (Cuturi 2013), solved at a falling regularisation, each stage starting from the last.
import type { Warning } from "@fair/core";
import { plural } from "@fair/core/internal";
import { sharesOf } from "../points.js";
import { pacer } from "./pacer.js";
import { columnMeans, type Problem, type Solution, type Solver, type Watchers } from "./problem.js";
import { ScaledKernel } from "./scaled-kernel.js";

const ACTIVITY = "Running Sinkhorn iterations";
const DEFAULT_SHARE_OF_SPREAD = 0.05;
const STAGE_RATIO = 4;
const MOST_STAGES = 20;
const STAGE_TOLERANCE = 1e-2;
const STAGE_ITERATIONS = 200;
/** The number of iterations over which the rate of convergence is measured. */
const WINDOW = 12;
const MOST_RELAXATION = 1.95;

/** The method's settings. */
export interface SinkhornSettings extends Watchers {
  readonly regularization?: number;
  readonly tolerance?: number;
  readonly maxIterations?: number;
}

/**
 * The mean size of a cost once the means of its row and column are taken out. That is the part of the costs that
 * decides the plan: moving one sample far away raises every cost, but changes neither this nor the plan.
 */
function costSpread(problem: Problem): number {
  const supply = sharesOf(problem.supply);
  const demand = sharesOf(problem.demand);
  const means = columnMeans(problem, supply);
  const rowSpread = (row: Float64Array): number => {
    let rowMean = 0;
    let spread = 0;
    for (let j = 0; j < demand.length; j++) rowMean += demand[j] * (row[j] - means[j]);
    for (let j = 0; j < demand.length; j++) spread += demand[j] * Math.abs(row[j] - means[j] - rowMean);
    return spread;
  };
  return supply.reduce((sum, share, i) => sum + share * rowSpread(problem.costs.subarray(i * demand.length)), 0);
}

/** Young's best over-relaxation, from the factor by which the error fell in each iteration at the present one. */
function nextRelaxation(relaxation: number, rate: number): number {
  if (!(rate < 1 && rate > relaxation - 1)) return relaxation;
  const plainRate = Math.min(1, (rate + relaxation - 1) ** 2 / (rate * relaxation ** 2));
  // Far from the solution the error falls slowly for other reasons, so the estimate is approached by halves.
  return Math.min(2 / (1 + Math.sqrt(1 - plainRate)), 1 + relaxation / 2, MOST_RELAXATION);
}

/** Iterates until the error is within the tolerance or the budget is spent, and yields each error. */
function* converge(kernel: ScaledKernel, tolerance: number, budget: number): Generator<number> {
  let relaxation = 1;
  let earlier = Number.NaN;
  for (let iteration = 1; iteration <= budget; iteration++) {
    const error = kernel.iterate(relaxation);
    yield error;
    if (error <= tolerance) return;
    if (iteration % WINDOW === WINDOW / 2) earlier = error;
    // Unlike a power, these two functions give the same last bit on every version of Node.
    if (iteration % WINDOW === 0)
      relaxation = nextRelaxation(relaxation, Math.exp((2 / WINDOW) * Math.log(error / earlier)));
  }
}

function stoppedEarly(iterations: number, error: number): Warning {
  const message = `Sinkhorn stopped at its limit of ${plural(iterations, "iteration")}, with ${error.toPrecision(2)} of the mass misplaced. That mass was spread so that the plan moves all of it, but the plan is not the optimum. Raise "regularization" or "maxIterations", or use the exact method.`;
  return { code: "not-converged", message };
}

async function solve(problem: Problem, settings: SinkhornSettings): Promise<Solution> {
  const { tolerance = 1e-8, maxIterations = 10_000, onProgress, signal } = settings;
  const pause = pacer(signal);
  const spread = costSpread(problem);
  const regularization = settings.regularization ?? (DEFAULT_SHARE_OF_SPREAD * spread || 1);
  const stages = Math.floor(Math.log(spread / regularization) / Math.log(STAGE_RATIO));
  const kernel = new ScaledKernel(problem);
  let iterations = 0;
  let error = 1;
  for (let stage = Math.min(Math.max(stages, 0), MOST_STAGES); stage >= 0; stage--) {
    // The last stage always gets an iteration, so that the plan belongs to the regularisation asked for.
    const budget = stage > 0 ? Math.min(STAGE_ITERATIONS, maxIterations - iterations - 1) : maxIterations - iterations;
    if (budget === 0) continue;
    kernel.rebuild(regularization * STAGE_RATIO ** stage);
    for (error of converge(kernel, stage > 0 ? STAGE_TOLERANCE : tolerance, budget)) {
      iterations++;
      onProgress?.({ stage: ACTIVITY, done: iterations, total: maxIterations });
      await pause();
    }
  }
  onProgress?.({ stage: ACTIVITY, done: maxIterations, total: maxIterations });
  const converged = error <= tolerance;
  const warnings = converged ? [] : [stoppedEarly(iterations, Math.min(error, 1))];
  return { row: kernel.finish(), converged, iterations, regularization, warnings };
}

export function sinkhorn(settings: SinkhornSettings): Solver {
  return { name: "Sinkhorn transport", mostPairs: 50_000_000, solve: (problem) => solve(problem, settings) };
}
