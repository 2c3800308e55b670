// Data whose conditional distribution is known, so that a learner's answers can be compared with the truth.
import { type Column, createRandom } from "@fair/core";
import type { Features } from "../learner.js";

const COLOR_EFFECT = [0, 1, -1];
const NOISE_SCALE = 0.6;

/** y is `center` plus logistic noise. */
export interface Simulation {
  readonly x: Features;
  readonly y: Float64Array;
  readonly center: Float64Array;
  /** Each y's true rank given its parents: uniform, and independent of them. */
  readonly u: Float64Array;
}

export function simulate(rowCount: number, seed: number): Simulation {
  const random = createRandom(seed);
  const size = Float64Array.from({ length: rowCount }, () => 2 * random.uniform() - 1);
  const color = size.map(() => random.below(COLOR_EFFECT.length));
  const u = size.map(() => random.uniform());
  const center = size.map((value, row) => 2 + 1.5 * value + COLOR_EFFECT[color[row]]);
  const y = center.map((value, row) => value + NOISE_SCALE * Math.log(u[row] / (1 - u[row])));
  const columns: Column[] = [
    { name: "size", kind: "continuous", values: size },
    { name: "color", kind: "nominal", levels: ["blue", "green", "red"], values: color },
  ];
  return { x: { rowCount, columns }, y, center, u };
}

/** The probability that y is at most `value` in that row. */
export function trueRank({ center }: Simulation, row: number, value: number): number {
  return 1 / (1 + Math.exp((center[row] - value) / NOISE_SCALE));
}

/** The features with new values in one column. */
export function mapColumn(x: Features, name: string, change: (value: number, row: number) => number): Features {
  const columns = x.columns.map((old) => (old.name === name ? { ...old, values: old.values.map(change) } : old));
  return { ...x, columns };
}

/** Parts of the rows, each with its description. A learner that ignores a parent is off in some of them. */
export function slicesOf({ x }: Simulation): [string, (row: number) => boolean][] {
  const [size, color] = x.columns;
  return [
    ["rows with a low size", (row): boolean => size.values[row] < 0],
    ["rows with a high size", (row): boolean => size.values[row] >= 0],
    ["green rows", (row): boolean => color.values[row] === 1],
    ["red rows", (row): boolean => color.values[row] === 2],
  ];
}
