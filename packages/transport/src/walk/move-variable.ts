// One variable's turn: each person's rank in their own world, and the value at that rank in their twin's.
import { deriveSeed, FairError, keyedUniform } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { Features } from "@fair/quantile";
import { takeFeatures, takeValues, type View } from "@fair/quantile/internal";
import { anchorLaw } from "./mechanism/anchored-law.js";
import { conditionalOf } from "./mechanism/conditional.js";
import { type Journey, type Law, lawOf } from "./mechanism/law.js";
import { findRanks, placesIn, valuesAtRanks } from "./mechanism/match-ranks.js";
import { type Mechanism, typicalSpread } from "./mechanism/mechanism.js";
import { mixLaws } from "./mechanism/mixed-law.js";
import { moveCategories } from "./mechanism/move-categories.js";
import { restrictLaw } from "./mechanism/restricted-law.js";
import { schemaOf } from "./records/layout.js";
import { rowsWhere, valuesOf } from "./records/records.js";
import { determinedValue, withinAnchor } from "./values/settle.js";
import { type Allowed, isAllowed, nearestAllowed, type Span } from "./values/spans.js";
import { roundAverage } from "./values/support.js";
import type { Worlds } from "./worlds.js";

/** Where rows stand: their conditioning sets, with a group as each row's stratum, and what the rules allow there. */
export interface Place {
  readonly x: Features;
  readonly allowed?: Allowed;
}

/** Twins are looked up in one place, or for a barycenter in one for each group, each with its share. */
export interface Turn {
  readonly own: Place;
  readonly targets: readonly (Place & { readonly share: number })[];
  /** The seed of this variable's draws. */
  readonly stream: number;
}

/** A person whose two worlds are the same is their own twin, exactly. */
function isSame(own: Place, twin: Place, row: number): boolean {
  return (
    own.x.strata?.[row] === twin.x.strata?.[row] &&
    own.x.columns.every(({ values }, i) => Object.is(values[row], twin.x.columns[i].values[row])) &&
    String(own.allowed?.[row]) === String(twin.allowed?.[row])
  );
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

function lawAt(mechanism: Mechanism, view: View, classes: number, place: Place, rows: Int32Array): Law {
  const { anchor, order } = mechanism;
  const x = rows.length === place.x.rowCount ? place.x : takeFeatures(place.x, rows);
  const spans = place.allowed && Array.from(rows, (row) => place.allowed?.[row]);
  const allowed = order ? spans?.map((codes) => codes && inPlaces(order, codes)) : spans;
  const law = lawOf(mechanism, conditionalOf(mechanism, view, classes), x);
  if (!anchor) return restrictLaw(law, allowed);
  const parent = x.columns.find(({ name }) => name === anchor.parent)?.values as Float64Array;
  // The learner knows who sits at the anchor as 1, and everyone else as 0.
  const off = conditionalOf(mechanism, view, 0, true).cdf(
    x,
    parent.map(() => 0.5),
  );
  const spike = { points: parent.map((value) => value + anchor.offset), chances: off.map((chance) => 1 - chance) };
  return anchorLaw(law, { ...spike, side: anchor.side }, allowed);
}

/** The rows that move, each with its laws. */
interface Lookup extends Journey {
  readonly rows: Int32Array;
  readonly targets: readonly Law[];
}

function moveLevels(mechanism: Mechanism, turn: Turn, lookup: Lookup, classes: number): [Float64Array, Float64Array?] {
  const { order, support, rule } = mechanism;
  const target = mixLaws(
    lookup.targets,
    turn.targets.map(({ share }) => share),
    support,
  );
  if (rule !== "rank") return [moveCategories(mechanism, lookup, target, classes)];
  const places = order && placesIn(order);
  const journey = places ? { ...lookup, values: lookup.values.map((code) => places[code]) } : lookup;
  const ranks = findRanks(journey);
  const twins = valuesAtRanks(support, journey, ranks, target);
  return [order ? twins.map((place) => order[place]) : twins, ranks];
}

/** With several targets, a number is the weighted mean of its twins in each. */
function moveNumbers(mechanism: Mechanism, worlds: Worlds, turn: Turn, lookup: Lookup): [Float64Array, Float64Array] {
  const { support } = mechanism;
  const { rows, values, keys, targets } = lookup;
  const ranks = findRanks(lookup);
  if (targets.length === 1) return [valuesAtRanks(support, lookup, ranks, targets[0]), ranks];
  const [mean, agreed] = [values.map(() => 0), values.slice()];
  for (const [k, place] of turn.targets.entries()) {
    for (const [i, found] of valuesAtRanks(support, lookup, ranks, targets[k]).entries()) {
      const due = determinedValue(mechanism, place.x.strata?.[rows[i]] as number, worlds.pair(mechanism, rows[i]));
      const twin = isSame(turn.own, place, rows[i]) ? values[i] : Number.isNaN(due) ? found : due;
      mean[i] += place.share * twin;
      agreed[i] = k === 0 || twin === agreed[i] ? twin : Number.NaN;
    }
  }
  const [stream, spread] = [deriveSeed(turn.stream, "rounding"), typicalSpread(mechanism)];
  const twins = mean.map((value, i) => {
    if (!Number.isNaN(agreed[i])) return agreed[i];
    const rounded = roundAverage(support, value, { start: value, draw: keyedUniform(stream, keys[i]), spread });
    const bounded = withinAnchor(mechanism, rounded, worlds.pair(mechanism, rows[i]));
    return nearestAllowed(support, turn.targets[0].allowed?.[rows[i]], bounded);
  });
  return [twins, ranks];
}

/** It changes nothing, so it can be run again when a model has made it wait. */
export function moveVariable(
  mechanism: Mechanism,
  view: View,
  worlds: Worlds,
  turn: Turn,
): { twins: Float64Array; ranks: Float64Array } {
  const { variable, dependence } = mechanism;
  const { own, targets, stream } = turn;
  const observed = valuesOf(worlds.records, variable);
  const moves = (row: number): boolean =>
    !Number.isNaN(observed[row]) && !targets.every((place) => isSame(own, place, row));
  const rows = rowsWhere(observed.length, moves);
  const classes = schemaOf(worlds.layout, variable).levels?.length ?? 0;
  const [ownLaw, ...laws] = [own, ...targets].map((place) => lawAt(mechanism, view, classes, place, rows));
  const [values, keys] = [observed, worlds.records.keys].map((column) => takeValues(column, rows));
  const lookup: Lookup = { own: ownLaw, targets: laws, rows, values, keys, stream };
  const [moved, found] =
    classes > 0 ? moveLevels(mechanism, turn, lookup, classes) : moveNumbers(mechanism, worlds, turn, lookup);
  const follows = dependence && (targets.length === 1 || dependence.group === undefined);
  const [{ x, allowed }] = targets;
  const twins = observed.slice();
  const ranks = new Float64Array(twins.length).fill(Number.NaN);
  for (const [i, row] of rows.entries()) {
    const due = follows
      ? determinedValue(mechanism, x.strata?.[row] as number, worlds.pair(mechanism, row))
      : Number.NaN;
    twins[row] = Number.isNaN(due) || !isAllowed(allowed?.[row], due) ? moved[i] : due;
    if (found) ranks[row] = found[i];
    if (Number.isFinite(twins[row])) continue;
    const message = `The twin of the value ${values[i]} in ${quote(variable)} is too large to be a number. Check that value.`;
    throw new FairError("invalid-cell", message, { column: variable });
  }
  return { twins, ranks };
}
