import { deriveSeed, keyedUniform } from "@fair/core";
import { isAmong } from "../values/support.js";
import type { Journey, Law } from "./law.js";
import type { MechanismData } from "./mechanism.js";

/** Probabilities held at once, so that memory does not grow with rows times levels. */
const MOST_CELLS = 2 ** 17;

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

/** Moves the rows from `start` on, whose probabilities are `p` in their own world and `q` in their twin's. */
function moveChunk(
  { rule, support }: MechanismData,
  { keys, stream, rankCorrelation = 1 }: Journey,
  { p, q, closed, classes }: Record<"p" | "q", Float64Array> & { readonly closed: number[]; readonly classes: number },
  start: number,
  twins: Float64Array,
): void {
  const [destinations, loose] = [deriveSeed(stream, "destination"), deriveSeed(stream, "loose rank")];
  for (let from = 0, row = start; from < q.length; from += classes, row++) {
    const at = from + (twins[row] | 0);
    // In format 1, a declared level that training never saw stays as it is.
    if (rule !== "redraw" && !support.spikes && !isAmong(support.atoms, twins[row])) continue;
    const isRedrawn = rule === "redraw" || (rankCorrelation < 1 && keyedUniform(loose, keys[row]) > rankCorrelation);
    if (!isRedrawn && q[at] > 0 && keyedUniform(stream, keys[row]) * p[at] <= q[at]) continue;
    if (isRedrawn || !(p[at] > 0)) p.fill(0, from, from + classes);
    for (const level of closed) q[from + level] = 0;
    const drawn = drawSurplus(q, p, from, from + classes, keyedUniform(destinations, keys[row]));
    if (drawn >= 0) twins[row] = drawn;
  }
}

/**
 * The twins' level codes. The least change keeps level c with probability min(1, q(c) / p(c)), and otherwise draws
 * from where q exceeds p: no rule reaches q with fewer changes. A redraw is the same with p at zero.
 * Nobody enters a `closed` level.
 * Levels have no rank, so under a rank correlation of r a share 1 − r of people redraw. Where p is q, having a level
 * then has the correlation r with the twin's having it.
 */
export function moveCategories(
  mechanism: MechanismData,
  journey: Journey,
  target: Law,
  classes: number,
  closed: number[],
): Float64Array {
  const twins = journey.values.slice();
  const chunk = Math.ceil(MOST_CELLS / classes);
  for (let start = 0; start < twins.length; start += chunk) {
    const rows = new Int32Array(Math.min(chunk, twins.length - start));
    for (let i = 0; i < rows.length; i++) rows[i] = start + i;
    const ask = (law: Law): Float64Array => (twins.length > chunk ? law.take(rows) : law).probabilities(classes);
    const p = mechanism.rule === "redraw" ? new Float64Array(rows.length * classes) : ask(journey.own);
    moveChunk(mechanism, journey, { p, q: ask(target), closed, classes }, start, twins);
  }
  return twins;
}
