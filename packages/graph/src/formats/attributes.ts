// What [attributes] say of variables and edges. An edge means what Graphviz draws for it.
import type { GraphAnnotations } from "../annotations.js";
import { readName } from "../arguments.js";
import { show } from "../wording.js";
import { syntaxError } from "./tokens.js";

/** Keys are in lower case. One without a value has "". */
export type Attributes = ReadonlyMap<string, string>;

/** A variable or an edge, with all that the text says of it. */
export interface Described {
  readonly attributes: Attributes;
  readonly line: number;
}

export interface Edge extends Described {
  readonly left: string;
  readonly arrow: string;
  readonly right: string;
}

/** What a text declares, before hidden variables are taken out. */
export interface Declared {
  readonly nodes: readonly string[];
  readonly latent: Set<string>;
  readonly directed: [string, string][];
  readonly bidirected: [string, string][];
  /** Of the variables that are not hidden. */
  readonly annotations?: GraphAnnotations;
}

const LATENT = ["latent", "unobserved", "l", "u"];
const SELECTED = ["selected", "s"];
const EXPOSURE = ["exposure", "source", "e"];
const OUTCOME = ["outcome", "target", "o"];
const ADJUSTED = ["adjusted", "a"];
/** Graphviz's shapes that point: each may be open, or only its left or right half. */
const POINT = /^(o?[lr]?(normal|vee)|empty|open|halfopen)+$/;
const TRUE = /^(|true|yes|0*[1-9]\d*)$/;
const DRAWING = ["label", "style", "dir", "arrowhead", "arrowtail"];

/** The attributes that are kept. Any other only says how to draw the graph. */
export const MEANINGFUL: ReadonlySet<string> = new Set([
  ...LATENT,
  ...SELECTED,
  ...EXPOSURE,
  ...OUTCOME,
  ...ADJUSTED,
  "observed",
  "pos",
  "tier",
  ...DRAWING,
]);

const settingOf = ({ attributes }: Described, key: string): string | undefined => attributes.get(key)?.toLowerCase();

function truthOf(item: Described, key: string): boolean | undefined {
  const value = settingOf(item, key);
  if (value === undefined) return undefined;
  if (TRUE.test(value)) return true;
  if (/^(false|no|0+)$/.test(value)) return false;
  throw syntaxError(item.line, `${key} must be yes or no, but is ${show(value)}.`);
}

function isLatent(node: Described): boolean {
  if (SELECTED.some((key) => truthOf(node, key))) {
    throw syntaxError(
      node.line,
      "a [selected] variable is not supported. Remove it, and correct selection by weights.",
    );
  }
  return LATENT.some((key) => truthOf(node, key)) || truthOf(node, "observed") === false;
}

const isInvisible = (item: Described): boolean => /\binvis(ible)?\b/.test(settingOf(item, "style") ?? "");

/** Whether the edge has a point at its start, and at its end. */
function pointsOf(edge: Edge): [tail: boolean, head: boolean] {
  const dir = edge.arrow === "<->" ? "both" : settingOf(edge, "dir") || "forward";
  if (!["forward", "back", "both", "none"].includes(dir)) {
    throw syntaxError(edge.line, `dir must be forward, back or both, but is ${show(dir)}.`);
  }
  const hasPoint = (end: string, alone: string): boolean => {
    if (dir !== "both" && dir !== alone) return false;
    // Discovery algorithms draw a circle where they cannot tell a point from a tail.
    if (settingOf(edge, end) !== "odot") return settingOf(edge, end) !== "none";
    throw syntaxError(edge.line, `an edge with ${end}=odot has no settled direction. Use normal or none.`);
  };
  const [tail, head] = [hasPoint("arrowtail", "back"), hasPoint("arrowhead", "forward")];
  // On one end any shape shows the direction. On both, a dot or a box may be a second point or only where the edge starts.
  const unclear = ["arrowtail", "arrowhead"].find(
    (end) => tail && head && !POINT.test(settingOf(edge, end) || "normal"),
  );
  if (unclear) {
    const problem = `an edge with dir=both and ${unclear}=${settingOf(edge, unclear)} may or may not point both ways. Use none for a directed edge, or normal for a hidden cause.`;
    throw syntaxError(edge.line, problem);
  }
  if (tail || head) return edge.arrow === "<-" ? [head, tail] : [tail, head];
  const problem = `the edge between ${show(edge.left)} and ${show(edge.right)} is drawn without an arrowhead, so it has no settled direction.`;
  throw syntaxError(edge.line, problem);
}

function labelOf({ attributes }: Described): string | undefined {
  const label = attributes
    .get("label")
    ?.replace(/\\[nlr]/g, " ")
    .trim();
  return label && !label.includes("\\N") ? readName(label) : undefined;
}

/**
 * Programs number their nodes, as in 0, 1, 2 or n0, n1, n2, and put the names in labels. People name their nodes, and
 * put captions in labels.
 */
function nameNodes(nodes: readonly (readonly [string, Described])[]): Map<string, string> {
  const stems = new Set(nodes.map(([id, node]) => (labelOf(node) ? /^(\D*)\d+$/.exec(id)?.[1] : undefined)));
  const areNumbered = stems.size === 1 && !stems.has(undefined);
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const [id, node] of nodes) {
    const name = ((areNumbered || /^\d+$/.test(id)) && labelOf(node)) || id;
    if (taken.has(name)) throw syntaxError(node.line, `two nodes stand for ${show(name)}. Give one another label.`);
    taken.add(name);
    names.set(id, name);
  }
  return names;
}

/** No answer rests on these, so one that cannot be read is passed over. */
function annotate(nodes: ReadonlyMap<string, Described>, names: ReadonlyMap<string, string>): GraphAnnotations {
  const named = Array.from(names, ([id, name]) => ({ name, node: nodes.get(id) as Described }));
  const marked = (keys: readonly string[]): string[] =>
    named.filter(({ node }) => keys.some((key) => TRUE.test(settingOf(node, key) ?? "no"))).map(({ name }) => name);
  const positions = named.flatMap(({ name, node }) => {
    const at = (settingOf(node, "pos") ?? "").split(",").map((text) => Number(text.trim() || Number.NaN));
    return at.length === 2 && at.every(Number.isFinite) ? [[name, at]] : [];
  });
  const tiers = new Map<number, string[]>();
  for (const { name, node } of named) {
    const tier = Number(settingOf(node, "tier") || Number.NaN);
    if (!Number.isFinite(tier)) continue;
    if (!tiers.has(tier)) tiers.set(tier, []);
    tiers.get(tier)?.push(name);
  }
  return {
    exposure: marked(EXPOSURE),
    outcome: marked(OUTCOME),
    adjusted: marked(ADJUSTED),
    positions: Object.fromEntries(positions),
    tiers: [...tiers].sort(([a], [b]) => a - b).map(([, tier]) => tier),
  };
}

export function interpret(nodes: ReadonlyMap<string, Described>, edges: Iterable<Edge>, isDot: boolean): Declared {
  const latent = new Set([...nodes].filter(([, node]) => isLatent(node)).map(([id]) => id));
  const names = nameNodes([...nodes].filter(([id, node]) => !latent.has(id) && !isInvisible(node)));
  // In DOT, a position is in other units and runs upwards, and "target" belongs to a link.
  const annotations = isDot ? undefined : annotate(nodes, names);
  const observed = new Set(names.values());
  for (const id of latent) {
    if (observed.has(id)) throw syntaxError(nodes.get(id)?.line ?? 1, `two nodes stand for ${show(id)}. Rename one.`);
    names.set(id, id);
  }
  const declared: Declared = { nodes: [...names.values()], latent, directed: [], bidirected: [], annotations };
  for (const edge of edges) {
    if (isInvisible(edge)) continue;
    const [left, right] = [edge.left, edge.right].map((id) => {
      const name = names.get(id);
      if (name !== undefined) return name;
      throw syntaxError(
        edge.line,
        `${show(id)} is invisible but its edge is not. Mark it [latent], or make it visible.`,
      );
    });
    const [tail, head] = pointsOf(edge);
    (tail && head ? declared.bidirected : declared.directed).push(head ? [left, right] : [right, left]);
  }
  return declared;
}
