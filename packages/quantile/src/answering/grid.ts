import type { Features, GridModel } from "../learner.js";
import { logit } from "../portable-math.js";
import { type Curve, type CurveModel, curveModel } from "../quantile-curve.js";
import { isIncreasing } from "../saved-state.js";
import { checkedAnswer } from "./checked-answer.js";
import { type Ask, andThen } from "./eventually.js";

/** Bounds the memory of one batch. */
const MOST_LEVELS = 999;

/** Sorting here would hide a grid that is laid out level after level, and give plausible wrong numbers. */
function checkGrid(answer: Float64Array, rowCount: number, width: number): Float64Array {
  const grid = checkedAnswer("quantileGrid", answer, rowCount * width);
  for (let cell = 0; cell < grid.length; cell++) {
    if (cell % width === 0 || grid[cell] >= grid[cell - 1]) continue;
    const fall = `from ${grid[cell - 1]} to ${grid[cell]}`;
    throw new Error(`quantileGrid gave a row whose quantiles fall ${fall}. Give them row after row, each sorted.`);
  }
  return grid;
}

/** The whole distribution that a grid stands for. Each method costs one call. */
export function fromGrid(model: GridModel, ask: Ask): CurveModel {
  const logits = Float64Array.from(model.levels ?? [], logit);
  const width = logits.length;
  if (width < 2 || width > MOST_LEVELS || !isIncreasing(logits)) {
    throw new Error(`a model with quantileGrid needs levels: 2 to ${MOST_LEVELS} rising numbers between 0 and 1.`);
  }
  const reader = (x: Features): ((row: number, curve: Curve) => void) => {
    const { rowCount } = x;
    const grid = ask(() =>
      rowCount === 0
        ? new Float64Array()
        : andThen(model.quantileGrid(x), (answer) => checkGrid(answer, rowCount, width)),
    );
    return (row, curve) => curve.knots.set(grid.subarray(row * width, (row + 1) * width));
  };
  return curveModel({ logits, leastTailSlope: 0, reader });
}
