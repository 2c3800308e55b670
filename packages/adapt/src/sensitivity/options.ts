import type { Data } from "@fair/core";
import type { Graph } from "@fair/graph";
import type { MetricsOptions } from "@fair/metrics";

/** What else to doubt, and whose decisions to follow. */
export interface SensitivityOptions extends Pick<MetricsOptions, "favorable" | "threshold" | "top"> {
  /** Other graphs to try, by name. */
  readonly otherGraphs?: Readonly<Record<string, Graph>>;
  /** Gives one score or decision for each row. It gets people and twins in large batches, in the shape of the data. */
  scorer?(rows: Data): ArrayLike<unknown> | Promise<ArrayLike<unknown>>;
}
