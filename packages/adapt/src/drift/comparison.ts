import type { AdaptSummary } from "../summary.js";
import type { Reference } from "./reference.js";
import type { Tally } from "./tally.js";
import type { Watched } from "./watched.js";

/** What has been counted of the new rows. */
export interface Seen extends Tally {
  /** Rows that the model could use, and rows that it could not. */
  readonly rows: number[];
  /** For each of the summary's variables, the rows that were rejected for it. */
  readonly rejectedFor: number[];
}

/** The two sides that a report compares. */
export interface Comparison {
  readonly summary: AdaptSummary;
  readonly variables: readonly Watched[];
  readonly reference?: Reference;
  readonly seen: Seen;
  readonly tolerance: number;
}

/** A check or gap before the correction for their number. It has drifted if it `matters` and stays significant. */
export type Pending<Result> = Omit<Result, "drifted"> & { readonly matters: boolean };
