// Looks for two parents whose effects multiply. Trees could only draw that as a staircase.
import { log } from "../../portable-math.js";
import { belief, COSTS, evidenceOf } from "../evidence.js";
import { dot, sum, sumSquares, times } from "../vectors.js";

/** One of the two must be among this many strongest parents, and a search finds at most as many products. */
const LEADERS = 4;

export interface Found {
  readonly pair: [number, number];
  /** The precision of its slope's prior, as a share of its information. */
  readonly shrinkage: number;
}

/** `lines` has the first line of each parent that has one, strongest first. */
export function findProducts(
  lines: ReadonlyMap<number, Float64Array>,
  residuals: Float64Array,
  weights: Float64Array,
  known: readonly (readonly number[])[],
): Found[] {
  const ranked = [...lines];
  const weighted = times(residuals, weights);
  const [mass, total] = [sum(weights), sum(weighted)];
  const [pulls, masses, squares] = [0, 1, 2].map(() => new Float64Array(weights.length));
  const tried = ranked.slice(0, LEADERS).flatMap(([a, line], rank) => {
    times(weighted, line, pulls);
    times(times(weights, line, masses), line, squares);
    const others = ranked.slice(rank + 1).filter(([b]) => !known.some((pair) => pair.includes(a) && pair.includes(b)));
    return others.map(([b, other]) => {
      const mean = dot(masses, other) / mass;
      const pull = dot(pulls, other) - mean * total;
      const information = sumSquares(squares, other) - mean * mean * mass;
      return { pair: [a, b] as [number, number], square: information > 1e-9 * mass ? (pull * pull) / information : 0 };
    });
  });
  return tried
    .sort((x, y) => y.square - x.square)
    .slice(0, LEADERS)
    .flatMap(({ pair, square }) => {
      const weight = belief(evidenceOf(square) - COSTS.shared - log(tried.length + 1));
      return weight > 0 ? [{ pair, shrinkage: (1 + 1 / (square * square) - weight) / weight }] : [];
    });
}
