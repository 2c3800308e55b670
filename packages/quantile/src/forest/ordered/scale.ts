// The scale while it is fitted: its logarithm has a term for each parent, and a spread for each stratum.
import { FEWEST_PEOPLE } from "@fair/core/internal";
import { exp, log } from "../../portable-math.js";
import { takeValues } from "../../take.js";
import { sumByCodes } from "../additive/sums.js";
import { Term } from "../additive/term.js";
import { addTable } from "../binning.js";
import { belief, COSTS, evidenceOf } from "../evidence.js";
import type { Problem } from "../problem.js";
import type { Ordered } from "../state.js";
import { addByCode, clamp, dot, isZero, scaled, sumSquares } from "../vectors.js";
import { stepLevels } from "./levels.js";
import type { Scores, Working } from "./scores.js";
import { spreadsOf } from "./start.js";

/** In units of the target's spread. A target that its parents determine would otherwise get infinite weights. */
const LEAST_SCALE = 1e-4;
/** The most that parents, or a stratum, may add to the log scale. */
const MOST_LOG_SCALE = 3;
/** Whole steps would swing, since the noise and the cuts answer to the same residuals. */
const DAMPING = 0.7;

export function writeScales(
  { bounds, spreads }: Pick<Ordered, "bounds" | "spreads">,
  logScales: Float64Array,
  strata: Int32Array,
  scales: Float64Array,
): void {
  if (bounds[0] === bounds[1]) {
    scales.set(
      takeValues(
        spreads.map((spread) => exp(spread + bounds[0])),
        strata,
      ),
    );
    return;
  }
  for (let row = 0; row < scales.length; row++) {
    scales[row] = exp(spreads[strata[row]] + clamp(logScales[row], bounds[0], bounds[1]));
  }
}

/** It uses up the scores. */
function workingOf({ pulls: stretches, curvatures: stiffnesses }: Scores, own: Float64Array): Working {
  const information = dot(stiffnesses, own);
  const mean = dot(stretches, own) / information;
  // Stretches that vary more than the model says are worth less.
  const worth = Math.min(1, information / sumSquares(own, stretches));
  for (let row = 0; row < own.length; row++) {
    stretches[row] = DAMPING * (stretches[row] / stiffnesses[row] - mean);
    stiffnesses[row] = worth * (own[row] * stiffnesses[row]);
  }
  return { residuals: stretches, weights: stiffnesses };
}

/** A row at a bound asks for no more. */
function keepWithin(residuals: Float64Array, logScales: Float64Array, most: number): void {
  for (let row = 0; row < residuals.length; row++) {
    residuals[row] = clamp(residuals[row], Math.min(0, -most - logScales[row]), Math.max(0, most - logScales[row]));
  }
}

function rangeOf(values: Float64Array, most: number): [number, number] {
  let low = 0;
  let high = 0;
  for (let row = 0; row < values.length; row++) {
    low = Math.min(low, values[row]);
    high = Math.max(high, values[row]);
  }
  return [Math.max(low, -most), Math.min(high, most)];
}

export class ScaleFit {
  /** Each training row's. */
  readonly scales: Float64Array;
  readonly tables: Float64Array[];
  spreads: Float64Array;
  bounds: [number, number] = [0, 0];
  /** How far the strata have spreads of their own. */
  difference: number;
  readonly #problem: Problem;
  readonly #terms: Term[];
  readonly #logScales: Float64Array;
  readonly #logUnit: number;
  /** The strata's spreads in full. */
  #raw: Float64Array;

  /** Newton's steps are short, so the strata's spreads start at those of the first residuals, as far as `fineness`. */
  constructor(problem: Problem, variance: number, residuals: Float64Array, fineness: number) {
    const { sample, parents } = problem;
    this.#problem = problem;
    this.#terms = parents.map((parent) => new Term(parent, true));
    this.tables = parents.map(({ size }) => new Float64Array(2 * size));
    this.#logUnit = log(Math.max(LEAST_SCALE, Math.sqrt(variance)));
    this.#logScales = new Float64Array(sample.count);
    this.#raw = spreadsOf(residuals, sample).map(
      (spread) => fineness * clamp(log(spread) - this.#logUnit, -MOST_LOG_SCALE, MOST_LOG_SCALE),
    );
    this.difference = Number(sample.strataCount > 1 && fineness > 0);
    this.spreads = this.#raw.map((spread) => this.#logUnit + this.difference * spread);
    this.scales = new Float64Array(sample.count);
    writeScales(this, this.#logScales, sample.strata, this.scales);
  }

  #stepSpreads(working: Working, cost: number): void {
    const { sample, overlap } = this.#problem;
    addByCode(working.residuals, sample.strata, this.#raw, this.difference - 1);
    this.difference = belief(evidenceOf(stepLevels(this.#raw, working, this.#problem, FEWEST_PEOPLE)) - cost);
    const middle = dot(this.#raw, overlap.shares);
    this.#raw = this.#raw.map((spread) => clamp(spread - middle, -MOST_LOG_SCALE, MOST_LOG_SCALE));
    addByCode(working.residuals, sample.strata, this.#raw, 1 - this.difference);
    this.spreads = this.#raw.map((spread) => this.#logUnit + this.difference * spread);
  }

  #stepTerms({ residuals, weights }: Working, most: number): void {
    keepWithin(residuals, this.#logScales, most);
    for (const [j, term] of this.#terms.entries()) {
      const [sums] = sumByCodes([term.parent], weights, residuals);
      const fall = term.refit(this.tables[j], sums, COSTS.scale + log(this.#terms.length));
      if (isZero(fall)) continue;
      addTable(residuals, term.parent, fall);
      addTable(this.#logScales, term.parent, scaled(fall, -1));
    }
    this.bounds = rangeOf(this.#logScales, most);
  }

  /** Parents may change the scale only as far as the target is fine. Without a `spreadCost`, the spreads stay. */
  step(scores: Scores, fineness: number, spreadCost: number | undefined): void {
    const { strata, strataCount, weights } = this.#problem.sample;
    const working = workingOf(scores, weights);
    if (strataCount > 1 && spreadCost !== undefined) this.#stepSpreads(working, spreadCost);
    if (fineness > 0) this.#stepTerms(working, MOST_LOG_SCALE * fineness);
    writeScales(this, this.#logScales, strata, this.scales);
  }
}
