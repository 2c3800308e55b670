// The simulation of Fernandes Machado, Charpentier and Gallic, "Sequential Conditional Transport on Probabilistic Graphs".
import { createRandom, deriveSeed } from "@fair/core";
import { checkOptions, DEFAULT_SEED, is } from "@fair/core/internal";
import type { Gaussian } from "./closed-form/gaussian.js";

/** One simulated person. */
export interface TwoGaussiansRow {
  /** The group: 0 is the source and 1 the target. */
  s: number;
  /** The first feature. */
  x1: number;
  /** The second feature. */
  x2: number;
  /** The outcome, 0 or 1. */
  y: number;
}

/** Options of `twoGaussians`. */
export interface TwoGaussiansOptions {
  /** The number of people in group 0. Default: 200. */
  readonly sourceRows?: number;
  /** The number of people in group 1. Default: 400. */
  readonly targetRows?: number;
  /** The same seed gives the same people. Default: 1. */
  readonly seed?: number;
}

/** Simulated data, with the truth behind it. */
export interface TwoGaussians {
  /** Group 0, then group 1. */
  readonly rows: TwoGaussiansRow[];
  /** The true distribution of (x1, x2) in group 0. */
  readonly source: Gaussian;
  /** The true distribution of (x1, x2) in group 1. */
  readonly target: Gaussian;
  /** A model to explain: the logistic of (x1 + x2) / 2 − s. */
  score(row: Omit<TwoGaussiansRow, "y">): number;
}

interface Group {
  readonly mean: number;
  readonly deviation: number;
  readonly correlation: number;
  /** The effects of x1 and x2 on the log odds of the outcome. */
  readonly effects: readonly [number, number];
}

const GROUPS: readonly Group[] = [
  { mean: -1, deviation: 1.2, correlation: 0.5, effects: [0.6, 0.2] },
  { mean: 1.5, deviation: 0.9, correlation: -0.4, effects: [0.4, 0.3] },
];
const MOST_ROWS = 5_000_000;

const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

function truthOf({ mean, deviation, correlation }: Group): Gaussian {
  const variance = deviation ** 2;
  const shared = correlation * variance;
  return {
    mean: [mean, mean],
    covariance: [
      [variance, shared],
      [shared, variance],
    ],
  };
}

function drawGroup(s: number, length: number, seed: number): TwoGaussiansRow[] {
  const { mean, deviation, correlation, effects } = GROUPS[s];
  const random = createRandom(deriveSeed(seed, "two-gaussians", s));
  return Array.from({ length }, () => {
    const common = random.normal();
    const x1 = mean + deviation * common;
    const x2 = mean + deviation * (correlation * common + Math.sqrt(1 - correlation ** 2) * random.normal());
    return { s, x1, x2, y: Number(random.uniform() < logistic(effects[0] * x1 + effects[1] * x2)) };
  });
}

/** Simulates two groups with Gaussian features, for which every map is known in closed form. */
export function twoGaussians(options: TwoGaussiansOptions = {}): TwoGaussians {
  const rowCount = is.whole(0, MOST_ROWS);
  checkOptions("twoGaussians", options, { sourceRows: rowCount, targetRows: rowCount, seed: is.seed });
  const { sourceRows = 200, targetRows = 400, seed = DEFAULT_SEED } = options;
  return {
    rows: [...drawGroup(0, sourceRows, seed), ...drawGroup(1, targetRows, seed)],
    source: truthOf(GROUPS[0]),
    target: truthOf(GROUPS[1]),
    score: ({ s, x1, x2 }) => logistic((x1 + x2) / 2 - s),
  };
}
