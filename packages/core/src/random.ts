// Every random number is a pure function of a seed and a key, in 32-bit integer arithmetic, so it is the
// same on any machine and thread. Saved models depend on these functions: they must never change.

/** The seed used when the caller gives none. */
export const DEFAULT_SEED = 1;

const TWO_TO_32 = 2 ** 32;
/** All 32-bit words here are signed, which engines hold without allocating, until a result leaves. */
const GOLDEN = 0x9e3779b9 | 0;

/** A bijection on 32 bits in which each input bit affects every output bit. */
function scramble(bits: number): number {
  let z = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  z = Math.imul(z ^ (z >>> 15), 0x846ca68b);
  return z ^ (z >>> 16);
}

function absorb(state: number, word: number): number {
  return scramble(((state ^ scramble((word + GOLDEN) | 0)) + GOLDEN) | 0);
}

function absorbWhole(state: number, whole: number): number {
  return absorb(absorb(state, whole | 0), Math.floor(whole / TWO_TO_32));
}

function absorbText(state: number, text: string): number {
  let hash = absorb(state, text.length);
  for (let i = 0; i < text.length; i++) hash = absorb(hash, text.charCodeAt(i));
  return hash;
}

/** An independent seed for one part of a job, named by texts and whole numbers: `deriveSeed(seed, "tree", 7)`. */
export function deriveSeed(seed: number, ...parts: readonly (string | number)[]): number {
  let state = absorbWhole(0, seed);
  for (const part of parts) state = typeof part === "string" ? absorbText(state, part) : absorbWhole(state, part);
  return state >>> 0;
}

/**
 * The key of one of `count` evenly spread draws, which is the only kind of key that is no whole number. Under each seed
 * they are the middles of `count` equal steps, in an order of that seed's own: a Latin hypercube.
 */
export function evenKey(index: number, count: number): number {
  return count + (index + 0.5) / count;
}

/** Enough that the orders of two seeds are as unrelated as two shuffles. */
const SHUFFLE_ROUNDS = 8;

/** Each round is a bijection on the bits that hold `count` places. A place past the last goes round again. */
function evenUniform(seed: number, key: number): number {
  const count = Math.floor(key);
  const mask = 2 ** (32 - Math.clz32(count - 1)) - 1;
  let place = Math.floor((key - count) * count);
  do {
    for (let round = 0, state = absorb(seed, count); round < SHUFFLE_ROUNDS; round++) {
      state = absorb(state, round);
      place = (Math.imul(place, state | 1) + (state >>> 16)) & mask;
      place ^= place >>> (1 + (round % 3));
    }
  } while (place >= count);
  return (place + 0.5) / count;
}

/** A uniform number strictly between 0 and 1 that depends only on a derived seed and a whole-number key. */
export function keyedUniform(seed: number, key: number): number {
  if (key > 1 && key !== Math.floor(key)) return evenUniform(seed | 0, key);
  return ((absorbWhole(seed | 0, key) >>> 0) + 0.5) / TWO_TO_32;
}

/** A 53-bit key for a text, wide enough that two people in a large file seldom share one. */
export function textKey(text: string): number {
  return (absorbText(1, text) >>> 11) * TWO_TO_32 + (absorbText(2, text) >>> 0);
}

const numberBits = new DataView(new ArrayBuffer(8));

/** Folds any number into a 53-bit key. All NaNs count as one value, and so do both zeros. */
export function extendKey(key: number, value: number): number {
  numberBits.setFloat64(0, Number.isNaN(value) ? Number.POSITIVE_INFINITY : value + 0);
  const low = absorb(absorb(absorbWhole(3, key), numberBits.getInt32(0)), numberBits.getInt32(4));
  return (absorb(low, Math.floor(key / TWO_TO_32)) >>> 11) * TWO_TO_32 + (low >>> 0);
}

/** A seeded sequence of random numbers. */
export interface Random {
  /** Uniform, strictly between 0 and 1. */
  uniform(): number;
  /** Standard normal. */
  normal(): number;
  /** A whole number from 0 up to, not including, `bound`. */
  below(bound: number): number;
}

/** Starts the sequence that belongs to a seed. */
export function createRandom(seed: number): Random {
  const stream = deriveSeed(seed);
  let counter = 0;
  const uniform = (): number => {
    counter = (counter + GOLDEN) | 0;
    return ((scramble(scramble(counter) ^ stream) >>> 0) + 0.5) / TWO_TO_32;
  };
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
    below: (bound) => Math.floor(uniform() * bound),
  };
}
