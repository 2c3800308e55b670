import type { Features, QuantileLearner, QuantileModel } from "@fair/quantile";
import { type Defendant, inputs } from "./study.js";

interface Classifier {
  train(rows: Defendant[]): QuantileModel | Promise<QuantileModel>;
  predict(model: QuantileModel, rows: Defendant[]): Float64Array;
}

function features(rows: Defendant[]): Features {
  return {
    rowCount: rows.length,
    columns: Object.entries(inputs).map(([name, read]) => ({
      name,
      kind: "continuous",
      values: Float64Array.from(rows, read),
    })),
  };
}

/** The `train` and `predict` of `evaluate`, from a learner that gives class probabilities. */
export function classifier(learner: QuantileLearner): Classifier {
  const target = { name: "two_year_recid", kind: "nominal", levels: ["0", "1"] } as const;
  return {
    train: (rows) =>
      learner.fit({ x: features(rows), y: Float64Array.from(rows, (row) => row.two_year_recid), target }, { seed: 1 }),
    predict: (model, rows) => {
      if (!model.probabilities) throw new Error(`The learner "${learner.name}" gives no class probabilities.`);
      return model.probabilities(features(rows)).filter((_, index) => index % 2 === 1);
    },
  };
}
