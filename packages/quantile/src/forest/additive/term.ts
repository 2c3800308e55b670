// One parent's effect: lines, a curve, and a step for each level. It is fitted to sums by code, so it
// never sees a row. Each shape is shrunk by its marginal likelihood, and weighed by its evidence.
import { exp, log } from "../../portable-math.js";
import { intervalOf } from "../binning.js";
import { belief, evidenceOf, mix } from "../evidence.js";
import { type Parent, tableOfKnots } from "../parents.js";
import { addScaled, sum } from "../vectors.js";
import { Spline } from "./spline.js";
import type { Sums } from "./sums.js";

/** How far a shape counts, and how freely it bends. */
interface Setting {
  readonly weight: number;
  readonly slack: number;
}

const ABSENT: Setting = { weight: 0, slack: 0 };
/** Slacks are tried in steps of this factor. The evidence is flat near its peak. */
const SLACK_STEP = 6;
/** The first slack, at which a shape starts to move: for a curve, a fifth of the way to a parabola. */
const FIRST_SLACK = { curve: 120, steps: 0.8 };
/** At this share of the first slack, a curve is as good as straight. */
const RIGID = 1e-3;
/** The search ends once the evidence has fallen this far below its peak, or after this many slacks. */
const SEARCH = { drop: 4, most: 12 };

function tune(first: number, meritAt: (slack: number) => number, cost: number): Setting {
  const merits: number[] = [];
  for (let slack = first, best = 0; merits.length < SEARCH.most; slack *= SLACK_STEP) {
    const merit = meritAt(slack);
    merits.push(merit);
    best = Math.max(best, merit);
    if (!(merit > best - SEARCH.drop)) break;
  }
  const { merit, shares } = mix(merits);
  const place = shares.reduce((total, share, k) => total + share * k, 0);
  return { weight: belief(merit + log(merits.length / 4) - cost), slack: first * exp(place * log(SLACK_STEP)) };
}

export class Term {
  readonly parent: Parent;
  readonly #spline: Spline | undefined;
  readonly #hasLines: boolean;
  readonly #lenience: number;
  #lines: number[] = [];
  #curve: Setting = ABSENT;
  #steps: Setting = ABSENT;

  /** Without `hasLines`, lines are fitted elsewhere, and the curve is what a straight line leaves. Steps get `lenience` times the odds, and are shrunk that much less than would predict best. */
  constructor(parent: Parent, hasLines: boolean, lenience: number = 1) {
    this.parent = parent;
    this.#spline = parent.units && new Spline(parent.units);
    this.#hasLines = hasLines;
    this.#lenience = lenience;
  }

  /** The weight of its most believed shape. */
  get weight(): number {
    return Math.max(this.#curve.weight, this.#steps.weight, ...this.#lines);
  }

  /** Adds `factor` times what a table explains to the targets. */
  #include({ masses, targets }: Sums, table: Float64Array, factor: number): void {
    const { centers } = this.parent;
    for (let code = 0; code < masses.length; code++) {
      targets[code] += factor * masses[code] * (table[2 * code] + centers[code] * table[2 * code + 1]);
    }
  }

  #fitLine(
    line: Float64Array,
    { masses, targets }: Sums,
    index: number,
    cost: number | undefined,
  ): Float64Array | undefined {
    const { centers } = this.parent;
    let mass = 0;
    let first = 0;
    let second = 0;
    let cross = 0;
    for (let code = 0; code < masses.length; code++) {
      const value = line[2 * code] + centers[code] * line[2 * code + 1];
      mass += masses[code];
      first += masses[code] * value;
      second += masses[code] * value * value;
      cross += targets[code] * value;
    }
    const mean = first / mass;
    const [squares, pull] = [second - mean * first + 1e-9 * mass, cross - mean * sum(targets)];
    if (cost !== undefined) this.#lines[index] = belief(evidenceOf((pull * pull) / squares) - cost);
    const slope = (this.#lines[index] * pull) / squares;
    if (slope === 0) return undefined;
    return line.map((value, at) => slope * (at % 2 ? value : value - mean));
  }

  #knotSums({ masses, targets }: Sums, count: number): Float64Array {
    const { centers } = this.parent;
    const sums = new Float64Array(3 * count + 3);
    for (let code = 0; code <= 2 * count; code++) {
      const at = 3 * (code % 2 ? code >> 1 : intervalOf(code, count));
      const upper = centers[code];
      const lower = 1 - upper;
      sums[at] += masses[code] * lower * lower;
      sums[at + 1] += masses[code] * lower * upper;
      sums[at + 2] += targets[code] * lower;
      sums[at + 3] += masses[code] * upper * upper;
      sums[at + 5] += targets[code] * upper;
    }
    // A little weight everywhere keeps the line defined when rows sit at one knot.
    const trace = 1e-9 * sum(masses);
    for (let k = 0; k < count; k++) sums[3 * k] += trace;
    return sums;
  }

  #fitCurve(spline: Spline, count: number, sums: Sums, cost: number | undefined): Float64Array | undefined {
    if (cost === undefined && this.#curve.weight === 0) return undefined;
    const [byKnot, mass] = [this.#knotSums(sums, count), sum(sums.masses)];
    const rigid = mass / (RIGID * FIRST_SLACK.curve);
    if (cost !== undefined) {
      const none = spline.merit(byKnot, rigid);
      this.#curve = tune(FIRST_SLACK.curve, (slack) => spline.merit(byKnot, mass / slack) - none, cost);
    }
    const { weight, slack } = this.#curve;
    if (weight === 0) return undefined;
    const [bent, straight] = [spline.solve(byKnot, mass / slack), spline.solve(byKnot, rigid)];
    return tableOfKnots(bent.map((value, k) => weight * (value - straight[k])));
  }

  #fitSteps({ masses, targets }: Sums, cost: number | undefined): Float64Array | undefined {
    const { steps, size } = this.parent;
    const mass = sum(masses);
    const mean = sum(targets) / mass;
    const meritAt = (slack: number): number => {
      let explained = 0;
      let logDeterminant = 0;
      let product = 1;
      for (let i = 0; i < steps.length; i++) {
        const own = masses[steps[i]];
        const pull = targets[steps[i]] - mean * own;
        explained += (pull * pull) / (own + 1 / slack);
        product *= 1 + slack * own * (1 - own / mass);
        if (product < 1e200 && i < steps.length - 1) continue;
        logDeterminant += log(product);
        product = 1;
      }
      return (explained - logDeterminant) / 2;
    };
    if (cost !== undefined)
      this.#steps = tune((FIRST_SLACK.steps * Math.sqrt(steps.length)) / mass, meritAt, cost - log(this.#lenience));
    const { weight, slack } = this.#steps;
    if (weight === 0) return undefined;
    const table = new Float64Array(2 * size);
    for (const code of steps) {
      table[2 * code] =
        (weight * (targets[code] - mean * masses[code])) / (masses[code] + 1 / (this.#lenience * slack));
    }
    return table;
  }

  /**
   * Replaces a table by the one that sums of its residuals ask for, and returns the old less the new. With a `cost`
   * in log odds, it first weighs each shape anew. It uses up the sums' targets.
   */
  refit(table: Float64Array, sums: Sums, cost?: number, mayBend: boolean = true): Float64Array {
    const { lines, units, steps } = this.parent;
    const fall = table.slice();
    this.#include(sums, table, 1);
    table.fill(0);
    if (!(sum(sums.masses) > 0)) return fall;
    const take = (shape: Float64Array | undefined): void => {
      if (!shape) return;
      addScaled(table, 1, shape);
      this.#include(sums, shape, -1);
    };
    if (this.#hasLines) for (const [i, line] of lines.entries()) take(this.#fitLine(line, sums, i, cost));
    if (this.#spline && units && mayBend) take(this.#fitCurve(this.#spline, units.length, sums, cost));
    if (steps.length > 0) take(this.#fitSteps(sums, cost));
    addScaled(fall, -1, table);
    return fall;
  }
}
