// The whole workflow, with a model from another library.
import { evaluate } from "@fair/adapt";
import { RandomForestClassifier } from "ml-random-forest";
import { replicates } from "../command-line.js";
import { printEvaluation } from "./print-evaluation.js";
import { type Defendant, inputs, study, training } from "./study.js";

const ROWS_PER_FOREST = 300;

const matrix = (rows: Defendant[]): number[][] => rows.map((row) => Object.values(inputs).map((read) => read(row)));

/** The library's time grows with the square of the rows, so each small forest gets its own share of them. */
function train(rows: Defendant[]): RandomForestClassifier[] {
  const forests = Math.ceil(rows.length / ROWS_PER_FOREST);
  return Array.from({ length: forests }, (_, index) => {
    const share = rows.filter((_, row) => row % forests === index);
    const options = { nEstimators: 4, treeOptions: { maxDepth: 3 }, noOOB: true, seed: index + 1 };
    const model = new RandomForestClassifier(options);
    model.train(
      matrix(share),
      share.map((row) => row.two_year_recid),
    );
    return model;
  });
}

/** The share of trees that vote for 1. The library's own predictProbability miscounts the first tree's vote. */
function predict(forests: RandomForestClassifier[], rows: Defendant[]): number[] {
  const votes: number[][][] = forests.map((model) => model.predictionValues(matrix(rows)).to2DArray());
  return rows.map((_, row) => {
    const trees = votes.flatMap((forest) => forest[row]);
    return trees.filter((vote) => vote === 1).length / trees.length;
  });
}

printEvaluation(await evaluate(training, { ...study, train, predict, replicates }));
