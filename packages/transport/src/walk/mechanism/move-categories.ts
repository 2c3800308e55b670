import { deriveSeed, keyedUniform } from "@fair/core";
import { isAmong } from "../values/support.js";
import type { Journey, Law } from "./law.js";
import type { MechanismData } from "./mechanism.js";

/** Probabilities held at once, so that memory does not grow with rows times levels. */
const MOST_CELLS = 2 ** 17;

/** Draws from the positive part of `wanted − held`. Gives -1 if there is none. */
function drawSurplus(wanted: Float64Array, held: Float64Array, uniform: number): number {
  let total = 0;
  for (let k = 0; k < wanted.length; k++) if (wanted[k] > held[k]) total += wanted[k] - held[k];
  let left = uniform * total;
  let last = -1;
  for (let k = 0; k < wanted.length && left > 0; k++) {
    if (wanted[k] <= held[k]) continue;
    left -= wanted[k] - held[k];
    last = k;
  }
  return last;
}

/**
 * The twins' level codes. The least change keeps level c with probability min(1, q(c) / p(c)), and otherwise draws
 * from where q exceeds p: no rule reaches q with fewer changes. A redraw is the same with p at zero.
 */
export function moveCategories(
  { rule, support }: MechanismData,
  journey: Journey,
  target: Law,
  classes: number,
): Float64Array {
  const { values, keys, stream } = journey;
  const destinations = deriveSeed(stream, "destination");
  const none = new Float64Array(classes);
  // In format 1, a declared level that training never saw stays as it is.
  const stays = (level: number): boolean => !support.spikes && !isAmong(support.atoms, level);
  const twins = values.slice();
  const chunk = Math.ceil(MOST_CELLS / classes);
  for (let start = 0; start < values.length; start += chunk) {
    const rows = Int32Array.from({ length: Math.min(chunk, values.length - start) }, (_, i) => start + i);
    const own = rule === "redraw" ? undefined : journey.own.take(rows).probabilities(classes);
    const twin = target.take(rows).probabilities(classes);
    for (const [i, row] of rows.entries()) {
      const [p, q] = [own, twin].map((table) => table?.subarray(i * classes, (i + 1) * classes) ?? none);
      const level = values[row];
      if (own && (stays(level) || (q[level] > 0 && keyedUniform(stream, keys[row]) * p[level] <= q[level]))) continue;
      const drawn = drawSurplus(q, p[level] > 0 ? p : none, keyedUniform(destinations, keys[row]));
      if (drawn >= 0) twins[row] = drawn;
    }
  }
  return twins;
}
