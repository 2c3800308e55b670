// A model of the wrong shape errs differently in groups whose causes differ, and twins would take that for an effect.
// Fitted to groups that are made alike in the causes that twins keep, it errs alike in all, and the errors cancel.
import type { AnyQuantileLearner } from "@fair/quantile";
import { balancingFactors, takeData } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import type { VariableData } from "./fit-jobs.js";

/** Evenly spaced rows of a group, each taken in proportion to its weight. */
export function systematicSample(rows: Int32Array, weights: Float64Array | undefined, samples: number): Int32Array {
  const weightOf = (row: number): number => weights?.[row] ?? 1;
  const stride = rows.reduce((sum, row) => sum + weightOf(row), 0) / samples;
  let [index, covered] = [0, weightOf(rows[0])];
  return Int32Array.from({ length: samples }, (_, i) => {
    while (covered < (i + 0.5) * stride && index < rows.length - 1) covered += weightOf(rows[++index]);
    return rows[index];
  });
}

/** The data with overlap weights or, for a learner that takes no weights, with rows repeated and left out in their place. */
export function balanceGroups(
  data: VariableData,
  kept: readonly string[],
  learner: AnyQuantileLearner,
  seed: number,
): VariableData {
  const columns = data.x.columns.filter(({ name }) => kept.includes(name));
  const factors = columns.length > 0 && balancingFactors({ ...data, x: { ...data.x, columns } }, seed);
  if (!factors) return data;
  if (learner.supports?.weights) {
    return { ...data, weights: factors.map((factor, row) => factor * (data.weights?.[row] ?? 1)) };
  }
  const rows = [...new Set(data.x.strata)].flatMap((group) => {
    const members = rowsWhere(factors.length, (row) => data.x.strata[row] === group);
    return [...systematicSample(members, factors, members.length)];
  });
  return takeData(data, Int32Array.from(rows)) as VariableData;
}
