// Fits the cuts: each is put where the model has as many rows below it as there are.
import { runKernel } from "../../kernels/kernels.js";
import { normalQuantile } from "../../numeric/normal.js";
import type { Sample } from "../sample.js";
import { clamp, sum } from "../vectors.js";
import type { Placement } from "./spans.js";

/** A row is this many of its own quantiles, which errs far less than its being in the sample does. */
const DRAWS = 8;
const BINS = 512;
/** The starts that a row's quantiles may have. */
const LEVELS = 256;
const SCORES = /* @__PURE__ */ Float64Array.from({ length: DRAWS * LEVELS }, (_, i) =>
  normalQuantile(((i % DRAWS) + (Math.floor(i / DRAWS) + 0.5) / LEVELS) / DRAWS),
);

/** The hidden value's distribution among one stratum's rows, as the model has it. */
export class Margin {
  readonly low: number;
  readonly width: number;
  /** The weight below each bin. */
  readonly masses: Float64Array;

  constructor(low: number, width: number, masses: Float64Array) {
    this.low = low;
    this.width = width;
    this.masses = masses;
  }

  below(hidden: number): number {
    const place = clamp((hidden - this.low) / this.width, 0, BINS);
    const bin = place | 0;
    return this.masses[bin] + (place - bin) * (this.masses[bin + 1] - this.masses[bin]);
  }

  get total(): number {
    return this.masses[BINS];
  }
}

/** Each row adds evenly spaced quantiles of its own distribution, from a random start. */
export function findMargins(
  { strata, strataCount, keys }: Sample,
  noise: Float64Array,
  { locations, scales }: Placement,
  weights: Float64Array,
): Margin[] {
  const { masses, ranges } = runKernel("findMargins", {
    masses: [Float64Array, strataCount * (BINS + 2)],
    ranges: [Float64Array, 2 * strataCount],
    SCORES,
    noise,
    strata,
    keys,
    locations,
    scales,
    weights,
    DRAWS,
    BINS,
  });
  return Array.from(
    { length: strataCount },
    (_, g) => new Margin(ranges[2 * g], ranges[2 * g + 1], masses.slice(g * (BINS + 2), (g + 1) * (BINS + 2))),
  );
}

/** The cuts below which the margins hold these shares of their weight. */
export function cutsAt(margins: readonly Margin[], shares: Float64Array): Float64Array {
  const total = sum(margins.map((margin) => margin.total));
  const first = Math.min(...margins.map(({ low }) => low));
  const last = Math.max(...margins.map(({ low, width }) => low + BINS * width));
  const cuts = new Float64Array(shares.length);
  for (let cut = 0; cut < cuts.length; cut++) {
    if (cut > 0 && shares[cut] === shares[cut - 1]) {
      cuts[cut] = cuts[cut - 1];
      continue;
    }
    let [low, high] = [first, last];
    for (let step = 0; step < 32; step++) {
      const middle = (low + high) / 2;
      let below = 0;
      for (let m = 0; m < margins.length; m++) below += margins[m].below(middle);
      if (below < shares[cut] * total) low = middle;
      else high = middle;
    }
    cuts[cut] = high;
  }
  return cuts;
}

/** The share of the masses that lies below each cut. */
export function runningShares(masses: Float64Array): Float64Array {
  const total = sum(masses);
  const shares = new Float64Array(masses.length - 1);
  for (let cut = 0, below = masses[0]; cut < shares.length; below += masses[++cut]) shares[cut] = below / total;
  return shares;
}
