import { FairError } from "@fair/core";
import type { Features, QuantileModel } from "../learner.js";
import { checkCdfQuery, checkFeatures, checkQuantileQuery } from "../learner-input.js";
import { type BlockReader, blockReader } from "./blocks.js";
import { chancesOf, writeProbabilities } from "./nominal/answers.js";
import { lotteriesOf } from "./nominal/lottery.js";
import { OrderedAnswers } from "./ordered/answers.js";
import type { ForestState, Nominal, Ordered } from "./state.js";
import { FactorReader } from "./trees/factors.js";
import { isZero } from "./vectors.js";

/** The parts that earned a place. */
function formOf({ target, trees, factors }: ForestState): string {
  const isNominal = "tilts" in target;
  const parts = [
    isNominal ? "shares" : "regression",
    !isNominal && target.products.length > 0 && "products",
    !isNominal && !isZero(target.logScale) && "a varying spread",
    trees && "trees",
    !isZero(isNominal ? target.tilts : target.levels) && "levels by group",
    !isNominal && target.own.length > 0 && "effects by group",
    !isNominal && target.spreads.some((spread) => spread !== target.spreads[0]) && "spreads by group",
    !isNominal && Math.max(target.cuts.length, target.noises.length) > 1 && "shapes by group",
    factors?.own && "leaves by group",
  ];
  return parts.filter(Boolean).join(", ");
}

function nominalModel(target: Nominal, { factors, strataCount }: ForestState, read: BlockReader): QuantileModel {
  const [chances, size] = [chancesOf(target), target.shares.length];
  const reader = factors && new FactorReader(factors, strataCount);
  const probabilities = (x: Features): Float64Array => {
    checkFeatures(x);
    const table = new Float64Array(x.rowCount * size);
    read(x, (block) => writeProbabilities(chances, reader, block, size, table));
    return table;
  };
  return {
    quantile() {
      throw new FairError("nominal-target", "A nominal target has no quantiles. Ask for its probabilities.");
    },
    probabilities: Object.assign(probabilities, { lotteries: factors && lotteriesOf(chances, factors, read) }),
  };
}

function orderedModel(target: Ordered, state: ForestState, read: BlockReader): QuantileModel {
  const answers = new OrderedAnswers(target, state);
  const cdfs = (x: Features, ...lists: Float64Array[]): Float64Array[] => {
    checkCdfQuery(x, ...lists);
    const ranks = lists.map((list) => new Float64Array(list));
    read(x, (block) => answers.rank(block, ranks));
    return ranks;
  };
  return {
    quantile(x, u) {
      checkQuantileQuery(x, u);
      const values = new Float64Array(u);
      read(x, (block) => answers.unrank(block, values));
      return values;
    },
    cdf: (x, y) => cdfs(x, y)[0],
    cdfPair: (x, low, high) => cdfs(x, low, high) as [Float64Array, Float64Array],
  };
}

export function toModel(state: ForestState): QuantileModel {
  const { target } = state;
  const read = blockReader(state);
  const model = "tilts" in target ? nominalModel(target, state, read) : orderedModel(target, state, read);
  return { ...model, form: formOf(state) };
}
