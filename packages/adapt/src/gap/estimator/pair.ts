import { takeColumn, takeValues } from "@fair/quantile/internal";
import type { People } from "@fair/transport/internal";
import type { Pairing } from "../../checks/cohort.js";
import type { Variable } from "../../checks/independence/sample.js";
import type { Sides } from "./cells.js";
import { type Control, readControl } from "./control.js";
import { partitionBy } from "./partition.js";

/** The rows of one group and of the baseline, with one entry for each in every array. */
export interface Pair extends Sides, Pick<Pairing, "rows"> {
  readonly weights: Float64Array;
  /** How many people each row stands for. */
  readonly counts: Float64Array;
  readonly controls: readonly Control[];
}

export function readPair(
  { weights, counts, clusters }: Pick<People, "weights" | "counts" | "clusters">,
  { rows, isMember }: Pick<Pairing, "rows" | "isMember">,
  controls: readonly Variable[],
): Pair {
  const taken = (values: Float64Array | undefined): Float64Array =>
    values ? takeValues(values, rows) : isMember.map(() => 1);
  return {
    ...{ rows, isMember, weights: taken(weights), counts: taken(counts) },
    clusters: partitionBy({ values: new Float64Array(clusters ? takeValues(clusters, rows) : rows) }),
    controls: controls.map((control) => readControl(takeColumn(control, rows), isMember)),
  };
}
