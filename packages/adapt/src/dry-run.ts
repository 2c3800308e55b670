import { type Data, toTable } from "@fair/core";
import { checkOptions } from "@fair/core/internal";
import { type AdaptOptions, adaptRules } from "./options.js";
import { movedIn, prepareAsDrawn } from "./prepare.js";
import { type OrTiers, withGraph } from "./tiers.js";

/** What `adapt` would do. */
export interface DryRun {
  /** The columns that would move, those with a formula last. */
  readonly moved: readonly string[];
  /** Each column that has a formula, with the columns that it is made of in the end. */
  readonly derived: ReadonlyMap<string, readonly string[]>;
}

/** Refuses the roles, kinds, rules and rows that `adapt` would, and fits nothing. Quick enough to check a form as it is typed. */
export function dryRun(data: Data, given: OrTiers<AdaptOptions>): DryRun {
  const options = withGraph(given);
  checkOptions("dryRun", options, adaptRules);
  const problem = prepareAsDrawn(toTable(data), options);
  return { moved: movedIn(problem), derived: problem.derived };
}
