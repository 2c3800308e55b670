// Scores one model's answers on rows that it has not seen.
import { checkedAnswer } from "../answering/checked-answer.js";
import { cdf } from "../cdf.js";
import type { QuantileModel, TrainingData } from "../learner.js";

const LOSS_LEVELS = [0.25, 0.5, 0.75];
/** Keeps one surprise, such as a level that only held-out rows have, from making the loss infinite. */
const LEAST_PROBABILITY = 1e-6;
const ROUNDING = 1e-6;

/** Each row's pinball loss, averaged over the quartiles. */
export function pinballLosses(model: QuantileModel, { x, y }: TrainingData): Float64Array {
  const curves = LOSS_LEVELS.map((u) =>
    checkedAnswer(
      "quantile",
      model.quantile(
        x,
        y.map(() => u),
      ),
      y.length,
    ),
  );
  return y.map((value, row) => {
    let sum = 0;
    for (const [k, u] of LOSS_LEVELS.entries()) {
      const quantile = curves[k][row];
      if (k > 0 && curves[k - 1][row] - quantile > ROUNDING * Math.abs(quantile))
        throw new Error("its quantiles cross.");
      sum += (value - quantile) * (value > quantile ? u : u - 1);
    }
    return sum / LOSS_LEVELS.length;
  });
}

export function logLosses(model: QuantileModel, { x, y, target }: TrainingData): Float64Array {
  const classes = target?.levels?.length ?? 0;
  const probabilities = checkedAnswer("probabilities", model.probabilities?.(x), y.length * classes);
  return y.map((code, row) => -Math.log(Math.max(probabilities[row * classes + code], LEAST_PROBABILITY)));
}

/** For each value of a column, the midpoints to its neighbours; infinite at the ends. */
export function cellsAround(y: Float64Array): Map<number, readonly [number, number]> {
  const values = Float64Array.from(new Set(y)).sort();
  const between = (i: number): number => ((values[i - 1] ?? -Infinity) + (values[i] ?? Infinity)) / 2;
  return new Map(Array.from(values, (value, i) => [value, [between(i), between(i + 1)]]));
}

/** The interval of ranks that each row's value occupies, which is wide for a tied value even under a smooth learner. */
export function rankIntervals(
  model: QuantileModel,
  { x, y }: TrainingData,
  cells: ReadonlyMap<number, readonly [number, number]>,
): Float64Array[] {
  const edges = [0, 1].map((side) => y.map((value) => cells.get(value)?.[side] as number));
  const [low, high] = edges.map((edge) => edge.map((at, row) => (Number.isFinite(at) ? at : y[row])));
  const ranks = model.cdfPair?.(x, low, high) ?? [cdf(model, x, low), cdf(model, x, high)];
  return edges.map((edge, side) =>
    checkedAnswer("cdf", ranks[side], y.length).map((rank, row) => (Number.isFinite(edge[row]) ? rank : side)),
  );
}
