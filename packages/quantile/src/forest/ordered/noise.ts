// The noise's distribution, as its quantiles at evenly spaced normal scores, with straight lines between and beyond.
import { normalDensity } from "../../numeric/normal.js";
import { clamp } from "../vectors.js";

export const NOISE_POINTS = 21;
export const SCORE_STEP = 0.5;
const MIDDLE = (NOISE_POINTS - 1) / 2;

export const scoreAt = (point: number): number => (point - MIDDLE) * SCORE_STEP;

/** The normal score that has the rank of this noise. */
export function toScore(quantiles: Float64Array, noise: number): number {
  // Noise is never far from normal, so a search that starts there ends at once.
  let point = clamp(noise / SCORE_STEP + MIDDLE, 0, NOISE_POINTS - 2) | 0;
  while (point > 0 && quantiles[point] >= noise) point--;
  while (point < NOISE_POINTS - 2 && quantiles[point + 1] < noise) point++;
  return scoreAt(point + (noise - quantiles[point]) / (quantiles[point + 1] - quantiles[point]));
}

/** The same for each of some rising hidden values, in a row that has this location and scale. */
export function writeScores(
  quantiles: Float64Array,
  hidden: Float64Array,
  location: number,
  scale: number,
  scores: Float64Array,
): void {
  const inverse = 1 / scale;
  for (let k = 0, point = 0; k < hidden.length; k++) {
    const noise = (hidden[k] - location) * inverse;
    while (point < NOISE_POINTS - 2 && quantiles[point + 1] < noise) point++;
    scores[k] = scoreAt(point + (noise - quantiles[point]) / (quantiles[point + 1] - quantiles[point]));
  }
}

export function fromScore(quantiles: Float64Array, score: number): number {
  const place = score / SCORE_STEP + MIDDLE;
  const point = clamp(Math.floor(place), 0, NOISE_POINTS - 2);
  return quantiles[point] + (place - point) * (quantiles[point + 1] - quantiles[point]);
}

/** The mean slope of the score in the noise: how many scores a row moves when its location moves by one scale. */
export function sharpness(noise: Float64Array): number {
  let [mass, total] = [0, 0];
  for (let point = 0; point + 1 < NOISE_POINTS; point++) {
    const density = normalDensity(scoreAt(point + 0.5));
    mass += density;
    total += (density * SCORE_STEP) / (noise[point + 1] - noise[point]);
  }
  return total / mass;
}
