// The one place where a learner's model is asked anything about a person or their twin.
import type { Features } from "@fair/quantile";
import { interpolate, logistic, logit, takeFeatures, takeValues } from "@fair/quantile/internal";
import { withHabit } from "../values/habit.js";
import { cellOf, hasTies, isAmong, type Support, toValid } from "../values/support.js";
import { type CheckedModel, learnerError } from "./checked-model.js";
import { type Mechanism, supportIn } from "./mechanism.js";

/** A variable's distribution for each of some rows, given that row's group and conditioning set. */
export interface Law {
  /** The ranks just below and at each row's value. They are equal unless the value is tied. */
  ranks(values: Float64Array): [Float64Array, Float64Array];
  /** Each row's quantile, which need not be a valid value yet. */
  at(levels: Float64Array): Float64Array;
  /** The valid value nearest to each answer, for people who had `observed`. `slopes` is the map's slope in the tail. */
  settle(answers: Float64Array, observed: Float64Array, slopes: Float64Array): Float64Array;
  /** For unordered levels: row i's probability of level k, at `i * classes + k`. Only an impossible level has none. */
  probabilities(classes: number): Float64Array;
  /** The standard deviation of each row's whole group. */
  spreads(): Float64Array;
  /** The values that a row's group takes. */
  support(row: number): Support;
  take(rows: Int32Array): Law;
}

/** Keeps the ratio of two probabilities defined where a learner gives a level none. */
const FLOOR = 1e-9;

/** A learner's probabilities, kept in place to the levels that a group has. False if it gave no level any. */
function keepHeldLevels(table: Float64Array, start: number, classes: number, atoms: Float64Array): boolean {
  let total = 0;
  for (let k = 0; k < atoms.length; k++) total += Math.max(table[start + (atoms[k] | 0)], FLOOR);
  if (total < 2 * FLOOR * atoms.length && !table.subarray(start, start + classes).some((chance) => chance > FLOOR)) {
    return false;
  }
  const scale = 1 / total;
  let at = start;
  for (let k = 0; k < atoms.length; k++, at++) {
    for (const held = start + (atoms[k] | 0); at < held; at++) table[at] = 0;
    table[at] = Math.max(table[at], FLOOR) * scale;
  }
  for (; at < start + classes; at++) table[at] = 0;
  return true;
}

const supports = new WeakMap<Mechanism, Support[]>();

/** Each group's support with all its keys in one order, since code that meets several shapes is compiled again for each. */
function supportsOf(mechanism: Mechanism): Support[] {
  const inOneShape = (group: number): Support => {
    const { min, max, isWhole, isClosed, atoms, cellLow, cellHigh, spikes, grid, limit } = supportIn(mechanism, group);
    return { min, max, isWhole, isClosed, atoms, cellLow, cellHigh, spikes, grid, limit };
  };
  const found = supports.get(mechanism) ?? Array.from(mechanism.spreads.keys(), inOneShape);
  supports.set(mechanism, found);
  return found;
}

class LearnedLaw implements Law {
  readonly #mechanism: Mechanism;
  readonly #model: CheckedModel;
  readonly #x: Features;
  readonly #groups: Int32Array;
  readonly #supports: readonly Support[];

  constructor(mechanism: Mechanism, model: CheckedModel, x: Features) {
    this.#mechanism = mechanism;
    this.#model = model;
    this.#x = x;
    this.#groups = x.strata as Int32Array;
    this.#supports = supportsOf(mechanism);
  }

  support(row: number): Support {
    return this.#supports[this.#groups[row]];
  }

  #warped(values: Float64Array, from: "values" | "learned", to: "values" | "learned"): Float64Array {
    const { warps } = this.#mechanism;
    if (!warps) return values;
    return values.map((value, row) => {
      const warp = warps[this.#groups[row]];
      return warp ? interpolate(warp[from], warp[to], value) : value;
    });
  }

  /** Levels with their log odds multiplied by the group's spread of ranks, or divided by it. */
  #stretched(levels: Float64Array, isDivided: boolean): Float64Array {
    const { rankSpreads } = this.#mechanism;
    if (!rankSpreads) return levels;
    const stretched = levels.slice();
    for (let row = 0; row < levels.length; row++) {
      const level = levels[row];
      const spread = rankSpreads[2 * this.#groups[row] + Number(level > 0.5)];
      if (spread === 1 || !(level > 0 && level < 1)) continue;
      stretched[row] = insideUnit(logistic((isDivided ? 1 / spread : spread) * logit(level)));
    }
    return stretched;
  }

  #writeCells(values: Float64Array, low: Float64Array, high: Float64Array): void {
    for (let row = 0; row < values.length; row++) {
      const cell = cellOf(this.support(row), values[row]);
      low[row] = cell[0];
      high[row] = cell[1];
    }
  }

  /** Nobody ranks beyond a tie at an end. */
  #closeEnds(values: Float64Array, below: Float64Array, upTo: Float64Array): void {
    for (let row = 0; row < values.length; row++) {
      const { min, max, atoms } = this.support(row);
      if (values[row] === min && isAmong(atoms, min)) below[row] = 0;
      if (values[row] === max && isAmong(atoms, max)) upTo[row] = 1;
    }
  }

  ranks(values: Float64Array): [Float64Array, Float64Array] {
    if (!hasTies(this.#mechanism.support)) {
      const ranks = this.#stretched(this.#model.cdf(this.#x, values), true);
      return [ranks, ranks];
    }
    const low = new Float64Array(values.length);
    const high = new Float64Array(values.length);
    this.#writeCells(values, low, high);
    const pair = this.#model.cdfPair(
      this.#x,
      this.#warped(low, "values", "learned"),
      this.#warped(high, "values", "learned"),
    );
    const below = this.#stretched(pair[0], true);
    const upTo = this.#stretched(pair[1], true);
    this.#closeEnds(values, below, upTo);
    return [below, upTo];
  }

  at(levels: Float64Array): Float64Array {
    return this.#warped(this.#model.quantile(this.#x, this.#stretched(levels, false)), "learned", "values");
  }

  settle(answers: Float64Array, observed: Float64Array, slopes: Float64Array): Float64Array {
    const valid = new Float64Array(answers.length);
    const { habit } = this.#mechanism;
    for (let row = 0; row < valid.length; row++) {
      const value = toValid(this.support(row), answers[row], observed[row], slopes[row]);
      valid[row] = habit ? withHabit(habit, this.support(row), value, observed[row], answers[row]) : value;
    }
    return valid;
  }

  probabilities(classes: number): Float64Array {
    const table = this.#model.probabilities(this.#x);
    for (let row = 0; row < this.#groups.length; row++) {
      if (keepHeldLevels(table, row * classes, classes, this.support(row).atoms)) continue;
      const culprit = { learner: this.#mechanism.learner.name, variable: this.#mechanism.variable };
      throw learnerError(culprit, "returned probabilities that are zero for every level.");
    }
    return table;
  }

  spreads(): Float64Array {
    return takeValues(this.#mechanism.spreads, this.#groups);
  }

  take(rows: Int32Array): Law {
    return new LearnedLaw(this.#mechanism, this.#model, takeFeatures(this.#x, rows));
  }
}

/** `x` carries each row's group as its stratum. */
export function lawOf(mechanism: Mechanism, model: CheckedModel, x: Features): Law {
  return new LearnedLaw(mechanism, model, x);
}

/** Rows about to move: their values, and the law that those came from. */
export interface Journey {
  readonly own: Law;
  readonly values: Float64Array;
  readonly keys: Float64Array;
  /** The seed of this variable's draws. */
  readonly stream: number;
  /** The correlation between a person's rank and their twin's. Default: 1. */
  readonly rankCorrelation?: number;
}

/** Learners take only levels strictly between 0 and 1. */
const NEAREST_TO_END = 1e-9;

export const insideUnit = (level: number): number => Math.min(Math.max(level, NEAREST_TO_END), 1 - NEAREST_TO_END);
