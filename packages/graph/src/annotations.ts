import { checkKeys, readTiers, readVariables } from "./arguments.js";
import { FairError } from "./errors.js";
import { sorted } from "./structure/search.js";
import { show } from "./wording.js";

/** What DAGitty records of variables besides their edges. */
export interface GraphAnnotations {
  /** The variables marked `[exposure]`. */
  readonly exposure?: readonly string[];
  /** The variables marked `[outcome]`. */
  readonly outcome?: readonly string[];
  /** The variables marked `[adjusted]`, which every adjustment set holds unless `given` names others. */
  readonly adjusted?: readonly string[];
  /** Where variables are drawn, as `[x, y]`, with y running down. */
  readonly positions?: Readonly<Record<string, readonly [number, number]>>;
  /** The variables marked `[tier=1]`, `[tier=2]` and so on: what is known to come before what. */
  readonly tiers?: readonly (readonly string[])[];
}

type Variables = Parameters<typeof readVariables>[0];

function readPosition([name, at]: [string, unknown]): [string, readonly [number, number]] {
  if (Array.isArray(at) && at.length === 2 && at.every(Number.isFinite))
    return [name, Object.freeze([at[0], at[1]] as const)];
  throw new FairError("invalid-graph", `The position of ${show(name)} must be two numbers.`, { column: name });
}

/** A checked and frozen copy. */
export function readAnnotations(graph: Variables, annotations: GraphAnnotations = {}): Required<GraphAnnotations> {
  checkKeys("A graph's annotations", annotations, ["exposure", "outcome", "adjusted", "positions", "tiers"]);
  const { exposure = [], outcome = [], adjusted = [], positions, tiers = [] } = annotations;
  const placed = Object.entries(positions ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [name] of placed) readVariables(graph, name, "given a position");
  return Object.freeze({
    exposure: Object.freeze(sorted(readVariables(graph, exposure, "the exposure"))),
    outcome: Object.freeze(sorted(readVariables(graph, outcome, "the outcome"))),
    adjusted: Object.freeze(sorted(readVariables(graph, adjusted, "adjusted for"))),
    positions: Object.freeze(Object.fromEntries(placed.map(readPosition))),
    tiers: Object.freeze(
      readTiers(tiers).map((tier) => Object.freeze(sorted(readVariables(graph, tier, "in a tier")))),
    ),
  });
}
