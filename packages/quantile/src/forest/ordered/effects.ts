// A stratum's own effect of a parent. Like its level, it is found from residuals that count by membership less its chance.

import { log } from "../../portable-math.js";
import { sumByCodes } from "../additive/sums.js";
import { Term } from "../additive/term.js";
import { addTable } from "../binning.js";
import type { Problem } from "../problem.js";
import type { Ordered } from "../state.js";
import { addByCode, addScaled, isZero, times } from "../vectors.js";
import type { Working } from "./scores.js";

/** An effect that is believed is shrunk this many times less than would predict best: what is shrunk away stays in the gap. */
const LENIENCE = 5;

export class EffectsFit {
  readonly #problem: Problem;
  readonly #room: readonly Float64Array[];
  readonly #byStratum: { stratum: number; terms: Term[]; tables: Float64Array[] }[];

  constructor(problem: Problem) {
    const { parents, overlap } = problem;
    this.#problem = problem;
    this.#room = [0, 1].map(() => new Float64Array(problem.sample.count));
    this.#byStratum = overlap.contrasted.map((stratum) => ({
      stratum,
      terms: parents.map((parent) => new Term(parent, true, LENIENCE)),
      tables: parents.map(({ size }) => new Float64Array(2 * size)),
    }));
  }

  /** How far the strata have effects of their own. */
  get difference(): number {
    return this.#byStratum.flatMap(({ terms }) => terms).reduce((most, { weight }) => Math.max(most, weight), 0);
  }

  /** Each counts its stratum's membership less that stratum's share times, and so leaves alone what all share. */
  get tables(): Ordered["own"] {
    return this.#byStratum.flatMap(({ stratum, tables }) =>
      tables.flatMap((table, parent) => (isZero(table) ? [] : [{ stratum, parent, table }])),
    );
  }

  /** Lines must settle before any bends, or a stratum's curve would follow the errors in the others' lines. */
  step({ residuals, weights }: Working, cost: number, mayBend: boolean): void {
    const { sample, parents, overlap, settings } = this.#problem;
    const searched = cost + log(parents.length * this.#byStratum.length);
    const costOf = (j: number): number => (settings.isResample && overlap.uneven.includes(j) ? -Infinity : searched);
    const [factors, change] = this.#room;
    for (const { stratum, terms, tables } of this.#byStratum) {
      const own = overlap.shares.map((_, other) => Number(other === stratum) - overlap.shares[stratum]);
      addByCode(factors.fill(0), sample.strata, own);
      const centered = overlap.centered(stratum);
      times(centered, weights, centered);
      const masses = sumByCodes(parents, times(centered, factors, change), residuals).map((sums) => sums.masses);
      // Few effects are believed, so the sums for later parents mostly stand.
      let pulls = sumByCodes(parents, centered, residuals);
      for (const [j, term] of terms.entries()) {
        const fall = term.refit(tables[j], { masses: masses[j], targets: pulls[j].targets }, costOf(j), mayBend);
        if (isZero(fall)) continue;
        addTable(change.fill(0), term.parent, fall);
        addScaled(residuals, 1, times(change, factors, change));
        pulls = sumByCodes(parents, centered, residuals);
      }
    }
  }
}
