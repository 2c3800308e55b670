// One variable's turn: each person's rank in their own world, and the value at that rank in their twin's.
import { deriveSeed, FairError, keyedUniform } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { Features } from "@fair/quantile";
import { type Lottery, lotteriesIn, takeFeatures, takeValues, type View } from "@fair/quantile/internal";
import { anchorLaw } from "./mechanism/anchored-law.js";
import type { CheckedModel } from "./mechanism/checked-model.js";
import { conditionalOf } from "./mechanism/conditional.js";
import { type Journey, type Law, lawOf } from "./mechanism/law.js";
import { findRanks, valuesAtRanks } from "./mechanism/match-ranks.js";
import { type Mechanism, supportIn, typicalSpread } from "./mechanism/mechanism.js";
import { mixLaws, mixLotteries } from "./mechanism/mixed-law.js";
import { type Levels, moveCategories } from "./mechanism/move-categories.js";
import { restrictLaw } from "./mechanism/restricted-law.js";
import { HAS_VALUE } from "./records/blanks.js";
import { schemaOf, stateName } from "./records/layout.js";
import { placesIn } from "./records/level-order.js";
import { rareCodesOf } from "./records/rare-levels.js";
import { rowsWhere, valuesOf } from "./records/records.js";
import { scatterRows } from "./records/rows.js";
import { determinedValue, isPastAnchor, withinBounds } from "./values/settle.js";
import { type Allowed, isAllowed, nearestAllowed, type Span } from "./values/spans.js";
import { roundAverage } from "./values/support.js";
import type { Worlds } from "./worlds.js";

/** Where rows stand: their conditioning sets, with a group as each row's stratum, and what the rules allow there. */
export interface Place {
  readonly x: Features;
  readonly allowed?: Allowed;
}

/** Twins are looked up in one place, or for a barycenter in one for each group, each with its share. */
export interface Turn extends Pick<Journey, "stream" | "rankCorrelation"> {
  readonly own: Place;
  readonly targets: readonly (Place & { readonly share: number })[];
}

/** A person whose two worlds are the same is their own twin, exactly, however loosely ranks are kept. */
function isSame(own: Place, twin: Place, row: number): boolean {
  if (own.x.strata?.[row] !== twin.x.strata?.[row]) return false;
  const { columns } = own.x;
  for (let j = 0; j < columns.length; j++) {
    if (!Object.is(columns[j].values[row], twin.x.columns[j].values[row])) return false;
  }
  return String(own.allowed?.[row]) === String(twin.allowed?.[row]);
}

/** A loop of its own, since `rowsWhere` would call two closures for every row of every turn. */
function rowsToMove(observed: Float64Array, { own, targets }: Turn): Int32Array {
  const rows = new Int32Array(observed.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    let same = 0;
    while (same < targets.length && isSame(own, targets[same], row)) same++;
    if (same < targets.length && !Number.isNaN(observed[row])) rows[count++] = row;
  }
  return count === rows.length ? rows : rows.slice(0, count);
}

/** Allowed level codes as places in their order. */
function inPlaces(order: Int32Array, spans: readonly Span[]): Span[] {
  const runs: [number, number][] = [];
  for (const [place, code] of order.entries()) {
    if (!isAllowed(spans, code)) continue;
    const last = runs.at(-1);
    if (last?.[1] === place - 1) last[1] = place;
    else runs.push([place, place]);
  }
  return runs;
}

const takeRows = (x: Features, rows: Int32Array): Features => (rows.length === x.rowCount ? x : takeFeatures(x, rows));

function lawAt(
  mechanism: Mechanism,
  model: CheckedModel,
  view: View,
  worlds: Worlds,
  place: Place,
  rows: Int32Array,
): Law {
  const { anchor, bounds, order } = mechanism;
  const x = takeRows(place.x, rows);
  const spans = place.allowed && Array.from(rows, (row) => place.allowed?.[row]);
  const allowed = order ? spans?.map((codes) => codes && inPlaces(order, codes)) : spans;
  const law = lawOf(mechanism, model, x);
  if (!anchor) return restrictLaw(law, allowed);
  const parent = x.columns.find(({ name }) => name === anchor.parent)?.values as Float64Array;
  // The learner knows who sits at the anchor as 1, and everyone else as 0.
  const off = conditionalOf(mechanism, view, 0, true).cdf(
    x,
    parent.map(() => 0.5),
  );
  const isExempt = (row: number): boolean =>
    bounds !== undefined && isPastAnchor(mechanism, worlds.pair(mechanism, row));
  const points = parent.map((value, i) =>
    isExempt(rows[i]) ? Number.NaN : value + (anchor.offsets?.[x.strata?.[i] as number] ?? anchor.offset),
  );
  const spike = { points, chances: off.map((chance) => 1 - chance) };
  return anchorLaw(law, { ...spike, side: anchor.side }, allowed);
}

/** The rows that move, each with its laws. */
interface Lookup extends Journey {
  readonly rows: Int32Array;
  readonly targets: readonly Law[];
}

/** Whether a variable goes by lotteries must not depend on the rows at hand, or their twins would too. */
function lotteriesOf(
  mechanism: Mechanism,
  { book }: Worlds,
  { own, targets }: Turn,
  rows: Int32Array,
): Levels["lotteries"] {
  const { shares, strata, variable } = mechanism;
  const isPlain = shares.length === 1 && !strata && !book.names.includes(variable);
  const lotteries = isPlain && lotteriesIn(shares[0].model);
  if (!lotteries) return undefined;
  const lotteryAt = ({ x }: Place): Lottery =>
    lotteries(takeRows(x, rows), (group) => supportIn(mechanism, group).atoms);
  return [
    lotteryAt(own),
    mixLotteries(
      targets.map(lotteryAt),
      targets.map(({ share }) => share),
    ),
  ];
}

function moveLevels(mechanism: Mechanism, worlds: Worlds, turn: Turn, lookup: Lookup): [Float64Array, Float64Array?] {
  const { order, support, rule } = mechanism;
  const { kind, levels = [] } = schemaOf(worlds.layout, mechanism.variable);
  const target = mixLaws(
    lookup.targets,
    turn.targets.map(({ share }) => share),
    support,
  );
  const places = order && placesIn(order);
  const journey = places ? { ...lookup, values: lookup.values.map((code) => places[code]) } : lookup;
  const toCodes = (twins: Float64Array): Float64Array => (order ? twins.map((place) => order[place]) : twins);
  if (rule !== "rank") {
    const closed = [...rareCodesOf(levels)].map((code) => places?.[code] ?? code);
    const lotteries = lotteriesOf(mechanism, worlds, turn, lookup.rows);
    return [toCodes(moveCategories(mechanism, journey, target, { classes: levels.length, closed, lotteries }))];
  }
  const ranks = findRanks(journey);
  // A yes or no reports its rank in the order of its levels, whichever way round it was drawn.
  const isReversed = kind === "binary" && order?.[0] === 1;
  return [toCodes(valuesAtRanks(support, journey, ranks, target)), isReversed ? ranks.map((rank) => 1 - rank) : ranks];
}

/** With several targets, a number is the weighted mean of its twins in each. */
function moveNumbers(mechanism: Mechanism, worlds: Worlds, turn: Turn, lookup: Lookup): [Float64Array, Float64Array] {
  const { support } = mechanism;
  const { rows, values, keys, targets } = lookup;
  const ranks = findRanks(lookup);
  if (targets.length === 1) return [valuesAtRanks(support, lookup, ranks, targets[0]), ranks];
  const [mean, agreed] = [values.map(() => 0), values.slice()];
  // Every target is read at the twin's rank, the own group too, or the mean would be narrower than the barycenter.
  const keepsRank = (turn.rankCorrelation ?? 1) === 1;
  for (const [k, place] of turn.targets.entries()) {
    for (const [i, found] of valuesAtRanks(support, lookup, ranks, targets[k]).entries()) {
      const due = determinedValue(mechanism, place.x.strata?.[rows[i]] as number, worlds.pair(mechanism, rows[i]));
      const twin = keepsRank && isSame(turn.own, place, rows[i]) ? values[i] : Number.isNaN(due) ? found : due;
      mean[i] += place.share * twin;
      agreed[i] = k === 0 || twin === agreed[i] ? twin : Number.NaN;
    }
  }
  const [stream, spread] = [deriveSeed(turn.stream, "rounding"), typicalSpread(mechanism)];
  const twins = mean.map((value, i) => {
    if (!Number.isNaN(agreed[i])) return agreed[i];
    const rounded = roundAverage(support, value, { start: value, draw: keyedUniform(stream, keys[i]), spread });
    const bounded = withinBounds(mechanism, rounded, worlds.pair(mechanism, rows[i]));
    return nearestAllowed(support, turn.targets[0].allowed?.[rows[i]], bounded);
  });
  return [twins, ranks];
}

/** Gives the twins whose parents determine them those values, where the rules allow. */
function followParents(
  mechanism: Mechanism,
  worlds: Worlds,
  place: Place,
  rows: Int32Array,
  twins: Float64Array,
): void {
  for (const row of rows) {
    const due = determinedValue(mechanism, place.x.strata?.[row] as number, worlds.pair(mechanism, row));
    if (!Number.isNaN(due) && isAllowed(place.allowed?.[row], due)) twins[row] = due;
  }
}

function checkFinite(variable: string, observed: Float64Array, rows: Int32Array, twins: Float64Array): void {
  for (let i = 0; i < rows.length; i++) {
    if (Number.isFinite(twins[rows[i]])) continue;
    const message = `The twin of the value ${observed[rows[i]]} in ${quote(variable)} is too large to be a number. Check that value.`;
    throw new FairError("invalid-cell", message, { column: variable });
  }
}

/** A rare level's label is not known, so a twin who would enter one gets the nearest other, or stays. */
function avoidRareLevels(
  levels: readonly string[],
  observed: Float64Array,
  rows: Int32Array,
  twins: Float64Array,
): void {
  const rare = rareCodesOf(levels);
  for (const row of rare.size > 0 ? rows : []) {
    if (!rare.has(twins[row])) continue;
    const open = [...levels.keys()].filter((code) => !rare.has(code) || code === observed[row]);
    twins[row] = open.sort((a, b) => Math.abs(a - twins[row]) - Math.abs(b - twins[row]))[0] ?? Number.NaN;
  }
}

/** The twins of some rows, whose values are `values`, and their ranks. */
function moveRows(
  mechanism: Mechanism,
  view: View,
  worlds: Worlds,
  turn: Turn,
  { rows, values }: Pick<Lookup, "rows" | "values">,
): [Float64Array, Float64Array?] {
  const classes = schemaOf(worlds.layout, mechanism.variable).levels?.length ?? 0;
  const model = conditionalOf(mechanism, view, classes);
  const lookup: Lookup = {
    own: lawAt(mechanism, model, view, worlds, turn.own, rows),
    targets: turn.targets.map((place) => lawAt(mechanism, model, view, worlds, place, rows)),
    rows,
    values,
    keys: takeValues(worlds.records.keys, rows),
    stream: turn.stream,
    rankCorrelation: turn.rankCorrelation,
  };
  return (classes > 0 ? moveLevels : moveNumbers)(mechanism, worlds, turn, lookup);
}

/** It changes nothing, so it can be run again when a model has made it wait. */
export function moveVariable(
  mechanism: Mechanism,
  view: View,
  worlds: Worlds,
  turn: Turn,
): { twins: Float64Array; ranks: Float64Array } {
  const { variable, dependence, support } = mechanism;
  const { targets } = turn;
  const { levels } = schemaOf(worlds.layout, variable);
  const observed = valuesOf(worlds.records, variable);
  const states = worlds.moved.get(stateName(variable));
  const twins = states
    ? observed.map((value, row) => (states[row] === HAS_VALUE ? value : Number.NaN))
    : observed.slice();
  const ranks = new Float64Array(twins.length).fill(Number.NaN);
  const finish = (rows: Int32Array, moved: Float64Array): void => {
    scatterRows(moved, 1, rows, twins);
    if (dependence && (targets.length === 1 || dependence.group === undefined)) {
      followParents(mechanism, worlds, targets[0], rows, twins);
    }
    checkFinite(variable, observed, rows, twins);
    if (levels) avoidRareLevels(levels, observed, rows, twins);
  };
  const rows = rowsToMove(twins, turn);
  const [moved, found] = moveRows(mechanism, view, worlds, turn, { rows, values: takeValues(observed, rows) });
  if (found) scatterRows(found, 1, rows, ranks);
  finish(rows, moved);
  const filled = states && rowsWhere(twins.length, (row) => states[row] === HAS_VALUE && Number.isNaN(observed[row]));
  if (filled?.length) {
    // Whoever leaves a blank draws a rank, which is to keep nothing of that of any value.
    const middle = levels ? 0 : support.min + (support.max - support.min) / 2;
    const values = new Float64Array(filled.length).fill(middle);
    finish(filled, moveRows(mechanism, view, worlds, { ...turn, rankCorrelation: 0 }, { rows: filled, values })[0]);
  }
  return { twins, ranks };
}
