import type { Settings } from "./options.js";
import type { Overlap } from "./overlap.js";
import type { Parent } from "./parents.js";
import type { Sample } from "./sample.js";

/** What every part of a fit reads. */
export interface Problem {
  readonly sample: Sample;
  readonly parents: readonly Parent[];
  readonly overlap: Overlap;
  readonly settings: Settings;
}
