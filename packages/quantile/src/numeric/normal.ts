// The standard normal distribution from tables, since a fit asks for it millions of times. Saved models
// depend on the tables: they must never change.
import { countBelow } from "@fair/core/internal";
import { exp } from "../portable-math.js";

/** Beyond this many standard deviations the functions are constant. */
export const REACH = 8;
const STEPS_PER_UNIT = 128;
const LAST = 2 * REACH * STEPS_PER_UNIT;

function exactDensity(z: number): number {
  return exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

function tabulateDensity(): Float64Array {
  return Float64Array.from({ length: LAST + 2 }, (_, i) => exactDensity(i / STEPS_PER_UNIT - REACH));
}

/** Simpson's rule from the far tail, which keeps small probabilities accurate in proportion. */
function tabulateCdf(): Float64Array {
  const table = new Float64Array(LAST + 2).fill(1);
  const step = 1 / STEPS_PER_UNIT;
  table[0] = exactDensity(REACH) / REACH;
  for (let i = 1; i <= LAST / 2; i++) {
    const z = i * step - REACH;
    table[i] = table[i - 1] + (step / 6) * (exactDensity(z - step) + 4 * exactDensity(z - step / 2) + exactDensity(z));
  }
  for (let i = 0; i < LAST / 2; i++) table[LAST - i] = 1 - table[i];
  return table;
}

const DENSITY = /* @__PURE__ */ tabulateDensity();
const CDF = /* @__PURE__ */ tabulateCdf();

/** From this level on, a search of `CDF` starts a few places before its end. */
const FIRST_GUESSED = 1e-3;
const GUESS_STEPS = 4096;

function tabulateGuesses(): Int32Array {
  return Int32Array.from({ length: GUESS_STEPS / 2 + 1 }, (_, step) => countBelow(CDF, step / GUESS_STEPS));
}

const GUESSES = /* @__PURE__ */ tabulateGuesses();

let pairs: Float64Array | undefined;

/** Both tables for the kernels, a pair of numbers at a time. */
export function normalPairs(): Float64Array {
  pairs ??= Float64Array.from({ length: 2 * CDF.length }, (_, at) => (at % 2 ? DENSITY : CDF)[at >> 1]);
  return pairs;
}

function lookUp(table: Float64Array, z: number): number {
  if (!(z > -REACH)) return table[0];
  if (z >= REACH) return table[LAST];
  const position = (z + REACH) * STEPS_PER_UNIT;
  const index = position | 0;
  return table[index] + (position - index) * (table[index + 1] - table[index]);
}

export function normalDensity(z: number): number {
  return lookUp(DENSITY, z);
}

export function normalCdf(z: number): number {
  return lookUp(CDF, z);
}

/** The inverse of `normalCdf`. */
export function normalQuantile(level: number): number {
  if (level > 0.5) return -normalQuantile(1 - level);
  let above = level >= FIRST_GUESSED ? GUESSES[(level * GUESS_STEPS) | 0] : countBelow(CDF, level);
  while (CDF[above] < level) above++;
  if (above === 0) return -REACH;
  return (above - (CDF[above] - level) / (CDF[above] - CDF[above - 1])) / STEPS_PER_UNIT - REACH;
}

/** P(|Z| > z) for a standard normal Z, to full precision: by a series, or Laplace's continued fraction. */
export function normalTails(z: number): number {
  const density = Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2);
  let nested = z < 2 ? 1 : z;
  for (let k = 100; k > 0; k--) nested = z < 2 ? 1 + (nested * z * z) / (2 * k + 1) : z + k / nested;
  return z < 2 ? 1 - density * z * nested : density / nested;
}
