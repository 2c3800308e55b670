// Engines differ in the last bit of Math.exp and Math.log, and even Node and Chromium do. Arithmetic is the same
// everywhere, so these are too. Saved models depend on them: they must never change.

/** The logarithm of 2 in two parts, the first so short that its whole multiples are exact. */
const LN2_HIGH = 2977044471 / 4294967296;
const LN2_LOW = 1.9082149292705877e-10;
const LEAST_NORMAL = 2.2250738585072014e-308;
const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Powers of 2 up to this far from 1 are kept in a table, since building one from its bits stalls the processor. */
const REACH = 1024;

function tabulatePowers(): Float64Array {
  const powers = new Float64Array(2 * REACH + 1).fill(1);
  for (let k = 1; k <= REACH; k++) {
    powers[REACH + k] = 2 * powers[REACH + k - 1];
    powers[REACH - k] = powers[REACH - k + 1] / 2;
  }
  return powers;
}

const POWERS = /* @__PURE__ */ tabulatePowers();

const powerOfTwo = (exponent: number): number => POWERS[REACH + exponent];

/** Math.exp to within rounding: a power of 2, times Taylor's series for what is left. */
export function exp(x: number): number {
  if (x > 710) return Number.POSITIVE_INFINITY;
  if (x < -746) return 0;
  const doublings = Math.floor(x * Math.LOG2E + 0.5) | 0;
  const r = x - doublings * LN2_HIGH - doublings * LN2_LOW;
  const high = 1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r * (1 / 479001600 + r / 6227020800)));
  const middle = 1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * high)));
  const series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * middle))));
  // Two halves, since one power could be out of range where the result is not.
  return series * powerOfTwo(doublings >> 1) * powerOfTwo(doublings - (doublings >> 1));
}

/** Math.log to within rounding: a power of 2, and the series of 2 artanh((m − 1) / (m + 1)) for what is left. */
export function log(x: number): number {
  // The language fixes the answers for 0, negatives, infinity and NaN.
  if (!(x > 0 && x < Number.POSITIVE_INFINITY)) return Math.log(x);
  if (x < LEAST_NORMAL) return log(x * powerOfTwo(60)) - 60 * Math.LN2;
  bits.setFloat64(0, x);
  // The offset is the high word of √½, which leaves m between that and √2.
  const doublings = (bits.getInt32(0) - 0x3fe6a09e) >> 20;
  const m = x * powerOfTwo(-doublings);
  const s = (m - 1) / (m + 1);
  const q = s * s;
  const high = 1 / 13 + q * (1 / 15 + q * (1 / 17 + q * (1 / 19 + q / 21)));
  const series = 1 + q * (1 / 3 + q * (1 / 5 + q * (1 / 7 + q * (1 / 9 + q * (1 / 11 + q * high)))));
  return doublings * LN2_HIGH + (2 * s * series + doublings * LN2_LOW);
}

export function logit(probability: number): number {
  return log(probability / (1 - probability));
}

export function logistic(logOdds: number): number {
  return 1 / (1 + exp(-logOdds));
}
