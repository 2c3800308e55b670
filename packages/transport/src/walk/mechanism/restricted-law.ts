// A rule restricts a distribution, and ranks are read within what is left. Clipping would pile people on the boundary.
import { type Allowed, isAllowed, nearestAllowed, type Span } from "../values/spans.js";
import { insideUnit, type Law } from "./law.js";

/** A learner that gives the allowed values less than this says nothing about their order. */
const LEAST_MASS = 1e-6;
/** Each span costs two questions to the learner. With more, only the outer bounds shape the distribution. */
const MOST_SPANS = 32;

/** For each restricted row, the intervals of the whole law's ranks that its spans hold. */
function allowedRanks(law: Law, allowed: Allowed): Allowed {
  const asked = allowed.map((spans = []): readonly Span[] =>
    spans.length > MOST_SPANS ? [[spans[0][0], spans[spans.length - 1][1]]] : spans,
  );
  const [from, to] = [0, 1].map((side) => {
    const [ranks, places, owners, edges]: number[][] = [[], [], [], []];
    for (let row = 0; row < asked.length; row++) {
      for (const span of asked[row]) {
        if (Number.isFinite(span[side])) {
          places.push(ranks.length);
          owners.push(row);
          edges.push(span[side]);
        }
        ranks.push(side);
      }
    }
    const found = edges.length > 0 ? law.take(new Int32Array(owners)).ranks(new Float64Array(edges))[side] : [];
    for (let i = 0; i < found.length; i++) ranks[places[i]] = found[i];
    return ranks;
  });
  let next = 0;
  return asked.map((spans) => {
    const intervals = spans.map((): Span => [from[next], Math.max(from[next], to[next++])]);
    return massBelow(intervals, 1) >= LEAST_MASS ? intervals : undefined;
  });
}

function massBelow(intervals: readonly Span[], rank: number): number {
  let mass = 0;
  for (let i = 0; i < intervals.length; i++) mass += Math.max(0, Math.min(rank, intervals[i][1]) - intervals[i][0]);
  return mass;
}

function rankInWhole(intervals: readonly Span[], level: number): number {
  let left = level * massBelow(intervals, 1);
  for (const [from, to] of intervals) {
    if (left <= to - from) return from + left;
    left -= to - from;
  }
  return intervals[intervals.length - 1][1];
}

function restrictLevels(table: Float64Array, classes: number, allowed: Allowed): Float64Array {
  for (const [row, spans] of allowed.entries()) {
    if (!spans) continue;
    const kept = table
      .subarray(row * classes, (row + 1) * classes)
      .map((chance, level) => (isAllowed(spans, level) ? chance : 0));
    const total = kept.reduce((sum, chance) => sum + chance, 0);
    // A rule outranks the wish for levels that the group has.
    const chances = total > 0 ? kept : kept.map((_, level) => Number(isAllowed(spans, level)));
    const scale = 1 / chances.reduce((sum, chance) => sum + chance, 0);
    table.set(
      chances.map((chance) => chance * scale),
      row * classes,
    );
  }
  return table;
}

export function restrictLaw(law: Law, allowed: Allowed | undefined): Law {
  if (!allowed?.some(Boolean)) return law;
  let found: Allowed | undefined;
  const perRow = (
    values: Float64Array,
    convert: (intervals: readonly Span[], value: number) => number,
  ): Float64Array => {
    found ??= allowedRanks(law, allowed);
    return values.map((value, row) => (found?.[row] ? convert(found[row], value) : value));
  };
  const within = (ranks: Float64Array): Float64Array =>
    perRow(ranks, (intervals, rank) => massBelow(intervals, rank) / massBelow(intervals, 1));
  return {
    support: (row) => law.support(row),
    spreads: () => law.spreads(),
    ranks: (values) => law.ranks(values).map(within) as [Float64Array, Float64Array],
    at: (levels) => law.at(perRow(levels, (intervals, level) => insideUnit(rankInWhole(intervals, level)))),
    settle: (...args) => law.settle(...args).map((value, row) => nearestAllowed(law.support(row), allowed[row], value)),
    probabilities: (classes) => restrictLevels(law.probabilities(classes), classes, allowed),
    take: (rows) =>
      restrictLaw(
        law.take(rows),
        Array.from(rows, (row) => allowed[row]),
      ),
  };
}
