// The remedies that need no causal graph. Each is learned from the training rows alone.
import { deriveSeed, keyedUniform, type Table, takeRows } from "@fair/core";
import { getColumn, replaceCells } from "@fair/core/internal";
import { graphFromOrder } from "@fair/graph";
import type { People, WalkProblem } from "@fair/transport/internal";
import { adapt } from "../adapt.js";
import { applyMap } from "../score/final-map.js";
import { sampleAmong, sharesAround } from "../score/sample.js";
import type { Remedies, Settings } from "./remedies.js";

const FOLDS = 5;

/** Turns people's scores from the model as it is into a remedy's. */
export type Adjustment = (scores: Float64Array, people: People) => Float64Array;

/** The protected columns stay, with one value for everyone as in twins, so that the caller's code finds its columns. */
export function hidingGroups({ layout, training }: WalkProblem): (table: Table) => Table {
  const member = training.group.indexOf(layout.target);
  const cells = layout.protectedColumns.map(
    ({ name }) => [name, getColumn(training.table, name).cells[member]] as const,
  );
  return (table) =>
    replaceCells(table, new Map(cells.map(([name, cell]) => [name, new Array(table.rowCount).fill(cell)])));
}

/** A flexible model's scores for its own training rows are near their outcomes, and would put a rival at a disadvantage. */
export async function scoresOutOfSample<Model>(
  { training, seed }: WalkProblem,
  scorer: Remedies<Model>["scorer"],
): Promise<Float64Array> {
  const stream = deriveSeed(seed, "alternatives");
  const folds = Array.from(training.clusters as Int32Array, (person) =>
    Math.floor(FOLDS * keyedUniform(stream, person)),
  );
  const scores = new Float64Array(folds.length);
  for (const fold of new Set(folds)) {
    const [held, others] = [true, false].map((isHeld) =>
      [...folds.keys()].filter((row) => (folds[row] === fold) === isHeld),
    );
    const model = await scorer.train(takeRows(training.table, others));
    for (const [i, score] of (await scorer.score(model, takeRows(training.table, held))).entries())
      scores[held[i]] = score;
  }
  return scores;
}

/** One cut on people's ranks within their groups is a threshold for each group, at which all have the same rate. */
export function rankWithinGroups({ training, groups }: WalkProblem, reference: Float64Array): Adjustment {
  const weights = training.weights ?? reference.map(() => 1);
  const maps = groups.map((_, group) => {
    const rows = [...reference.keys()].filter((row) => training.group[row] === group);
    const sample = sampleAmong(reference, { rows, weights });
    const means = Array.from(sample.values);
    return {
      means,
      scores: means.map((value) => sharesAround(sample, value).reduce((below, upTo) => (below + upTo) / 2)),
    };
  });
  return (scores, { group }) =>
    scores.map((score, row) => {
      const map = maps[group[row]];
      return score < map.means[0] ? 0 : score > map.means[map.means.length - 1] ? 1 : applyMap(map, score);
    });
}

/** Moves each group's scores to the barycenter, as docs/strength.md does it. */
export async function repairScores(
  { training, groups, seed }: WalkProblem,
  reference: Float64Array,
  { threads, signal }: Settings,
): Promise<Adjustment> {
  const columnsOf = (score: Float64Array, { group }: People): { id: number[]; group: string[]; score: number[] } => ({
    id: [...score.keys()],
    group: Array.from(group, (index) => groups[index]),
    score: Array.from(score),
  });
  const weight = training.weights ?? reference.map(() => 1);
  const { model } = await adapt(
    { ...columnsOf(reference, training), weight },
    {
      graph: graphFromOrder(["group", "score"]),
      ...{ protectedAttribute: "group", target: "barycenter", id: "id", weights: "weight" },
      ...{ kinds: { score: "continuous" }, seed, threads, signal },
    },
  );
  return (scores, people) => Float64Array.from(model.transform(columnsOf(scores, people)).score);
}
