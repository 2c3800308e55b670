// LightGBM as a Fair learner: one booster for each level, trained and asked in a Python process.
import { askPython } from "./python.mjs";

/** @typedef {{ levels: number[], center: number, scale: number, boosters: string[] }} State */
/** @typedef {import("@fair/quantile").GridModel & { state: State }} Model */

const LEVELS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98];

/**
 * In JSON a missing value becomes null. Fair gives the same columns and level codes in every call.
 * @param {import("@fair/quantile").Features} x
 */
const plain = ({ rowCount, columns }) => ({ rowCount, columns: columns.map(({ values }) => Array.from(values)) });

/**
 * @param {State} state
 * @returns {Model}
 */
function modelOf(state) {
  return {
    state,
    levels: state.levels,
    async quantileGrid(x) {
      return Float64Array.from(/** @type {number[]} */ (await askPython({ task: "predict", ...state, ...plain(x) })));
    },
  };
}

/** @type {import("@fair/quantile").QuantileLearner<Model>} */
export default {
  name: "lightgbm",
  supports: { weights: true },
  async fit({ x, y, weights }, { seed }) {
    const fitted = await askPython({
      task: "fit",
      ...plain(x),
      nominal: x.columns.flatMap(({ kind }, place) => (kind === "nominal" ? [place] : [])),
      y: Array.from(y),
      weights: weights ? Array.from(weights) : null,
      levels: LEVELS,
      seed: seed % 2 ** 31,
    });
    return modelOf({ .../** @type {State} */ (fitted), levels: LEVELS });
  },
  save: (model) => model.state,
  load: (saved) => modelOf(/** @type {State} */ (saved)),
};
