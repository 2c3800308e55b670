// A small sound learner that the tests break in one way at a time: least squares, plus the residuals' quantiles.
import {
  designMatrix,
  type Encoding,
  type Features,
  fitEncoding,
  type QuantileLearner,
  type QuantileModel,
  type TrainingData,
} from "../src/index.js";

interface State {
  readonly encoding: Encoding;
  readonly slopes: Float64Array;
  readonly residuals: Float64Array;
}

export function residualModel(state: State): QuantileModel & { state: State } {
  const quantile = (x: Features, u: Float64Array): Float64Array => {
    const { values, columnCount } = designMatrix(x, state.encoding);
    return u.map((level, row) =>
      state.slopes.reduce(
        (sum, slope, j) => sum + slope * values[row * columnCount + j],
        state.residuals[Math.floor(level * state.residuals.length)],
      ),
    );
  };
  return { state, quantile };
}

export function fitResiduals({ x, y }: TrainingData): ReturnType<typeof residualModel> {
  const encoding = fitEncoding(x);
  const { values, columnCount } = designMatrix(x, encoding);
  const mean = y.reduce((sum, value) => sum + value) / y.length;
  const residuals = y.map((value) => value - mean);
  const slopes = new Float64Array(columnCount);
  for (let turn = 0; turn < 5 * columnCount; turn++) {
    const j = turn % columnCount;
    const column = y.map((_, row) => values[row * columnCount + j]);
    const along = (other: Float64Array): number => column.reduce((sum, cell, row) => sum + cell * other[row], 0);
    const step = along(residuals) / along(column) || 0;
    slopes[j] += step;
    for (const row of y.keys()) residuals[row] -= step * column[row];
  }
  return residualModel({ encoding, slopes, residuals: residuals.map((residual) => residual + mean).sort() });
}

const residualLearner: QuantileLearner<ReturnType<typeof residualModel>> = {
  name: "residual",
  module: { url: import.meta.url },
  fit: fitResiduals,
  save: (model) => model.state,
  load: (saved) => residualModel(saved as State),
};
export default residualLearner;
