// Fits location, scale and noise in turns.
import { checkpoint, sortedQuantile } from "@fair/core/internal";
import { log } from "../../portable-math.js";
import type { Settings } from "../options.js";
import { UNLIKELY_COST } from "../regression/costs.js";
import type { Design } from "../regression/design.js";
import { Regression } from "../regression/regression.js";
import type { Working } from "../regression/table-fit.js";
import type { Sample } from "../sample.js";
import { clamp, sortedSample } from "../search.js";
import { dot, sum, times } from "../vectors.js";
import { type Latent, type Placement, placeWithPauses, toScales } from "./latent.js";

/** Derivatives of each row's log likelihood, in units of its scale. */
export interface Scores {
  /** The first by the location, and minus the second. */
  readonly pulls: Float64Array;
  readonly curvatures: Float64Array;
  /** The first by the log scale. */
  readonly stretches: Float64Array;
}

export function blankScores(count: number): Scores {
  return { pulls: new Float64Array(count), curvatures: new Float64Array(count), stretches: new Float64Array(count) };
}

/** How a target arises from its location and scale. */
export interface Likelihood {
  readonly leastScale: number;
  /** Whether the strata's spreads are the scale's business, and not the likelihood's own. */
  readonly needsSpreads: boolean;
  /** Refits its own numbers. Until `isShaped`, the noise is normal. */
  refit(placement: Placement, isShaped: boolean): void;
  score(placement: Placement): Scores;
}

/** A fit opens with rounds of the shared location alone, and one scale for all. */
const MOST_OPENING_ROUNDS = 4;
/** Uneven spread would pass for heavy tails, and hide there, if the noise could take any shape from the start. */
const NORMAL_ROUNDS = 1;
/** The most rounds from scratch, and from another fit. Those that take longer only trade one part for another. */
const MOST_ROUNDS = { fresh: 9, continued: 2 };
/** A round that gains less log likelihood than this, plus this much for each row, is the last. */
const SETTLED = { gain: 1, perRow: 1e-3 };
/** The least information that a row is taken to have about its scale, which bounds each step. */
const LEAST_STRETCHING = 0.25;
/** Scales stay within the range that all but this share of rows have at either end. */
const EXTREME_SCALES = 0.002;
const MOST_LOG_SCALE = 5;
/** Prior variances, in units of the target's spread, of the terms that are always in. Both are far above real effects. */
const VAGUENESS = { location: 1, logScale: 0.25 };
/** A wrong scale moves twins more than a wrong location, and its scores are skewed, so its parts must show more. */
const SCALE_CAUTION = 2;
/** A spread leaves no gap behind, so it may be asked for a little evidence: 1.8 standard errors. */
const SPREAD_COST = 0.5;

function forLocation({ weights }: Sample, { scales }: Placement, { pulls, curvatures }: Scores): Working {
  const working = { residuals: new Float64Array(scales.length), weights: new Float64Array(scales.length) };
  for (let row = 0; row < scales.length; row++) {
    working.residuals[row] = (scales[row] * pulls[row]) / curvatures[row];
    working.weights[row] = (weights[row] * curvatures[row]) / (scales[row] * scales[row]);
  }
  return working;
}

/** Each row's information is halfway between its own squared score and the mean, so that no row can take a long step. */
function forScale({ weights }: Sample, { stretches }: Scores): Working {
  const squares = times(stretches, stretches);
  const typical = Math.max(LEAST_STRETCHING, dot(squares, weights) / sum(weights));
  const working = { residuals: new Float64Array(squares.length), weights: squares };
  for (let row = 0; row < squares.length; row++) {
    working.residuals[row] = (2 * stretches[row]) / (squares[row] + typical);
    working.weights[row] = (weights[row] * (squares[row] + typical)) / 2;
  }
  return working;
}

interface Finished {
  readonly latent: Latent;
  readonly placement: Placement;
}

export class LatentFit implements Placement {
  locations: Float64Array;
  scales: Float64Array;
  readonly #design: Design;
  readonly #likelihood: Likelihood;
  readonly #settings: Settings;
  readonly #location: Regression;
  #logScale: Regression | undefined;
  readonly #enough: number;
  #rounds: number;
  #finished: Finished | undefined;

  /** `start` continues from another fit of the same target. */
  constructor(design: Design, likelihood: Likelihood, settings: Settings, start?: Placement) {
    const { count } = design.sample;
    const levelCost = settings.strataAlike ? UNLIKELY_COST : undefined;
    const policy = { levelCost, hasParents: true, vagueness: VAGUENESS.location, caution: 0 };
    this.#design = design;
    this.#likelihood = likelihood;
    this.#settings = settings;
    this.#location = new Regression(design, policy, start?.locations ?? new Float64Array(count));
    this.#enough = SETTLED.gain + SETTLED.perRow * sum(design.sample.weights);
    this.#rounds = start ? NORMAL_ROUNDS : 0;
    this.locations = this.#location.fitted;
    this.scales = start?.scales ?? new Float64Array(count).fill(1);
  }

  #stepLocation(withOwnTables: boolean): number {
    return this.#location.step(forLocation(this.#design.sample, this, this.#likelihood.score(this)), withOwnTables);
  }

  #stepScale(): number {
    const policy = {
      levelCost: this.#likelihood.needsSpreads && !this.#settings.strataAlike ? SPREAD_COST : UNLIKELY_COST,
      hasParents: false,
      vagueness: VAGUENESS.logScale,
      caution: SCALE_CAUTION,
    };
    this.#logScale ??= new Regression(this.#design, policy, this.scales.map(log));
    this.#logScale.offer(this.locations);
    const gain = this.#logScale.step(forScale(this.#design.sample, this.#likelihood.score(this)), true);
    this.scales = toScales(this.#logScale.fitted, ...this.#bounds());
    return gain;
  }

  #bounds(): [lowest: number, highest: number] {
    const sorted = sortedSample((this.#logScale as Regression).fitted);
    const at = (level: number): number =>
      clamp(sortedQuantile(sorted, level), log(this.#likelihood.leastScale), MOST_LOG_SCALE);
    return [at(EXTREME_SCALES), at(1 - EXTREME_SCALES)];
  }

  async #open(): Promise<void> {
    const { weights } = this.#design.sample;
    for (let round = 0, gain = this.#enough; round < MOST_OPENING_ROUNDS && gain >= this.#enough; round++) {
      await checkpoint(this.#settings.signal);
      this.#likelihood.refit(this, false);
      // Until the shared curves are in, a stratum would take their bends for its own.
      gain = this.#stepLocation(false);
      const shrinking = Math.sqrt(Math.max(0, 1 + dot(this.#likelihood.score(this).stretches, weights) / sum(weights)));
      this.scales.fill(Math.max(this.scales[0] * shrinking, this.#likelihood.leastScale));
    }
  }

  /** Takes rounds until they gain nothing. */
  async settle(): Promise<this> {
    this.#finished = undefined;
    const isFresh = this.#rounds === 0;
    if (isFresh) await this.#open();
    const last = this.#rounds + (isFresh ? MOST_ROUNDS.fresh : MOST_ROUNDS.continued);
    const enough = this.#enough;
    for (let gain = enough; this.#rounds < last && (gain >= enough || this.#rounds <= NORMAL_ROUNDS); this.#rounds++) {
      await checkpoint(this.#settings.signal);
      this.#likelihood.refit(this, this.#rounds >= NORMAL_ROUNDS);
      gain = this.#stepLocation(true);
      await checkpoint(this.#settings.signal);
      gain += this.#stepScale();
    }
    return this;
  }

  /** The model so far, and where it puts the sample's rows without their own folds. */
  async finish(): Promise<Finished> {
    this.#finished ??= await this.#finish();
    return this.#finished;
  }

  async #finish(): Promise<Finished> {
    const [lowest, highest] = this.#bounds();
    const { signal } = this.#settings;
    await checkpoint(signal);
    const location = this.#location.finish();
    await checkpoint(signal);
    const latent = { location, logScale: (this.#logScale as Regression).finish(), lowest, highest };
    return { latent, placement: await placeWithPauses(latent, this.#design.sample, signal) };
  }

  /** The model with trees where they help. */
  async boost(): Promise<Latent> {
    const { sample } = this.#design;
    const { latent, placement } = await this.finish();
    this.#likelihood.refit(placement, true);
    const working = forLocation(sample, placement, this.#likelihood.score(placement));
    if (!(await this.#location.boost(working, this.#settings))) return latent;
    await this.settle();
    return (await this.finish()).latent;
  }
}
