import { deriveSeed, keyedUniform } from "@fair/core";
import type { Lottery } from "@fair/quantile/internal";
import { everyRow } from "../records/rows.js";
import { isAmong } from "../values/support.js";
import type { Journey, Law } from "./law.js";
import type { MechanismData } from "./mechanism.js";

/** Probabilities held at once, so that memory does not grow with rows times levels. */
const MOST_CELLS = 2 ** 17;
/** After so many trials in vain, a table of all levels is the quicker way. */
const MOST_TRIALS = 32;

/** The rows to move, and for all rows whether they redraw, and their twins so far. */
interface Moving {
  readonly rows: Int32Array;
  readonly isRedrawn: Uint8Array;
  readonly twins: Float64Array;
}

/** Draws from the positive part of `wanted − held`, over one row's levels. Gives -1 if there is none. */
function drawSurplus(wanted: Float64Array, held: Float64Array, from: number, to: number, uniform: number): number {
  let total = 0;
  for (let at = from; at < to; at++) if (wanted[at] > held[at]) total += wanted[at] - held[at];
  let left = uniform * total;
  let last = -1;
  for (let at = from; at < to && left > 0; at++) {
    if (wanted[at] <= held[at]) continue;
    left -= wanted[at] - held[at];
    last = at - from;
  }
  return last;
}

/** Whether a row leaves its level, whose chances are `held` in its own world and `wanted` in its twin's. */
function leaves({ keys, stream }: Journey, row: number, held: number, wanted: number): boolean {
  return !(wanted > 0 && keyedUniform(stream, keys[row]) * held <= wanted);
}

/** 1 for each row that draws a level with no regard to its own. */
function redrawnRows({ rule }: MechanismData, { keys, stream, rankCorrelation = 1 }: Journey): Uint8Array {
  const isRedrawn = new Uint8Array(keys.length).fill(Number(rule === "redraw"));
  if (rule === "redraw" || rankCorrelation === 1) return isRedrawn;
  const loose = deriveSeed(stream, "loose rank");
  return isRedrawn.map((_, row) => Number(keyedUniform(loose, keys[row]) > rankCorrelation));
}

/** What a variable's move needs beside its laws. Nobody enters a `closed` level. */
export interface Levels {
  readonly classes: number;
  readonly closed: readonly number[];
  /** The rows' own chances and their twins', where a model can give them one at a time. */
  readonly lotteries?: readonly [Lottery, Lottery];
}

/** Moves some rows, whose probabilities are `p` in their own world and `q` in their twin's. */
function moveByTable(
  { rule, support }: MechanismData,
  journey: Journey,
  { p, q, closed, classes }: Record<"p" | "q", Float64Array> & Levels,
  { rows, isRedrawn, twins }: Moving,
): void {
  const destinations = deriveSeed(journey.stream, "destination");
  for (let i = 0, from = 0; i < rows.length; i++, from += classes) {
    const row = rows[i];
    const at = from + (twins[row] | 0);
    // In format 1, a declared level that training never saw stays as it is.
    if (rule !== "redraw" && !support.spikes && !isAmong(support.atoms, twins[row])) continue;
    if (!isRedrawn[row] && !leaves(journey, row, p[at], q[at])) continue;
    if (isRedrawn[row] || !(p[at] > 0)) p.fill(0, from, from + classes);
    for (const level of closed) q[from + level] = 0;
    const drawn = drawSurplus(q, p, from, from + classes, keyedUniform(destinations, journey.keys[row]));
    if (drawn >= 0) twins[row] = drawn;
  }
}

/**
 * The same by rejection: a level that is drawn from q is taken with the chance 1 − p / q. The fewer people leave, the more
 * trials each needs, so a row takes one on average. Returns the rows that have found no level yet.
 */
function moveByLottery(
  journey: Journey,
  [p, q]: readonly [Lottery, Lottery],
  closed: readonly number[],
  { rows, isRedrawn, twins }: Moving,
): Int32Array {
  const trials = deriveSeed(journey.stream, "trials");
  const left: number[] = [];
  for (const row of rows) {
    const held = isRedrawn[row] ? 0 : p.chance(row, twins[row] | 0);
    if (!isRedrawn[row] && !leaves(journey, row, held, q.chance(row, twins[row] | 0))) continue;
    let trial = 0;
    for (; trial < MOST_TRIALS; trial++) {
      const level = q.draw(row, keyedUniform(deriveSeed(trials, 2 * trial), journey.keys[row]));
      const uniform = keyedUniform(deriveSeed(trials, 2 * trial + 1), journey.keys[row]);
      if (closed.includes(level) || (held > 0 && uniform * q.chance(row, level) <= p.chance(row, level))) continue;
      twins[row] = level;
      break;
    }
    if (trial === MOST_TRIALS) left.push(row);
  }
  return new Int32Array(left);
}

/**
 * The twins' level codes. The least change keeps level c with probability min(1, q(c) / p(c)), and otherwise draws
 * from where q exceeds p: no rule reaches q with fewer changes. A redraw is the same with p at zero.
 * Levels have no rank, so under a rank correlation of r a share 1 − r of people redraw. Where p is q, having a level
 * then has the correlation r with the twin's having it.
 */
export function moveCategories(mechanism: MechanismData, journey: Journey, target: Law, levels: Levels): Float64Array {
  const { classes, closed, lotteries } = levels;
  const [twins, isRedrawn] = [journey.values.slice(), redrawnRows(mechanism, journey)];
  const all = everyRow(twins.length);
  const left = lotteries ? moveByLottery(journey, lotteries, closed, { rows: all, isRedrawn, twins }) : all;
  const chunk = Math.ceil(MOST_CELLS / classes);
  for (let start = 0; start < left.length; start += chunk) {
    const rows = left.subarray(start, start + chunk);
    const ask = (law: Law): Float64Array => (rows.length < twins.length ? law.take(rows) : law).probabilities(classes);
    const p = mechanism.rule === "redraw" ? new Float64Array(rows.length * classes) : ask(journey.own);
    moveByTable(mechanism, journey, { p, q: ask(target), closed, classes }, { rows, isRedrawn, twins });
  }
  return twins;
}
