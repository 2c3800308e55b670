import { deriveSeed, keyedUniform } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import { learnerError } from "./checked-model.js";
import type { Journey } from "./law.js";
import type { Mechanism } from "./mechanism.js";

/** Keeps the ratio of two probabilities defined where a learner gives a level none. */
const FLOOR = 1e-9;
/** Probabilities held at once, so that memory does not grow with rows times levels. */
const MOST_CELLS = 2 ** 17;

/** One row's probabilities of the levels seen in training, which alone can be drawn. */
function readRow(mechanism: Mechanism, table: Float64Array, start: number, into: Float64Array): void {
  const seen = mechanism.support.atoms;
  let total = 0;
  for (let k = 0; k < seen.length; k++) {
    into[k] = Math.max(table[start + seen[k]], FLOOR);
    total += into[k];
  }
  if (total < 2 * FLOOR * seen.length) {
    const culprit = { learner: mechanism.learner.name, variable: mechanism.variable };
    throw learnerError(culprit, "returned probabilities that are zero for every level.");
  }
  const scale = 1 / total;
  for (let k = 0; k < seen.length; k++) into[k] *= scale;
}

/** Draws from the positive part of `wanted − held`. */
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
export function moveCategories(mechanism: Mechanism, journey: Journey, classes: number): Float64Array {
  const { values, keys, stream } = journey;
  const seen = mechanism.support.atoms;
  const isRedrawn = mechanism.rule === "redraw";
  const destinations = deriveSeed(stream, "destination");
  const [p, q] = [new Float64Array(seen.length), new Float64Array(seen.length)];
  const twins = values.slice();
  const chunk = Math.ceil(MOST_CELLS / classes);
  for (let start = 0; start < values.length; start += chunk) {
    const rows = Int32Array.from({ length: Math.min(chunk, values.length - start) }, (_, i) => start + i);
    const own = isRedrawn ? undefined : journey.own.take(rows).probabilities();
    const twin = journey.target.take(rows).probabilities();
    for (const [i, row] of rows.entries()) {
      readRow(mechanism, twin, i * classes, q);
      if (own) {
        const level = countBelow(seen, values[row]);
        if (seen[level] !== values[row]) continue;
        readRow(mechanism, own, i * classes, p);
        if (keyedUniform(stream, keys[row]) * p[level] <= q[level]) continue;
      }
      twins[row] = seen[drawSurplus(q, p, keyedUniform(destinations, keys[row]))] ?? values[row];
    }
  }
  return twins;
}
