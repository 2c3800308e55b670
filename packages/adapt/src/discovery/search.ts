// Margaritis and Thrun's grow and shrink, for each variable among those of earlier tiers. A variable's own tier is never
// held equal: where two share a hidden cause, that would link each to the other's causes.
import { checkpoint } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import { normalQuantile, normalTails } from "@fair/quantile/internal";
import type { Evidence } from "../checks/independence/evidence.js";
import type { Candidates } from "./candidates.js";
import { type Link, linksOf } from "./links.js";

/** The chance of keeping an absent edge, when the rows are many. */
const SPARE_RATE = 0.01;
/** The same for an edge from the protected attribute, without which its effect may stay in the twins. */
const PROTECTED_SPARE_RATE = 0.05;
/** With few rows, more is kept: enough that this partial correlation is missed only at the rate below. */
const CLEAR_EFFECT = 0.15;
const MISS_RATE = 0.05;
/** A search settles in two or three, unless two causes take turns at pushing each other out. */
const MOST_ROUNDS = 4;

export interface Search extends Candidates {
  readonly evidence: Evidence;
  readonly attributes: readonly string[];
  /** The share of the rows that `evidence` has. A part is held to the standard of the whole. */
  readonly share: number;
  readonly signal?: AbortSignal;
}

/** Undefined when the rows cannot tell. */
async function areLinked(
  search: Search,
  from: string,
  to: string,
  given: readonly string[],
): Promise<boolean | undefined> {
  await checkpoint(search.signal);
  const finding = search.evidence.between(from, to, given);
  if (!finding) return undefined;
  const reach = CLEAR_EFFECT * Math.sqrt(finding.rows / search.share) + normalQuantile(MISS_RATE);
  const rate = search.attributes.includes(from) ? PROTECTED_SPARE_RATE : SPARE_RATE;
  return reach <= 0 || finding.pValue < Math.max(rate, normalTails(reach));
}

/** The causes that the data show, and those of which it cannot tell. */
async function findCauses(search: Search, effect: string): Promise<{ shown: string[]; untested: string[] }> {
  const { evidence, allowed, required } = search;
  const fixed = required.filter(({ to, kind }) => to === effect && kind === "directed").map(({ from }) => from);
  const strength = (name: string): number => evidence.between(name, effect, [])?.effect ?? 0;
  const candidates = allowed
    .parents(effect)
    .filter((name) => !fixed.includes(name))
    .sort((a, b) => strength(b) - strength(a));
  const [causes, untested] = [new Set(fixed), new Set<string>()];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const known = causes.size;
    untested.clear();
    for (const name of candidates.filter((one) => !causes.has(one))) {
      const isLinked = await areLinked(search, name, effect, [...causes]);
      if (isLinked !== false) (isLinked ? causes : untested).add(name);
    }
    if (causes.size === known) break;
    for (const name of candidates.filter((one) => causes.has(one)).reverse()) {
      const others = [...causes].filter((one) => one !== name);
      if ((await areLinked(search, name, effect, others)) === false) causes.delete(name);
    }
  }
  return { shown: [...causes], untested: [...untested] };
}

/** The edges to keep: the required ones, those that the data show, and those of which it cannot tell. */
export async function searchEdges(search: Search): Promise<Link[]> {
  // The tests with nothing held equal share their work when they come together.
  for (const { from, to } of linksOf(search.allowed)) await areLinked(search, from, to, []);
  const links = [...search.required];
  const causes = new Map<string, string[]>();
  for (const to of search.allowed.nodes) {
    const { shown, untested } = await findCauses(search, to);
    causes.set(to, shown);
    links.push(...[...shown, ...untested].map((from): Link => ({ from, to, kind: "directed" })));
  }
  for (const link of linksOf(search.allowed).filter(({ kind }) => kind === "bidirected")) {
    const given = new Set([link.from, link.to].flatMap((name) => causes.get(name) ?? []));
    if ((await areLinked(search, link.from, link.to, [...given])) !== false) links.push(link);
  }
  return links;
}

/** Causes that would serve as well as one of those found: either is linked without the other, and neither with it. */
export async function findStandIns(search: Search, found: Graph): Promise<Link[]> {
  const links: Link[] = [];
  for (const to of found.nodes) {
    const causes = found.parents(to);
    const absent = search.allowed.parents(to).filter((name) => !causes.includes(name));
    for (const cause of causes) {
      const others = causes.filter((name) => name !== cause);
      const rivals: string[] = [];
      for (const name of absent) if (await areLinked(search, name, to, others)) rivals.push(name);
      for (const from of rivals) {
        if (!(await areLinked(search, cause, to, [...others, from]))) links.push({ from, to, kind: "directed" });
      }
    }
  }
  return links;
}
