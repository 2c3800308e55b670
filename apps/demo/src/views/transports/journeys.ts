import type { Point, TransportPath } from "@fair/plot";
import { explainScore, gaussianMap, knotheRosenblattMap, twoGaussians } from "@fair/transport";

export const world = twoGaussians({ sourceRows: 1500, targetRows: 1500 });

const { source, target } = world;
const METHODS = [
  {
    label: "x1 first, then x2",
    transport: knotheRosenblattMap(source, target, { order: [0, 1] }),
    order: ["x1", "x2"],
  },
  {
    label: "x2 first, then x1",
    transport: knotheRosenblattMap(source, target, { order: [1, 0] }),
    order: ["x2", "x1"],
  },
  { label: "Optimal transport", transport: gaussianMap(source, target), order: undefined },
];

export interface Journey extends TransportPath {
  readonly twin: Point;
  /** The person as observed, and then after each step. */
  readonly points: readonly (Point & { label: string; score: number })[];
}

/** Each method's way from a person of group 0 to their twin. Optimal transport moves both features at once. */
export function journeysOf(person: Point): Promise<Journey[]> {
  const observed = { s: 0, x1: person.x, x2: person.y };
  const journeys = METHODS.map(async ({ label, transport, order }): Promise<Journey> => {
    const [x1, x2] = transport.map([person.x, person.y]);
    const options = { protectedAttribute: "s", columns: order ?? ["x1", "x2"], score: world.score };
    const [{ before, steps }] = (await explainScore([observed], [{ s: 1, x1, x2 }], options)).people;
    const [relabelled, halfway, arrived] = steps;
    const twin = { x: x1, y: x2 };
    const corner = halfway.variable === "x1" ? { ...person, x: x1 } : { ...person, y: x2 };
    const stops = [
      { ...person, label: "As recorded", score: before },
      { ...person, label: "Group label changed", score: relabelled.score },
      ...(order ? [{ ...corner, label: `${halfway.variable} moved`, score: halfway.score }] : []),
      { ...twin, label: order ? `${arrived.variable} moved` : "Both moved at once", score: arrived.score },
    ];
    return { label, twin, points: stops };
  });
  return Promise.all(journeys);
}
