// From a method's full twins to those that are handed out: part of the way there, and within every rule.
import { deriveSeed, FairError, keyedUniform } from "@fair/core";
import { quote } from "@fair/core/internal";
import { isBrokenByTwin } from "../rules/rows.js";
import { typicalSpread, type Validity } from "./mechanism/mechanism.js";
import { HAS_VALUE } from "./records/blanks.js";
import { columnOf, type Layout, rankName, schemaOf, stateName } from "./records/layout.js";
import { assembleMoves, type Moves, takeMoves } from "./records/moves.js";
import { movingRows, type Records, takeRecords, valuesOf } from "./records/records.js";
import { pointOf } from "./values/bounds.js";
import { determinedBy, isLine } from "./values/dependence.js";
import { determinedValue, withinBounds } from "./values/settle.js";
import { roundAverage } from "./values/support.js";
import { Worlds } from "./worlds.js";

/** What finishing needs to know of a fitted map. */
export interface Outline {
  readonly layout: Layout;
  readonly mechanisms: readonly Validity[];
  readonly drawSeed: number;
}

export interface Finish {
  readonly strength: number;
  /** Otherwise the outcome stays as observed, and rules that name it bind the other columns. */
  readonly withOutcome: boolean;
}

/** One draw for each person, whatever the variable and strength, so that their categories change together. */
interface Dial {
  readonly strength: number;
  readonly draws: Float64Array;
  readonly full: Worlds;
}

function blendNumber(validity: Validity, worlds: Worlds, { strength, draws, full }: Dial, row: number): number {
  const { variable, support, anchor, dependence } = validity;
  const [pair, whole] = [worlds.pair(validity, row), full.pair(validity, row)];
  const [from, to] = [pair.value, full.moved.get(variable)?.[row] as number];
  if (anchor && from === pointOf(anchor, pair, "own") && to === pointOf(anchor, whole, "twin")) {
    return pointOf(anchor, pair, "twin");
  }
  // No hours without a job: a number that a category settles at either end can only jump when the category does.
  const isSettled =
    dependence &&
    !isLine(dependence) &&
    [whole.own, whole.twin].some((read) => !Number.isNaN(determinedBy(dependence, read))) &&
    dependence.lookups.some(({ parent }) => whole.own(parent) !== whole.twin(parent));
  if (Number.isNaN(from + to)) return withinBounds(validity, Number.isNaN(from) ? to : from, pair);
  if (isSettled || from === to) return withinBounds(validity, draws[row] < strength ? to : from, pair);
  const rounded = roundAverage(support, from + strength * (to - from), {
    start: from,
    draw: draws[row],
    spread: typicalSpread(validity),
  });
  return withinBounds(validity, Math.min(Math.max(rounded, Math.min(from, to)), Math.max(from, to)), pair);
}

function blend(validity: Validity, worlds: Worlds, dial: Dial): Float64Array {
  const { variable, dependence } = validity;
  const twins = dial.full.moved.get(variable) as Float64Array;
  const hasLevels = schemaOf(worlds.layout, variable).levels !== undefined;
  const states = worlds.moved.get(stateName(variable));
  return valuesOf(worlds.records, variable).map((value, row) => {
    if (states ? states[row] !== HAS_VALUE : Number.isNaN(value)) return Number.NaN;
    const follows = dependence && dependence.group === undefined;
    const due = follows ? determinedValue(validity, worlds.layout.target, worlds.pair(validity, row)) : Number.NaN;
    if (!Number.isNaN(due)) return due;
    if (hasLevels && Number.isNaN(value + twins[row])) return Number.isNaN(value) ? twins[row] : value;
    if (hasLevels) return dial.draws[row] < dial.strength ? twins[row] : value;
    return blendNumber(validity, worlds, dial, row);
  });
}

/**
 * Where a twin still breaks a rule, gives that rule's columns the values of `fallback`, a record that obeys it.
 * Returns the rows of each column that this changed.
 */
function keepRules(worlds: Worlds, fallback: (name: string, row: number) => number): Map<string, number[]> {
  const { book, records, moved } = worlds;
  const { conditions } = book;
  const isBanded = (name: string): boolean => (worlds.layout.bands ?? []).some((band) => band.name === name);
  const reset = new Map<string, number[]>();
  for (let index = 0; index < conditions.length; index++) {
    const condition = conditions[index];
    const rows = Array.from(records.group.keys()).filter((row) => isBrokenByTwin(condition, worlds, row));
    if (rows.length === 0) continue;
    const names = condition.bases.map((slot) => book.names[slot]).filter((name) => moved.has(name) && !isBanded(name));
    const stuck = rows.find((row) => names.every((name) => Object.is(moved.get(name)?.[row], fallback(name, row))));
    if (stuck !== undefined) {
      const { outcome = "" } = worlds.layout;
      const remedy =
        condition.bases.includes(book.names.indexOf(outcome)) && !moved.has(outcome)
          ? `Move the outcome too, with "adaptOutcome", or leave ${quote(outcome)} out of new rows.`
          : "Add an edge from the protected attribute to one of them, or leave the rule out.";
      const message = `No twin in the target group can obey ${quote(condition.text)} for some rows, since too few of its columns move. ${remedy}`;
      throw new FairError("broken-rule", message, { column: book.names[condition.slots[0]] });
    }
    for (const name of names) {
      const values = (moved.get(name) as Float64Array).slice();
      for (const row of rows) values[row] = fallback(name, row);
      worlds.move(name, values);
      reset.set(name, (reset.get(name) ?? []).concat(rows));
    }
    // The earlier conditions may share these columns.
    index = -1;
  }
  return reset;
}

function finishMoving(
  { layout, mechanisms, drawSeed }: Outline,
  records: Records,
  moves: Moves,
  finish: Finish,
): Moves {
  const { strength, withOutcome } = finish;
  const observed = (name: string, row: number): number => valuesOf(records, name)[row];
  const steps = mechanisms.filter(
    ({ variable }) =>
      moves.values.has(variable) &&
      records.values.has(variable) &&
      (withOutcome || columnOf(layout, variable) !== layout.outcome),
  );
  const start = (): Worlds => {
    const worlds = new Worlds(layout, records);
    for (const name of (layout.bands ?? []).flatMap((band) => [band.name, rankName(band.name)]))
      worlds.move(name, valuesOf(moves, name));
    return worlds;
  };
  const full = start();
  for (const { variable } of steps) full.move(variable, valuesOf(moves, variable));
  const outside = new Map(moves.outside);
  for (const [name, rows] of keepRules(full, observed)) {
    const flags = outside.get(name)?.slice() ?? new Uint8Array(records.group.length);
    for (const row of rows) flags[row] = 1;
    outside.set(name, flags);
  }
  if (strength === 1) return { ...moves, values: full.moved, outside };
  const stream = deriveSeed(drawSeed, "strength");
  const draws = records.keys.map((key) => keyedUniform(stream, key));
  const worlds = start();
  for (const step of steps) worlds.move(step.variable, blend(step, worlds, { strength, draws, full }));
  // A twin has the target's group at any strength, which their own record may not suit.
  const staying = start();
  const mustMove = (row: number): boolean => worlds.book.conditions.some((one) => isBrokenByTwin(one, staying, row));
  keepRules(worlds, (name, row) =>
    draws[row] < strength || mustMove(row) ? (full.moved.get(name)?.[row] as number) : observed(name, row),
  );
  return { ...moves, values: worlds.moved, outside };
}

export function finishMoves(outline: Outline, records: Records, moves: Moves, finish: Finish): Moves {
  const { layout } = outline;
  if (finish.strength === 1 && !layout.constraints) return moves;
  if (finish.strength === 0) {
    const present = [...moves.values.keys()].filter((name) => records.values.has(name));
    const outside = new Map(Array.from(moves.outside, ([name, flags]) => [name, flags.map(() => 0)]));
    return { ...moves, values: new Map(present.map((name) => [name, valuesOf(records, name)])), outside };
  }
  const rows = movingRows(layout, records.group);
  const finished = finishMoving(outline, takeRecords(records, rows), takeMoves(moves, rows), finish);
  return assembleMoves(records, [{ rows, moves: finished }]);
}
