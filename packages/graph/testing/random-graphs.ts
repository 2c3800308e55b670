import fc from "fast-check";
import { createGraph, type Graph } from "../src/index.js";

/** A seeded stream of uniform numbers (Park and Miller). */
export function uniforms(seed: number): () => number {
  let state = (Math.abs(seed) % 2_147_483_646) + 1;
  const next = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  for (let i = 0; i < 3; i++) next();
  return next;
}

/** A graph whose causal order is unrelated to the order of its names. */
export function randomGraph(random: () => number, size: number, arrows: number, arcs: number): Graph {
  const keyed = Array.from({ length: size }, (_, i) => ({ name: String.fromCharCode(97 + i), key: random() }));
  const nodes = keyed.sort((a, b) => a.key - b.key).map(({ name }) => name);
  const pairs = nodes.flatMap((later, j) => nodes.slice(0, j).map((earlier) => [earlier, later]));
  const some = (share: number): string[][] => pairs.filter(() => random() < share);
  return createGraph({ nodes, directed: some(arrows), bidirected: some(arcs) });
}

/** Runs a check on random graphs of 3 to `most` variables. A failure reports the seed. */
export function forRandomGraphs(runs: number, most: number, check: (graph: Graph, random: () => number) => void): void {
  const property = fc.property(fc.noBias(fc.integer({ min: 1 })), (seed) => {
    const random = uniforms(seed);
    const size = 3 + Math.floor(random() * (most - 2));
    check(randomGraph(random, size, 0.25 + 0.4 * random(), 0.35 * random()), random);
  });
  fc.assert(property, { seed: 1, numRuns: runs });
}

export function subsets<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: 2 ** items.length }, (_, bits) => items.filter((_item, i) => bits & (1 << i)));
}

/** The error that a call throws. */
export function errorOf(call: () => unknown): Error & { code: string; details: { path: string[]; column?: string } } {
  try {
    call();
  } catch (error) {
    return error as ReturnType<typeof errorOf>;
  }
  throw new Error("The call did not throw.");
}
