// The values of one column that a condition allows, given what is known of the others.

import { between, type Estimate, type Expression, estimate, known } from "@fair/core/internal";
import { type Grid, placeOf, valueAt } from "../walk/values/grid.js";
import { MARGIN, type Span } from "../walk/values/spans.js";

/** Where to look for a column's values. */
export interface Search {
  readonly slot: number;
  readonly range: Span;
  readonly grid?: Grid;
  readonly hasLevels: boolean;
}

/** One bound takes about a hundred looks. Only a rule such as `x - x == 0`, which ranges cannot decide, needs more. */
const MOST_LOOKS = 4000;
/** Without a grid, halving stops where two values are equal for a comparison, or as good as zero in the range. */
const RELATIVE_WIDTH = 2e-15;
const WIDTH_AT_ZERO = 1e-24;

/** The range as places on the grid, or as it is without one. */
function placesOf({ range: [low, high], grid }: Search): Span {
  return grid ? [Math.ceil(placeOf(grid, low)), Math.floor(placeOf(grid, high))] : [low, high];
}

const toValue = ({ grid }: Search, place: number): number => (grid ? valueAt(grid, place) : place);

/** Halves the range until the condition is decided, and gives the allowed places in order, from either end. */
function* allowedParts(condition: Expression, row: Estimate[], search: Search, isUpward: boolean): Generator<Span> {
  const { slot, range, grid } = search;
  const tiny = grid ? 0 : WIDTH_AT_ZERO * (range[1] - range[0]);
  const pending: Span[] = [placesOf(search)];
  for (let looks = 0; pending.length > 0; looks++) {
    const [from, to] = pending.pop() as Span;
    if (!(from <= to)) continue;
    const middle = grid ? Math.floor(from + (to - from) / 2) : from + (to - from) / 2;
    const isPoint = to - from <= RELATIVE_WIDTH * Math.abs(middle) + tiny || looks > MOST_LOOKS;
    row[slot] = isPoint ? known(toValue(search, middle)) : between(toValue(search, from), toValue(search, to));
    const { low, high } = estimate(condition, row);
    if (high === 0) continue;
    // What is still undecided at a single value depends on another column's range, and so is possible.
    if (low === 1 || isPoint) yield [from, to];
    else {
      const [lower, upper]: Span[] = [
        [from, middle],
        [grid ? middle + 1 : middle, to],
      ];
      pending.push(...(isUpward ? [upper, lower] : [lower, upper]));
    }
  }
}

function toValues([from, to]: Span, search: Search): Span {
  if (search.grid) return [toValue(search, from), toValue(search, to)];
  const [low, high] = [from + MARGIN * Math.abs(from), to - MARGIN * Math.abs(to)];
  return low <= high ? [low, high] : [from + (to - from) / 2, from + (to - from) / 2];
}

/** A span that reaches an end of the range is not bounded there by the condition. */
function openEnded(places: Span, search: Search): Span {
  const [[first, last], [low, high]] = [placesOf(search), toValues(places, search)];
  const isPoint = places[0] === places[1];
  return [
    places[0] === first && !isPoint ? Number.NEGATIVE_INFINITY : low,
    places[1] === last && !isPoint ? Number.POSITIVE_INFINITY : high,
  ];
}

/** Every allowed value, in ascending spans. Other columns that are ranges cost a look at each value. */
export function allowedSpans(condition: Expression, row: readonly Estimate[], search: Search): Span[] {
  const spans: [number, number][] = [];
  for (const [from, to] of allowedParts(condition, [...row], search, true)) {
    const last = spans.at(-1);
    if (last && from <= last[1] + (search.grid ? 1 : 0)) last[1] = to;
    else spans.push([from, to]);
  }
  return spans.map((span) => openEnded(span, search));
}

/** From the least to the greatest value that some values of the columns that are ranges may allow. */
export function possibleSpan(condition: Expression, row: readonly Estimate[], search: Search): Span | undefined {
  const endOf = (side: 0 | 1): number | undefined => {
    const end = placesOf(search)[side];
    // Most ends are possible themselves, which one look shows.
    if (estimate(condition, row.with(search.slot, known(toValue(search, end)))).high === 1) return end;
    return allowedParts(condition, [...row], search, side === 0).next().value?.[side];
  };
  const [from, to] = [endOf(0), endOf(1)];
  return from === undefined || to === undefined ? undefined : openEnded([from, to], search);
}
