import { checkOptions } from "@fair/core/internal";
import { checkRows, readPointWeights } from "../points.js";
import { checkCosts } from "./costs.js";
import { networkSimplex } from "./network-simplex.js";
import { type ExactOptions, exactRules, type SinkhornOptions, sinkhornRules } from "./options.js";
import { type PlanResult, planResult, type Side } from "./plan.js";
import { checkProblemSize, createProblem, planCost, type Solver } from "./problem.js";
import { sinkhorn } from "./sinkhorn.js";

/** One row per source point, with the cost of moving it to each target point. */
export type CostMatrix = readonly ArrayLike<number>[];

function withoutEmpty(given: Float64Array): Side {
  let kept = 0;
  const indexOf = Int32Array.from(given, (weight) => (weight > 0 ? kept++ : -1));
  return { given, indexOf, weights: given.filter((weight) => weight > 0) };
}

function copyKept(costs: ArrayLike<number>, placeOf: Int32Array, row: Float64Array): void {
  for (let j = 0; j < placeOf.length; j++) if (placeOf[j] >= 0) row[placeOf[j]] = costs[j];
}

async function solveMatrix(matrix: CostMatrix, options: ExactOptions, solver: Solver): Promise<PlanResult> {
  checkProblemSize(solver, matrix?.length ?? 0, matrix?.[0]?.length ?? 0);
  const columns = checkRows(matrix, "row of costs");
  const source = withoutEmpty(readPointWeights(options.sourceWeights, matrix.length, "sourceWeights"));
  const target = withoutEmpty(readPointWeights(options.targetWeights, columns, "targetWeights"));
  const width = target.weights.length;
  const costs = new Float64Array(source.weights.length * width);
  for (const [i, kept] of source.indexOf.entries()) {
    if (kept < 0) continue;
    const row = costs.subarray(kept * width, (kept + 1) * width);
    copyKept(matrix[i], target.indexOf, row);
    checkCosts(row, (j) => `in row ${i} and column ${target.indexOf.indexOf(j)}`);
  }
  const problem = createProblem(source.weights, target.weights, costs);
  const solution = await solver.solve(problem);
  return planResult(solution, planCost(problem, solution), source, target);
}

/** The cheapest plan for a matrix of up to 1e8 costs. */
export async function exactPlan(costs: CostMatrix, options: ExactOptions = {}): Promise<PlanResult> {
  checkOptions("exactPlan", options, exactRules);
  return solveMatrix(costs, options, networkSimplex(options));
}

/** The entropic plan for a matrix of up to 5e7 costs. */
export async function sinkhornPlan(costs: CostMatrix, options: SinkhornOptions = {}): Promise<PlanResult> {
  checkOptions("sinkhornPlan", options, sinkhornRules);
  return solveMatrix(costs, options, sinkhorn(options));
}
