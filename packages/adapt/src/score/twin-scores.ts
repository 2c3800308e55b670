// Scores the twins of people under given draws. The draws reach the walk as IDs.
import { type Table, takeRows } from "@fair/core";
import { replaceCells } from "@fair/core/internal";
import type { OutsideRow } from "@fair/transport";
import type { EvenDraw } from "@fair/transport/internal";
import type { AnyModel } from "../stream/any-model.js";
import { transformStream } from "../stream/transform-stream.js";
import type { FairScoreOptions } from "./options.js";
import { forWalk, type People } from "./people.js";
import type { Drawing } from "./saved.js";
import type { ScoreQueue } from "./score-queue.js";

/** What every part of one call works with. */
export interface Job {
  readonly model: AnyModel;
  readonly people: People;
  readonly drawing: Drawing;
  readonly queue: ScoreQueue;
  readonly options: FairScoreOptions;
}

/** Rows whose twins are to be scored, each under its own draw. */
export interface Piece {
  readonly table: Table;
  readonly draws: readonly (EvenDraw | number)[];
  onScored(scores: Float64Array, outside: readonly OutsideRow[]): void;
}

/** Some people, each as often as they have draws. */
export interface Copies {
  readonly rows: number[];
  readonly draws: EvenDraw[];
}

const DRAW_COLUMN = "fair draw";
/** Small enough that threads finish together. */
const ROWS_PER_PIECE = 4096;

/** A person's copies are next to each other, and in one piece. */
export function* copiesOf(rows: Iterable<number>, countOf: (row: number) => number): Generator<Copies> {
  let copies: Copies = { rows: [], draws: [] };
  for (const row of rows) {
    const count = countOf(row);
    for (let evenDraw = 0; evenDraw < count; evenDraw++) {
      copies.rows.push(row);
      copies.draws.push({ evenDraw, count });
    }
    if (copies.rows.length < ROWS_PER_PIECE) continue;
    yield copies;
    copies = { rows: [], draws: [] };
  }
  if (copies.rows.length > 0) yield copies;
}

/** The callbacks have all run once the queue has been flushed. */
export async function addTwins(
  { model, people, drawing, queue, options }: Job,
  pieces: Iterable<Piece>,
): Promise<void> {
  const underWay: Piece[] = [];
  function* tables(): Generator<Table> {
    for (const piece of pieces) {
      underWay.push(piece);
      const table = forWalk(people.layout, piece.table);
      yield { ...table, columns: [...table.columns, { name: DRAW_COLUMN, cells: piece.draws }] };
    }
  }
  const { missing, unseen, learners, threads, signal } = options;
  const { drawSeed, strength } = drawing;
  const walking = { id: DRAW_COLUMN, missing, unseen, learners, threads, signal, drawSeed, strength };
  for await (const { data, outside } of transformStream(model, tables(), walking)) {
    const piece = underWay.shift() as Piece;
    const moved = new Map(data.columns.slice(0, -1).map(({ name, cells }) => [name, cells]));
    await queue.add(replaceCells(piece.table, moved), (scores) => piece.onScored(scores, outside));
  }
}

/** Of each person's twins: the mean score, the lowest and the highest. */
export interface Means {
  readonly means: Float64Array;
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  /** Those who have most of their twins outside the training data, by their index in the input. */
  readonly outside: readonly OutsideRow[];
}

/** Equal scores give exactly that score. */
export function meanOf(scores: Float64Array): number {
  return scores[0] + scores.reduce((sum, score) => sum + (score - scores[0]), 0) / scores.length;
}

export async function findMeans(job: Job): Promise<Means> {
  const { table, moves, kept } = job.people;
  const [means, lows, highs] = [0, 1, 2].map(() => new Float64Array(table.rowCount));
  const outside: OutsideRow[] = [];
  function* pieces(): Generator<Piece> {
    for (const { rows, draws } of copiesOf(moves.keys(), (row) => (moves[row] ? job.drawing.draws : 1))) {
      const onScored: Piece["onScored"] = (scores, flags) => {
        const columnsAt = new Map(flags.map(({ row, columns }) => [row, columns]));
        for (let start = 0; start < rows.length; start += draws[start].count) {
          const [row, own] = [rows[start], scores.subarray(start, start + draws[start].count)];
          [means[row], lows[row], highs[row]] = [meanOf(own), Math.min(...own), Math.max(...own)];
          const flagged = Array.from(own, (_, i) => columnsAt.get(start + i)).filter((some) => some !== undefined);
          if (2 * flagged.length > own.length)
            outside.push({ row: kept[row], columns: [...new Set(flagged.flat())].sort() });
        }
      };
      yield { table: takeRows(table, rows), draws, onScored };
    }
  }
  await addTwins(job, pieces());
  await job.queue.flush();
  return { means, lows, highs, outside };
}
