// A graph's edges with their markings, and the tiers that let one line stand for many of them.
import type { EdgeKind } from "./shapes.js";

export interface Link {
  readonly from: string;
  readonly to: string;
  readonly kind: EdgeKind;
  readonly highlighted: boolean;
}

export interface Diagram {
  /** The variables, causes first. */
  readonly order: readonly string[];
  readonly links: readonly Link[];
  readonly grouped: boolean;
}

/** A link from every variable of one tier to every variable of another, by their indices. */
export interface Bundle extends Omit<Link, "from" | "to"> {
  readonly from: number;
  readonly to: number;
}

export function isDirected({ kind }: { kind: EdgeKind }): boolean {
  return kind === "directed" || kind === "fair";
}

/**
 * Puts variables together when they have the very same links. No link then lies inside a tier, and
 * two tiers are linked either completely or not at all, so the bundles lose nothing.
 */
export function bundle({ order, links, grouped }: Diagram): { tiers: string[][]; bundles: Bundle[] } {
  const position = new Map(order.map((name, index) => [name, index]));
  const ends = new Map(order.map((name): [string, string[]] => [name, []]));
  for (const link of links) {
    const marking = `${link.kind} ${link.highlighted}`;
    ends.get(link.from)?.push(`${marking} ${isDirected(link) ? "to" : ""} ${position.get(link.to)}`);
    ends.get(link.to)?.push(`${marking} ${isDirected(link) ? "from" : ""} ${position.get(link.from)}`);
  }
  const bySignature = new Map<string | undefined, string[]>();
  for (const name of order) {
    const signature = grouped ? ends.get(name)?.sort().join() : name;
    bySignature.set(signature, [...(bySignature.get(signature) ?? []), name]);
  }
  const tiers = [...bySignature.values()];
  const leaders = new Map(tiers.map((tier, index) => [tier[0], index]));
  const bundles = links.flatMap((link): Bundle[] => {
    const [from, to] = [leaders.get(link.from), leaders.get(link.to)];
    return from === undefined || to === undefined ? [] : [{ ...link, from, to }];
  });
  return { tiers, bundles };
}
