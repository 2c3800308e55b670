// The shape of an ordered target, given each row's location and scale: the noise and the cuts, for all or by stratum.
import { FEWEST_PEOPLE } from "@fair/core/internal";
import { asSquare, belief, evidenceOf } from "../evidence.js";
import { type Sample, sumByStratum } from "../sample.js";
import { addScaled, dot, sum, sumByCode } from "../vectors.js";
import { cutsAt, findMargins, type Margin, runningShares } from "./margins.js";
import { NOISE_POINTS, scoreAt } from "./noise.js";
import { countRanks, inBands, recalibrate } from "./ranks.js";
import { findSpans, type Placement, type Shape } from "./spans.js";
import type { Target } from "./target.js";

/** A stratum's own shape is shrunk as if this many rows of the shared one had joined it. */
const PRIOR_ROWS = 3;

/** A stratum's shares at or below some borders, as they are and as the model has them. */
interface Shares {
  readonly seen: ArrayLike<number>;
  readonly due: ArrayLike<number>;
}

/** The evidence, by Pearson's statistic, that strata of so many `rows` miss the model's shares in different ways. */
function compareMisses(strata: readonly Shares[], rows: Float64Array): number {
  const cells = strata[0].seen.length + 1;
  const inCell = (running: ArrayLike<number>, cell: number): number => (running[cell] ?? 1) - (running[cell - 1] ?? 0);
  let statistic = 0;
  for (let cell = 0; cell < cells; cell++) {
    const misses = strata.map(({ seen, due }) => inCell(seen, cell) - inCell(due, cell) || 0);
    const share =
      dot(
        rows,
        strata.map(({ seen, due }) => (inCell(seen, cell) + inCell(due, cell)) / 2 || 0),
      ) / sum(rows);
    const usual = dot(misses, rows) / sum(rows);
    statistic += sum(
      rows.map((count, g) => ((misses[g] - usual) * (misses[g] - usual) * count) / (share + 0.5 / count) || 0),
    );
  }
  // The strata's levels and spreads have taken up to two degrees of freedom each.
  return evidenceOf(asSquare(statistic, (rows.length - 1) * Math.max(cells - 3, (cells - 1) / 2)));
}

function blend(first: Float64Array, share: number, second: ArrayLike<number>): Float64Array {
  return first.map((value, at) => share * value + (1 - share) * second[at]);
}

export class ShapeFit {
  shape: Shape;
  readonly #target: Target;
  readonly #sample: Sample;
  /** They make the strata comparable. */
  readonly #weights: Float64Array;
  readonly #rows: Float64Array;
  readonly #start: Float64Array;
  /** Each stratum's shares below the cuts, and its lowest code and its highest. */
  readonly #seen: Float64Array[];
  readonly #codeRanges: [number, number][];
  readonly #normal: Float64Array = Float64Array.from({ length: NOISE_POINTS }, (_, point) => scoreAt(point));
  #cuts: Float64Array;
  #noise: Float64Array = this.#normal;
  /** How far the strata have cuts of their own, and noise. */
  #own = { cuts: 0, noise: 0 };

  constructor(target: Target, sample: Sample, weights: Float64Array, cuts: Float64Array) {
    this.#target = target;
    this.#sample = sample;
    this.#weights = weights;
    this.#rows = sumByCode(sample.strata, sample.strataCount, weights);
    this.#start = cuts;
    const size = target.shares.length;
    const masses = sumByStratum(target.codes, size, sample, weights);
    const byStratum = Array.from(this.#rows, (_, g) => masses.subarray(g * size, (g + 1) * size));
    this.#seen = byStratum.map(runningShares);
    this.#codeRanges = byStratum.map((own) => [own.findIndex(Boolean), own.findLastIndex(Boolean)]);
    this.#cuts = cuts;
    this.shape = this.#shared();
  }

  /** How far the strata have shapes of their own. */
  get difference(): number {
    return this.#own.cuts + this.#own.noise;
  }

  #shared(): Shape {
    const { strataCount } = this.#sample;
    const ruler = this.#target.ruler(this.#cuts);
    return { rulers: new Array(strataCount).fill(ruler), noises: new Array(strataCount).fill(this.#noise) };
  }

  #ranks(shape: Shape, placement: Placement, weights: Float64Array): Float64Array[] {
    return countRanks(findSpans(this.#target, this.#sample, shape, placement), this.#sample, weights);
  }

  /** Each stratum's margin, with its shares below the shared cuts. */
  #margins(placement: Placement): { margin: Margin; seen: Float64Array; due: Float64Array }[] {
    const { cuts } = this.#target.ruler(this.#cuts);
    return findMargins(this.#sample, this.#noise, placement, this.#weights).map((margin, g) => ({
      margin,
      seen: this.#seen[g],
      due: cuts.map((cut) => margin.below(cut) / margin.total),
    }));
  }

  #refitShared(placement: Placement): void {
    const { fineness, freedom, shares } = this.#target;
    const { weights } = this.#sample;
    if (fineness > 0) {
      const [counts, ...more] = this.#ranks({ ...this.#shared(), rulers: this.shape.rulers }, placement, weights);
      for (const others of more) addScaled(counts, 1, others);
      this.#noise = blend(recalibrate(this.#noise, counts, sum(weights)), fineness, this.#normal);
    }
    if (freedom === 0) return;
    const matched = cutsAt(findMargins(this.#sample, this.#noise, placement, weights), runningShares(shares));
    this.#cuts = blend(matched, freedom, this.#start);
  }

  /** Weighs the evidence that the strata's shapes differ: in their cuts where values are tied, or else in their noise. */
  weigh(placement: Placement, cost: number): void {
    const { borders, freedom } = this.#target;
    if (this.#sample.strataCount < 2 || borders.length < 2) return;
    this.#refitShared(placement);
    const atBorders = (running: Float64Array): number[] => Array.from(borders, (cut) => running[cut]);
    const cells = this.#margins(placement).map(({ seen, due }) => ({ seen: atBorders(seen), due: atBorders(due) }));
    const forCuts = compareMisses(cells, this.#rows);
    const forNoise =
      freedom < 1 ? compareMisses(this.#ranks(this.#shared(), placement, this.#weights).map(inBands), this.#rows) : 0;
    // Noise has fewer ways to differ than cuts, so it wins where the two are close.
    const inNoise = (1 - freedom) * belief((forNoise - forCuts) / 2 + 1);
    const either = belief((1 - inNoise) * forCuts + inNoise * forNoise - cost);
    this.#own = { cuts: either * (1 - inNoise), noise: either * inNoise };
  }

  refit(placement: Placement): void {
    const { people } = this.#sample;
    const rows = this.#rows;
    this.#refitShared(placement);
    const shared = this.#shared();
    const trust = (g: number, weight: number): number =>
      people[g] < FEWEST_PEOPLE ? 0 : (weight * rows[g]) / (rows[g] + PRIOR_ROWS);
    const { cuts, noise } = this.#own;
    const ownRuler = (
      { margin, seen, due }: { margin: Margin; seen: Float64Array; due: Float64Array },
      g: number,
    ): Shape["rulers"][number] =>
      trust(g, cuts) > 0 ? this.#target.ruler(cutsAt([margin], blend(seen, trust(g, cuts), due))) : shared.rulers[g];
    const ownNoise = (counts: Float64Array, g: number): Float64Array =>
      trust(g, noise) > 0
        ? blend(recalibrate(this.#noise, counts, rows[g]), trust(g, noise), this.#noise)
        : this.#noise;
    const rulers = cuts > 0 ? this.#margins(placement).map(ownRuler) : shared.rulers;
    this.shape = {
      rulers: rulers.map((own, g) =>
        people[g] < FEWEST_PEOPLE ? own : this.#target.apart(own, ...this.#codeRanges[g]),
      ),
      noises: noise > 0 ? this.#ranks(shared, placement, this.#weights).map(ownNoise) : shared.noises,
    };
  }
}
