import { checkpoint } from "@fair/core/internal";
import { answerNow, awaitAnswers, type View } from "@fair/quantile/internal";
import { moveVariable } from "./move-variable.js";
import { Outside } from "./outside.js";
import { bandTwins } from "./records/bands.js";
import type { Layout } from "./records/layout.js";
import { assembleMoves, type MovedPart, type Moves } from "./records/moves.js";
import { movingRows, type Records, takeRecords } from "./records/records.js";
import { planOf, turnOf, type Walk } from "./turn.js";
import { Worlds } from "./worlds.js";

const ROWS_PER_SLICE = 4096;

/** A walk under way. It stops at each variable's turn, which its driver takes with or without waiting for models. */
type Turns = Generator<(view: View) => void, Moves>;

/** Walks rows that all move, at full strength. The outcome's step runs only when the rows have everything it reads. */
function* turnsOfSlice(walk: Walk, records: Records): Turns {
  const worlds = new Worlds(walk.layout, records);
  const ranks = new Map<string, Float64Array>();
  const outside = new Outside(worlds);
  for (const [name, twins] of bandTwins(walk.layout, records, walk.drawSeed)) worlds.move(name, twins);
  const isPresent = (name: string): boolean => records.values.has(name);
  for (const mechanism of walk.mechanisms) {
    const { variable, given } = mechanism;
    if (!isPresent(variable) || !given.every(isPresent)) continue;
    const turn = turnOf(walk, worlds, mechanism);
    yield (view): void => {
      const moved = moveVariable(mechanism, view, worlds, turn);
      worlds.move(variable, moved.twins);
      if (mechanism.rule === "rank") ranks.set(variable, moved.ranks);
    };
    outside.addTurn(mechanism, turn, planOf(walk, mechanism).extents);
  }
  return { values: worlds.moved, ranks, outside: outside.flags };
}

async function takeTurns(turns: Turns): Promise<Moves> {
  for (let turn = turns.next(); ; turn = turns.next()) {
    if (turn.done) return turn.value;
    await awaitAnswers(turn.value);
    await checkpoint(undefined);
  }
}

/** Walks rows that all move. */
export function walkSlice(walk: Walk, records: Records): Promise<Moves> {
  return takeTurns(turnsOfSlice(walk, records));
}

/** The rows that move, in slices. There is always one, so that an idle batch still names its variables. */
export function sliceRows(layout: Layout, records: Records, size: number = ROWS_PER_SLICE): Int32Array[] {
  const rows = movingRows(layout, records.group);
  if (rows.length <= size) return [rows];
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, i) => rows.subarray(i * size, (i + 1) * size));
}

function* turnsOf(walk: Walk, records: Records): Turns {
  const parts: MovedPart[] = [];
  for (const rows of sliceRows(walk.layout, records)) {
    if (rows.length === records.group.length) return yield* turnsOfSlice(walk, records);
    parts.push({ rows, moves: yield* turnsOfSlice(walk, takeRecords(records, rows)) });
  }
  return assembleMoves(records, parts);
}

/** Walks any rows, on this thread. */
export function runWalk(walk: Walk, records: Records): Promise<Moves> {
  return takeTurns(turnsOf(walk, records));
}

const viewNow: View = (model) => answerNow(model, "Use transformAsync, or the Async form of this method.");

/** The same without waiting, so that a model which answers with a promise is refused. */
export function runWalkNow(walk: Walk, records: Records): Moves {
  const turns = turnsOf(walk, records);
  for (let turn = turns.next(); ; turn = turns.next()) {
    if (turn.done) return turn.value;
    turn.value(viewNow);
  }
}
