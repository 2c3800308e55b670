// The density of a cloud of points, and the levels of it that enclose given shares of the points.
import { bandwidth, quantile, type Sample, takeSample } from "../distributions/sample.js";
import type { Range } from "../drawing/numbers.js";

export interface Cloud {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly weights: Float64Array | undefined;
  /** The rows with both coordinates and some weight. */
  readonly rows: readonly number[];
}

const CELLS = 96;

export function marginal(cloud: Cloud, axis: "x" | "y"): Sample {
  return takeSample(cloud[axis], cloud.rows, cloud.weights);
}

/** Blurs the rows of a square grid and transposes it, so that two calls blur both ways. */
function blur(cells: Float64Array, sigma: number): Float64Array {
  const reach = Math.min(CELLS, Math.ceil(3.5 * sigma));
  const kernel = Float64Array.from({ length: reach + 1 }, (_, i) => Math.exp(-0.5 * (i / sigma) ** 2));
  const blurred = new Float64Array(cells.length);
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === 0) continue;
    const [row, column] = [Math.floor(cell / CELLS), cell % CELLS];
    for (let to = Math.max(0, column - reach); to <= Math.min(CELLS - 1, column + reach); to++) {
      blurred[to * CELLS + row] += cells[cell] * kernel[Math.abs(to - column)];
    }
  }
  return blurred;
}

/** The four grid cells around a position, each with its bilinear weight. */
function corners(column: number, row: number): [cell: number, weight: number][] {
  const [left, low] = [Math.floor(column), Math.floor(row)];
  if (!(left >= 0 && left < CELLS - 1 && low >= 0 && low < CELLS - 1)) return [];
  const [across, up, cell] = [column - left, row - low, low * CELLS + left];
  return [
    [cell, (1 - across) * (1 - up)],
    [cell + 1, across * (1 - up)],
    [cell + CELLS, (1 - across) * up],
    [cell + CELLS + 1, across * up],
  ];
}

/** In grid cells. It is at least half the usual step between values, or counts would be drawn as stripes. */
function smoothing(sample: Sample, [low, high]: Range): number {
  const isWhole = sample.values.every(Number.isInteger) && sample.values[0] < sample.values[sample.values.length - 1];
  return Math.max(1, (Math.max(1.2 * bandwidth(sample, 1 / 6), isWhole ? 0.55 : 0) / (high - low)) * (CELLS - 1));
}

/** A kernel density, up to a factor, with the level above which each of `shares` of the points lie. */
export function densityContours(
  cloud: Cloud,
  domain: { x: Range; y: Range },
  shares: readonly number[],
): { density: (x: number, y: number) => number; levels: number[] } {
  const position = (value: number, [low, high]: Range): number => ((value - low) / (high - low)) * (CELLS - 1);
  const around = (x: number, y: number): [number, number][] => corners(position(x, domain.x), position(y, domain.y));
  const counts = new Float64Array(CELLS * CELLS);
  for (const row of cloud.rows) {
    for (const [cell, weight] of around(cloud.x[row], cloud.y[row]))
      counts[cell] += weight * (cloud.weights?.[row] ?? 1);
  }
  const cells = blur(
    blur(counts, smoothing(marginal(cloud, "x"), domain.x)),
    smoothing(marginal(cloud, "y"), domain.y),
  );
  const density = (x: number, y: number): number =>
    around(x, y).reduce((sum, [cell, weight]) => sum + cells[cell] * weight, 0);
  const atPoints = takeSample(
    cloud.x.map((x, row) => density(x, cloud.y[row])),
    cloud.rows,
    cloud.weights,
  );
  // A level at the very peak, as when all points are equal, would enclose nothing that can be seen.
  const highest = 0.9 * atPoints.values[atPoints.values.length - 1];
  return {
    density,
    levels: shares.map((share) => Math.min(highest, quantile(atPoints, 1 - share))).filter((level) => level > 0),
  };
}
