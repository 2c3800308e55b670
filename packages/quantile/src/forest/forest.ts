import { deriveSeed } from "@fair/core";
import { checkOptions } from "@fair/core/internal";
import type { Features, QuantileLearner, QuantileModel } from "../learner.js";
import { visitHistograms } from "./distinct.js";
import { binValues, type Marginal, marginalQuantile, marginalRank, tally, toMarginal } from "./histogram/marginal.js";
import { massUpTo, rankAtMass } from "./histogram/ranks.js";
import { type ForestOptions, forestOptionRules } from "./options.js";
import { toRows, toSample } from "./sample.js";
import { growEnsemble } from "./trees/ensemble.js";
import { sumLeaves } from "./trees/predict.js";
import type { Ensemble } from "./trees/tree.js";

interface State {
  seed: number;
  marginal: Marginal;
  edges: Float64Array;
  size: number;
  priors: Float64Array;
  own: Ensemble;
}

function toModel(state: State): QuantileModel & { state: State } {
  const { seed, marginal, edges, size, priors, own } = state;
  const each = (x: Features, visit: (row: number, histogram: Float64Array) => void): void =>
    visitHistograms(
      toRows(x, seed),
      size,
      (rows) => {
        const sums = sumLeaves(own, rows, size);
        for (let i = 0; i < rows.count; i++) {
          let total = 0;
          for (let c = 0; c < size; c++) total += sums[i * size + c] += 0.1 * priors[rows.strata[i] * size + c];
          for (let c = 0; c < size; c++) sums[i * size + c] /= total;
        }
        return sums;
      },
      visit,
    );
  const cdfPair = (x: Features, low: Float64Array, high: Float64Array): [Float64Array, Float64Array] => {
    const pair: [Float64Array, Float64Array] = [new Float64Array(x.rowCount), new Float64Array(x.rowCount)];
    each(x, (row, histogram) => {
      pair[0][row] = massUpTo(edges, histogram, marginalRank(marginal, low[row]));
      pair[1][row] = massUpTo(edges, histogram, marginalRank(marginal, high[row]));
    });
    return pair;
  };
  return {
    state,
    cdfPair,
    cdf: (x, y) => cdfPair(x, y, y)[0],
    quantile(x, u) {
      const values = new Float64Array(x.rowCount);
      each(x, (row, histogram) => {
        values[row] = marginalQuantile(marginal, rankAtMass(edges, histogram, u[row]));
      });
      return values;
    },
    probabilities(x) {
      const all = new Float64Array(x.rowCount * size);
      each(x, (row, histogram) => all.set(histogram, row * size));
      return all;
    },
  };
}

/** The default learner: a quantile regression forest. */
export function forest(options: ForestOptions = {}): QuantileLearner {
  checkOptions("forest", options, forestOptionRules);
  return {
    name: "forest",
    supports: { weights: true, strata: true, classes: true, outOfSample: true, ties: true },
    module: { url: import.meta.url, export: "forest", options },
    async fit(data, context) {
      const seed = deriveSeed(context.seed, "forest");
      const sample = toSample(data, seed);
      const counted = tally(sample);
      const ordered = data.target?.kind !== "nominal";
      const binned = binValues(counted, 64);
      const classes = ordered ? binned.classes : Uint16Array.from(data.y);
      const size = ordered ? binned.edges.length - 1 : (data.target?.levels?.length ?? 0);
      const priors = new Float64Array(sample.strataCount * size).fill(1e-7);
      for (let i = 0; i < sample.count; i++) priors[sample.strata[i] * size + classes[i]] += 1 / sample.count;
      const settings = { ...options, ...context, seed };
      const own = await growEnsemble(sample, { classes, classCount: size, ordered }, settings, false);
      const marginal = toMarginal(counted, (data.target?.kind ?? "continuous") !== "continuous");
      return toModel({ seed, marginal, edges: binned.edges, size, priors, own });
    },
    save: (model) => (model as QuantileModel & { state: State }).state,
    load: (saved) => toModel(saved as State),
  };
}
