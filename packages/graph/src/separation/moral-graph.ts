// Among the ancestors of the variables in question, m-separation is plain separation in the augmented graph
// (Richardson 2003), which joins each C-component and its parents into a clique.
import { connectedGroups, reach, type Step, sorted, within } from "../structure/search.js";

/** A graph's edges, of which a question may have removed some. */
export interface Edges {
  readonly parents: Step;
  readonly siblings: Step;
}

/** What is to be separated, and by what. */
export interface Cut {
  readonly from: ReadonlySet<string>;
  readonly to: ReadonlySet<string>;
  /** Conditioned on in any case. */
  readonly given: ReadonlySet<string>;
  /** Never conditioned on. */
  readonly barred: ReadonlySet<string>;
}

/** A variable, or the hub that stands for a clique. Hubs keep the graph as small as the original. */
interface Vertex {
  /** Set only if a separator may hold it. */
  readonly name?: string;
  readonly neighbors: Vertex[];
}

/** Everything that `starts` lead to, without entering a vertex at which `stops` holds; and those vertices. */
function spread(starts: Iterable<Vertex>, stops: (vertex: Vertex) => boolean): [Set<Vertex>, Set<Vertex>] {
  const [inside, border] = [new Set(starts), new Set<Vertex>()];
  for (const { neighbors } of inside) {
    for (const next of neighbors) if (!inside.has(next)) (stops(next) ? border : inside).add(next);
  }
  return [inside, border];
}

function moralize({ parents, siblings }: Edges, { from, to, given, barred }: Cut): Vertex[][] {
  const ancestral = reach([...from, ...to, ...given], parents);
  const vertices = new Map<string, Vertex>();
  for (const name of ancestral) {
    const isFree = ![from, to, barred].some((set) => set.has(name));
    if (!given.has(name)) vertices.set(name, { name: isFree ? name : undefined, neighbors: [] });
  }
  const find = (names: Iterable<string>): Vertex[] => [...names].flatMap((name) => vertices.get(name) ?? []);
  for (const component of connectedGroups(sorted(ancestral), within(ancestral, siblings))) {
    const hub = { neighbors: find(new Set([...component].flatMap((member) => [member, ...parents(member)]))) };
    for (const member of hub.neighbors) member.neighbors.push(hub);
  }
  return [find(sorted(from)), find(sorted(to))];
}

/**
 * Every minimal separator once, beginning with the one nearest to `from`. Each leads to others by moving one of its
 * members to that side (Kloks and Kratsch 1998).
 */
export function* eachSeparator(edges: Edges, cut: Cut): Generator<string[], undefined> {
  const [from, to] = moralize(edges, cut);
  const seen = new Set<string>();
  const pending: Set<Vertex>[] = [];
  function* nearestTo(side: Iterable<Vertex>): Generator<string[]> {
    const [near, fence] = spread(side, ({ name }) => name !== undefined);
    if (to.some((vertex) => near.has(vertex))) return;
    const [, separator] = spread(to, (vertex) => fence.has(vertex));
    const names = sorted(Array.from(separator, ({ name }) => name as string));
    const key = JSON.stringify(names);
    if (seen.has(key)) return;
    seen.add(key);
    pending.push(separator);
    yield names;
  }
  yield* nearestTo(from);
  const [, touching] = spread(to, ({ name }) => name !== undefined);
  for (const separator of pending) {
    const [side] = spread(from, (vertex) => separator.has(vertex));
    for (const member of separator) if (!touching.has(member)) yield* nearestTo([...side, member]);
  }
}
