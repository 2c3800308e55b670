import { type CostFunction, checkCosts, type Metric, rowFiller } from "./costs.js";
import { type DistinctPoints, mergeDuplicates, pointAt, type Sample } from "./distinct-points.js";
import { pacer } from "./pacer.js";
import { checkProblemSize, createProblem, planCost, type Solution, type Solver } from "./problem.js";

/** A plan between the distinct points of two samples. */
export interface Coupling {
  readonly source: DistinctPoints;
  readonly target: DistinctPoints;
  readonly solution: Solution;
  readonly cost: number;
}

export async function couple(
  samples: { readonly source: Sample; readonly target: Sample },
  cost: Metric | CostFunction,
  solver: Solver,
  signal: AbortSignal | undefined,
): Promise<Coupling> {
  const source = mergeDuplicates(samples.source);
  const target = mergeDuplicates(samples.target);
  const width = target.weights.length;
  checkProblemSize(solver, source.weights.length, width);
  const pause = pacer(signal);
  const fill = rowFiller(cost, source.columns, target.columns);
  const costs = new Float64Array(source.weights.length * width);
  for (let i = 0; i < source.weights.length; i++) {
    await pause();
    const row = costs.subarray(i * width, (i + 1) * width);
    fill(i, row);
    checkCosts(
      row,
      (j) => `from (${pointAt(source.columns, i).join(", ")}) to (${pointAt(target.columns, j).join(", ")})`,
    );
  }
  const problem = createProblem(source.weights, target.weights, costs);
  const solution = await solver.solve(problem);
  return { source, target, solution, cost: planCost(problem, solution) };
}
