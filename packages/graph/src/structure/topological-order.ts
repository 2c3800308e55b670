// Kahn's algorithm, with a heap so that ties break the same way whatever order the edges came in.
import { FairError } from "../errors.js";
import { showAll } from "../wording.js";

interface Arrows {
  parents(variable: string): readonly string[];
  children(variable: string): readonly string[];
}

function push(heap: number[], value: number): void {
  let at = heap.length;
  for (; at > 0 && heap[(at - 1) >> 1] > value; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = value;
}

function popLeast(heap: number[]): number {
  const least = heap[0];
  const last = heap.pop() as number;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (heap[child + 1] < heap[child]) child++;
    if (last <= heap[child]) break;
    heap[at] = heap[child];
    at = child;
  }
  if (heap.length > 0) heap[at] = last;
  return least;
}

/** Every variable left over has a parent left over, so going from parent to parent must come round. */
function cycleError(arrows: Arrows, leftOver: ReadonlySet<string>): FairError {
  const trail = new Map<string, number>();
  let [at] = leftOver;
  while (!trail.has(at)) {
    trail.set(at, trail.size);
    at = arrows.parents(at).find((parent) => leftOver.has(parent)) as string;
  }
  const path = [...[...trail.keys()].slice(trail.get(at)), at].reverse();
  const message = `The graph has a cycle: ${showAll(path, " -> ")}. Remove an edge, or use <-> for a hidden common cause.`;
  return new FairError("cyclic-graph", message, { path });
}

/** Puts parents before children. Among variables that are ready, the earliest in `preferred` goes first. */
export function sortTopologically(arrows: Arrows, preferred: readonly string[]): string[] {
  const rank = new Map(preferred.map((variable, index) => [variable, index]));
  const waiting = preferred.map((variable) => arrows.parents(variable).length);
  const ready = [...preferred.keys()].filter((index) => waiting[index] === 0);
  const order: string[] = [];
  while (ready.length > 0) {
    const variable = preferred[popLeast(ready)];
    order.push(variable);
    for (const child of arrows.children(variable)) {
      const index = rank.get(child) as number;
      if (--waiting[index] === 0) push(ready, index);
    }
  }
  if (order.length === preferred.length) return order;
  throw cycleError(arrows, new Set(preferred.filter((_, index) => waiting[index] > 0)));
}
