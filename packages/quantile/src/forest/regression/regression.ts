import {
  type Candidate,
  candidates,
  firstBlocks,
  MOST_LEVEL_TERMS,
  multipliers,
  promise,
  type Space,
} from "./candidates.js";
import { addScaled } from "./cholesky.js";
import type { Axis } from "./inputs.js";
import { LevelEffects } from "./level-effects.js";
import { LinearModel } from "./linear-model.js";
import type { Predictor } from "./predictor.js";
import type { Pull } from "./screen.js";
import { evaluateTerm, type Factor, type Term } from "./terms.js";

const MOST_TERMS = 80;
const TRIES_PER_ROUND = 6;

/** One Newton step of a likelihood, as a weighted least-squares problem. */
export interface Working {
  readonly response: Float64Array;
  readonly weights: Float64Array;
}

/** A regression that chooses its own lines, curves, steps and interactions, each as far as the evidence goes. */
export class Regression {
  readonly model: LinearModel;
  #space: Space;
  #rowCount = 0;
  #working: Working = { response: new Float64Array(0), weights: new Float64Array(0) };
  readonly #levelEffects: LevelEffects[];

  constructor(space: Space, rowCount: number) {
    this.#space = space;
    this.model = new LinearModel(firstBlocks(space));
    this.#levelEffects = space.axes.flatMap(({ input }, index) =>
      input.as === "level" && input.levels > MOST_LEVEL_TERMS + 1 ? [new LevelEffects(index, input.levels)] : [],
    );
    this.read(space.axes, rowCount);
  }

  /** Moves to other values of the same inputs. */
  read(axes: readonly Axis[], rowCount: number): void {
    this.#space = { axes, stratum: this.#space.stratum, caution: this.#space.caution };
    this.#rowCount = rowCount;
    this.model.read(this.#inputs(), rowCount);
  }

  fit(working: Working): void {
    this.#working = working;
    const response = working.response.slice();
    for (const effects of this.#levelEffects) effects.addTo(response, this.#space.axes[effects.input], -1);
    this.model.fit(response, working.weights);
    this.model.prune();
    this.#space.strataDiffer = this.model.terms.flat().some(({ input }) => input === this.#space.stratum);
    if (this.#levelEffects.length === 0) return;
    const residuals = this.#residuals();
    for (const effects of this.#levelEffects)
      effects.refit(this.#space.axes[effects.input], residuals, working.weights);
  }

  fitted(): Float64Array {
    const sums = this.model.fitted();
    for (const effects of this.#levelEffects) effects.addTo(sums, this.#space.axes[effects.input], 1);
    return sums;
  }

  /** Adds the most promising blocks that prove their worth, and returns the evidence gained. */
  extend(): number {
    const residuals = this.#residuals();
    const leads = multipliers(this.#space, this.model.blocks).flatMap((multiplier) => {
      const pull = this.#pull(multiplier, residuals);
      return this.#space.axes.map((_, input) => ({
        multiplier,
        input,
        merit: promise(this.#space, multiplier, input, pull),
      }));
    });
    // Rounded merits keep the order of leads that tie, such as x·z and z·x, whatever the data's units.
    const best = leads.filter(({ merit }) => merit > 0).sort((a, b) => Math.fround(b.merit) - Math.fround(a.merit));
    let gained = 0;
    for (const { multiplier, input, merit } of best.slice(0, TRIES_PER_ROUND)) {
      // A weak lead may be only the shadow of a strong one.
      if (this.model.terms.length >= MOST_TERMS || merit < gained / 20) break;
      gained += this.#addBest(this.#rivals(multiplier, input));
    }
    return gained;
  }

  /** Lets each curve, kink and step be replaced or moved, now that the rest of the model is known. */
  revisit(): void {
    for (const block of this.model.blocks.slice(1)) {
      const [term] = block.terms;
      const shaped = term.filter(({ shape }) => shape === "step" || shape === "bend");
      if (shaped.length === 0) continue;
      this.model.remove(block);
      const rivals = (block.terms.length > 1 ? term.slice(-1) : shaped).flatMap((factor) =>
        this.#rivals(
          term.filter((other) => other !== factor),
          factor.input,
        ),
      );
      const offered = block.terms.length > 1 && rivals.some(({ terms }) => terms.length === block.terms.length);
      this.#addBest(offered ? rivals : [block, ...rivals]);
    }
  }

  /** The rows must be in order of fold, with fold f from `starts[f]`. */
  toPredictor(starts: Int32Array, low: number, high: number): Predictor {
    const { axes } = this.#space;
    const residuals = this.#residuals();
    const { terms } = this.model;
    const used = [...new Set([...terms.flat(), ...this.#levelEffects].map(({ input }) => input))];
    const renumber = ({ input, shape, from, to, offset, slope, gain }: Factor): Factor => ({
      input: used.indexOf(input),
      shape,
      from,
      to,
      offset,
      slope,
      gain,
    });
    return {
      inputs: used.map((input) => axes[input].input),
      terms: terms.map((term) => term.map(renumber)),
      coefficients: this.model.foldCoefficients(starts),
      levelEffects: this.#levelEffects.map((effects) => ({
        input: used.indexOf(effects.input),
        effects: effects.foldEffects(axes[effects.input], residuals, this.#working.weights, starts),
      })),
      low,
      high,
    };
  }

  #inputs(): Float64Array[] {
    return this.#space.axes.map((axis) => axis.values);
  }

  #residuals(): Float64Array {
    const residuals = this.#working.response.slice();
    addScaled(residuals, -1, this.fitted());
    return residuals;
  }

  #pull(multiplier: Term, residuals: Float64Array): Pull {
    const { weights } = this.#working;
    const information = evaluateTerm(multiplier, this.#inputs(), new Float64Array(this.#rowCount));
    const scores = new Float64Array(this.#rowCount);
    for (let i = 0; i < scores.length; i++) {
      const weighted = weights[i] * information[i];
      scores[i] = weighted * residuals[i];
      information[i] *= weighted;
    }
    return { scores, information };
  }

  #rivals(multiplier: Term, input: number): Candidate[] {
    return candidates(this.#space, this.model.blocks, multiplier, input, this.#pull(multiplier, this.#residuals()));
  }

  #addBest(rivals: readonly Candidate[]): number {
    const trials = rivals.map(({ terms, cost }) => this.model.try(terms, cost)).filter(({ merit }) => merit > 0);
    if (trials.length === 0) return 0;
    const best = trials.reduce((leader, trial) => (trial.merit > leader.merit + 1e-3 ? trial : leader));
    this.model.add(best);
    return best.merit;
  }
}
