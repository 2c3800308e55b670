import type { MissingPolicy } from "@fair/adapt";
import type { KindDeclaration } from "@fair/core";
import type { GraphJson } from "@fair/graph";
import type { Source } from "../data/dataset.ts";

export type Edge = [string, string];
export type LearnerName = "forest" | "linear" | "neighbors" | "neural";

/** Everything that the visitor sets, apart from the data and the graph. */
export interface Choices {
  readonly protectedAttribute?: string;
  readonly baseline?: string;
  readonly outcome?: string;
  readonly positive?: string;
  readonly resolving: readonly string[];
  readonly fairEdges: readonly Edge[];
  readonly spurious: "keep" | "remove";
  readonly id?: string;
  readonly missing: MissingPolicy;
  /** A map, since a column may be called anything, "constructor" included. */
  readonly kinds: ReadonlyMap<string, KindDeclaration>;
  readonly learner: LearnerName;
  readonly seed: number;
  readonly target: "baseline" | "barycenter";
  readonly strength: number;
  /** As typed, one to a line. */
  readonly rules: string;
  readonly derive: string;
}

export const DEFAULT_CHOICES: Choices = {
  resolving: [],
  fairEdges: [],
  spurious: "keep",
  missing: "learn",
  kinds: new Map(),
  learner: "forest",
  seed: 1,
  target: "baseline",
  strength: 1,
  rules: "",
  derive: "",
};

/** The slider's stops. Each is a point of the frontier, and costs one more classifier. */
export const STRENGTHS = [0, 0.25, 0.5, 0.75, 1];

/** Choices that are complete and agree with the graph: all that it takes to repeat an adaptation. */
export interface Recipe extends Omit<Choices, "kinds"> {
  readonly source: Source;
  readonly graph: GraphJson;
  readonly protectedAttribute: string;
  readonly baseline: string;
  readonly kinds: Readonly<Record<string, KindDeclaration>>;
}

/** The choices that give columns these roles. A column has one role, so it gives up the other. */
export function withRoles(choices: Choices, roles: Pick<Choices, "protectedAttribute" | "outcome">): Partial<Choices> {
  let { protectedAttribute, outcome } = { ...choices, ...roles };
  if (protectedAttribute === outcome && roles.protectedAttribute) outcome = undefined;
  else if (protectedAttribute === outcome) protectedAttribute = undefined;
  return {
    ...(protectedAttribute !== choices.protectedAttribute && { protectedAttribute, baseline: undefined }),
    ...(outcome !== choices.outcome && { outcome, positive: undefined }),
  };
}

export function isSameRecipe(a: Recipe, b: Recipe): boolean {
  return a.source.file === b.source.file && JSON.stringify(a) === JSON.stringify(b);
}

export function hasEdge(edges: readonly Edge[], [from, to]: Edge): boolean {
  return edges.some((edge) => edge[0] === from && edge[1] === to);
}

export function withEdge(edges: readonly Edge[], edge: Edge, isPresent: boolean): Edge[] {
  const others = edges.filter((other) => !hasEdge([edge], other));
  return isPresent ? [...others, edge] : others;
}
