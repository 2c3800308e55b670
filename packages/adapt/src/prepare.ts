import { FairError, type Table, toTable, type Warning } from "@fair/core";
import { prepareWalk, type WalkProblem } from "@fair/transport/internal";
import { revealingColumnWarnings } from "./checks/detector/revealing-columns.js";
import type { AdaptOptions } from "./options.js";
import { findSiblings } from "./siblings/find-siblings.js";
import { joinSiblings, type Siblings } from "./siblings/join.js";
import { siblingWarnings } from "./siblings/warnings.js";

/** A walk's problem, with the siblings that its steps were joined to. */
export interface AdaptProblem extends WalkProblem {
  readonly siblings: Siblings;
  /** What the rows show that the graph leaves out. */
  readonly findings: readonly Warning[];
}

/** Plans the walk and reads the rows, for options that have already been checked. */
export function prepareAsDrawn(table: Table, options: AdaptOptions): WalkProblem {
  if (options.baseline === undefined && options.target !== "barycenter") {
    const message =
      'The option "baseline" is needed: the group that everyone is adapted to. To take no group as the norm, set "target" to "barycenter".';
    throw new FairError("missing-option", message);
  }
  if (options.positive !== undefined && options.outcome === undefined) {
    const message = 'The option "positive" names a level of the outcome, so it needs "outcome" too.';
    throw new FairError("invalid-option", message);
  }
  const test = options.test && toTable(options.test);
  return prepareWalk(table, { ...options, to: options.baseline, test });
}

/** The variables that are learned, and then the derived columns that follow them. */
export function movedIn({ steps, derived }: Pick<WalkProblem, "steps" | "derived">): string[] {
  const learned = steps.map(({ variable }) => variable);
  const follows = (inputs: readonly string[]): boolean => inputs.some((input) => learned.includes(input));
  return [...learned, ...[...derived].flatMap(([name, inputs]) => (follows(inputs) ? name : []))];
}

/** The problem as drawn, with what the rows add to it. */
export async function prepareAdaptation(table: Table, options: AdaptOptions): Promise<AdaptProblem> {
  const drawn = prepareAsDrawn(table, options);
  const found = await findSiblings(drawn, options);
  const followsGraph = options.siblings === "graph";
  const siblings: Siblings = followsGraph ? new Map() : found.joinable;
  const problem = siblings.size > 0 ? drawn.replan(joinSiblings(drawn.steps, siblings)) : drawn;
  const findings = [...siblingWarnings(found, followsGraph), ...(await revealingColumnWarnings(problem, options))];
  return { ...problem, siblings, findings };
}
