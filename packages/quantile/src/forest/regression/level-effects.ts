import { FOLDS } from "../sample.js";
import type { Axis } from "./inputs.js";

/** A random effect for each level of an input that has too many levels to give each a term. */
export class LevelEffects {
  readonly input: number;
  #effects: Float64Array;
  #variance = 0;

  constructor(input: number, levels: number) {
    this.input = input;
    this.#effects = new Float64Array(levels);
  }

  addTo(sums: Float64Array, { cells }: Axis, sign: number): void {
    for (let i = 0; i < sums.length; i++) sums[i] += sign * this.#effects[cells[i]];
  }

  /** Refits the effects, and updates the residuals to match. */
  refit(axis: Axis, residuals: Float64Array, weights: Float64Array): void {
    const { scores, information } = this.#totals(axis, residuals, weights, 0, residuals.length);
    this.addTo(residuals, axis, 1);
    // The method of moments, with each level counted as far as its effect is known.
    for (let round = 0; round < 3; round++) {
      let excess = 0;
      let total = 1e-300;
      for (const [level, known] of information.entries()) {
        const damping = 1 + known * this.#variance;
        excess += (scores[level] * scores[level] - known) / (damping * damping);
        total += (known * known) / (damping * damping);
      }
      this.#variance = Math.max(0, excess / total);
    }
    this.#effects = scores.map((score, level) => this.#shrink(score, information[level]));
    this.addTo(residuals, axis, -1);
  }

  /** The effects without each fold in turn, then with all. */
  foldEffects(axis: Axis, residuals: Float64Array, weights: Float64Array, starts: Int32Array): Float32Array {
    const levels = this.#effects.length;
    const all = this.#totals(axis, residuals, weights, 0, residuals.length);
    const table = new Float32Array((FOLDS + 1) * levels);
    for (let fold = 0; fold < FOLDS; fold++) {
      const { scores, information } = this.#totals(axis, residuals, weights, starts[fold], starts[fold + 1]);
      for (let level = 0; level < levels; level++) {
        const known = Math.max(0, all.information[level] - information[level]);
        table[fold * levels + level] = this.#shrink(all.scores[level] - scores[level], known);
      }
    }
    table.set(this.#effects, FOLDS * levels);
    return table;
  }

  #shrink(score: number, information: number): number {
    return (this.#variance * score) / (1 + this.#variance * information);
  }

  #totals(
    { cells }: Axis,
    residuals: Float64Array,
    weights: Float64Array,
    from: number,
    to: number,
  ): { scores: Float64Array; information: Float64Array } {
    const scores = new Float64Array(this.#effects.length);
    const information = new Float64Array(scores.length);
    for (let i = from; i < to; i++) {
      scores[cells[i]] += weights[i] * (residuals[i] + this.#effects[cells[i]]);
      information[cells[i]] += weights[i];
    }
    return { scores, information };
  }
}
