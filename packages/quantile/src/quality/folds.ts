import { deriveSeed, FairError, keyedUniform } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { TrainingData } from "../learner.js";

/** Rows to fit one model to, and rows to score it on. */
export interface Split {
  readonly training: readonly number[];
  readonly test: readonly number[];
}

export const targetName = (data: TrainingData): string => data.target?.name ?? "y";

/** Each row's fold. Whole clusters are dealt out in a random order, stratum by stratum, so strata spread evenly. */
function foldOfRows({ x, y, clusters }: TrainingData, folds: number, seed: number): Int32Array {
  const clusterOf = clusters ?? Int32Array.from(y.keys());
  const stream = deriveSeed(seed, "quality folds");
  const turn = Float64Array.from(clusterOf, (cluster, row) => (x.strata?.[row] ?? 0) + keyedUniform(stream, cluster));
  const dealt = new Map<number, number>();
  for (const row of Int32Array.from(y.keys()).sort((a, b) => turn[a] - turn[b])) {
    if (!dealt.has(clusterOf[row])) dealt.set(clusterOf[row], dealt.size % folds);
  }
  return clusterOf.map((cluster) => dealt.get(cluster) as number);
}

/** The splits of k-fold cross-validation. They hold the same rows out whether or not they are made `perStratum`. */
export function makeSplits(data: TrainingData, folds: number, seed: number, perStratum: boolean): Split[] {
  const foldOf = foldOfRows(data, folds, seed);
  const strata: number[][] = [[]];
  for (const row of data.y.keys()) {
    const stratum = data.x.strata?.[row] ?? 0;
    strata[stratum] ??= [];
    strata[stratum].push(row);
  }
  if (strata.some((rows) => rows.every((row) => foldOf[row] === foldOf[rows[0]]))) {
    const message = `Too few rows hold ${quote(targetName(data))} to hold any out. Each group needs 2 people or more.`;
    throw new FairError("too-few-rows", message, { column: targetName(data) });
  }
  return (perStratum ? strata : [Array.from(data.y.keys())]).flatMap((rows) =>
    [...new Set(rows.map((row) => foldOf[row]))].map((fold) => ({
      training: rows.filter((row) => foldOf[row] !== fold),
      test: rows.filter((row) => foldOf[row] === fold),
    })),
  );
}
