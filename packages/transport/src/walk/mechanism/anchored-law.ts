// A law with a spike at another column's value: a share of people sit there, and the rest follow a law of their own.
import { takeValues } from "@fair/quantile/internal";
import { type Allowed, ANY_VALUE, isAllowed, spansBeside } from "../values/spans.js";
import { insideUnit, type Law } from "./law.js";
import { restrictLaw } from "./restricted-law.js";

/** Where each row's spike is, which is NaN if its parent is missing, and the chance of sitting there. */
export interface Spike {
  readonly points: Float64Array;
  readonly chances: Float64Array;
  readonly side: number;
}

/** What rules and a bounding anchor leave to the people who are not at the anchor. */
export function besideAnchor(
  law: Pick<Law, "support">,
  { points, side }: Omit<Spike, "chances">,
  allowed?: Allowed,
): Allowed {
  return Array.from(points, (point, row) =>
    side === 0 || Number.isNaN(point)
      ? allowed?.[row]
      : spansBeside(law.support(row), allowed?.[row] ?? ANY_VALUE, point, side),
  );
}

function mix(rest: Law, spike: Spike): Law {
  const { points, chances, side } = spike;
  const restBelowSpike = (): Float64Array =>
    side === 0 ? rest.ranks(points.map((point) => point || 0))[0] : points.map(() => Number(side > 0));
  return {
    support: (row) => rest.support(row),
    spreads: () => rest.spreads(),
    probabilities: (classes) => rest.probabilities(classes),
    ranks(values) {
      const [below, upTo] = rest.ranks(values);
      const start = side === 0 ? below : restBelowSpike();
      const mixed = (ranks: Float64Array, end: number): Float64Array =>
        ranks.map((rank, row) => {
          const [chance, isAtSpike] = [chances[row], values[row] === points[row]];
          return isAtSpike
            ? (1 - chance) * start[row] + end * chance
            : (1 - chance) * rank + (values[row] > points[row] ? chance : 0);
        });
      return [mixed(below, 0), mixed(upTo, 1)];
    },
    at(levels) {
      const starts = restBelowSpike().map((rank, row) => (1 - chances[row]) * rank);
      const inRest = levels.map((level, row) =>
        insideUnit((level > starts[row] ? level - chances[row] : level) / (1 - chances[row]) || 0),
      );
      const isAtSpike = (row: number): boolean =>
        levels[row] > starts[row] && levels[row] <= starts[row] + chances[row];
      return rest.at(inRest).map((value, row) => (isAtSpike(row) ? points[row] : value));
    },
    settle: (answers, ...others) =>
      rest
        .settle(answers, ...others)
        .map((value, row) =>
          chances[row] === 1 || (answers[row] === points[row] && chances[row] > 0) ? points[row] : value,
        ),
    take: (rows) =>
      mix(rest.take(rows), { points: takeValues(points, rows), chances: takeValues(chances, rows), side }),
  };
}

export function anchorLaw(rest: Law, spike: Spike, allowed: Allowed | undefined): Law {
  const beside = besideAnchor(rest, spike, allowed);
  const chances = spike.chances.map((chance, row) => {
    if (Number.isNaN(spike.points[row]) || !isAllowed(allowed?.[row], spike.points[row])) return 0;
    return beside[row]?.length === 0 ? 1 : chance;
  });
  return mix(restrictLaw(rest, beside), { ...spike, chances });
}
