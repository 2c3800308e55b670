// Turns measurements into estimates, and repeats them on resampled people for intervals.
import { deriveSeed } from "@fair/core";
import { DEFAULT_SEED } from "@fair/core/internal";
import type { MetricsOptions, Study } from "./inputs/study.js";
import { confidenceInterval } from "./intervals.js";
import { createResampler } from "./resample.js";
import type { Estimate } from "./results.js";

/** A number, or the reason that there is none. */
export type Measured = number | string;

/**
 * The size of some signed parts, such as the range of the groups' rates. Noise only ever inflates a size, so its
 * percentile interval would miss 0 even at perfect parity. By the triangle inequality, its error is at most the size
 * of the parts' errors, and that is what is bootstrapped.
 */
export interface Size {
  readonly parts: readonly number[];
  readonly norm: (parts: readonly number[]) => number;
  /** For a metric that is a monotone function of the size: its value, and that function. */
  readonly scale?: { readonly value: number; readonly at: (size: number) => number };
}

export type Resampling = Pick<MetricsOptions, "seed" | "onProgress" | "signal">;

export type Recorder = (measured: Measured | Size) => Estimate;

export function ratio(part: number, whole: number, reason: string): Measured {
  return whole > 0 ? part / whole : reason;
}

interface Entry {
  readonly measured: Measured | Size;
  readonly estimate: { -readonly [Key in keyof Estimate]: Estimate[Key] };
  /** The replicates' values or, for a size, their errors. */
  readonly draws: number[];
}

function pointEstimate(measured: Measured | Size): Estimate {
  if (typeof measured === "string") return { value: null, reason: measured };
  const value = typeof measured === "number" ? measured : (measured.scale?.value ?? measured.norm(measured.parts));
  return Number.isFinite(value)
    ? { value: value + 0 }
    : { value: null, reason: "The numbers are too large to add up." };
}

function addDraw({ measured, draws }: Entry, replicate: Measured | Size): void {
  if (typeof replicate === "string" || typeof measured === "string") return;
  const draw =
    typeof replicate === "number"
      ? replicate
      : replicate.norm(replicate.parts.map((part, i) => part - (measured as Size).parts[i]));
  if (!Number.isNaN(draw)) draws.push(draw);
}

function sizeInterval(measured: Size, errors: readonly number[], level: number): [number, number] {
  const error = Float64Array.from(errors).sort()[Math.ceil(level * (errors.length - 1))];
  const size = measured.norm(measured.parts);
  const ends = [Math.max(0, size - error), size + error].map((end) => measured.scale?.at(end) ?? end);
  return [Math.min(...ends), Math.max(...ends)];
}

function addInterval({ measured, estimate, draws }: Entry, { replicates, level }: Study["settings"]): void {
  if (estimate.value === null) return;
  const lost = replicates - draws.length;
  if (lost > (1 - level) * replicates || draws.length === 0) {
    estimate.reason = `There is no interval: too few rows count, so ${lost} of ${replicates} replicates gave no value.`;
  } else {
    estimate.interval =
      typeof measured === "object" ? sizeInterval(measured, draws, level) : confidenceInterval(draws, level);
  }
}

/** `measure` must record the same metrics in the same order, whatever the weights. */
export function estimateAll<Result>(
  study: Study,
  { seed = DEFAULT_SEED, onProgress, signal }: Resampling,
  measure: (weights: Float64Array, record: Recorder) => Result,
): Result {
  const entries: Entry[] = [];
  const result = measure(study.weights, (measured) => {
    const estimate = pointEstimate(measured);
    entries.push({ measured, estimate, draws: [] });
    return estimate;
  });
  const { replicates } = study.settings;
  const resample = replicates > 0 ? createResampler(study) : undefined;
  for (let replicate = 0; resample && replicate < replicates; replicate++) {
    signal?.throwIfAborted();
    const weights = resample(deriveSeed(seed, replicate));
    let next = 0;
    measure(weights, (measured) => {
      addDraw(entries[next], measured);
      return entries[next++].estimate;
    });
    onProgress?.({ stage: "Resampling", done: replicate + 1, total: replicates });
  }
  if (replicates > 0) for (const entry of entries) addInterval(entry, study.settings);
  return result;
}
