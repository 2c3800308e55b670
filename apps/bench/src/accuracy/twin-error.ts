import { adapt } from "@fair/adapt";
import { deriveSeed } from "@fair/core";
import { parseGraph } from "@fair/graph";
import type { QuantileLearner } from "@fair/quantile";
import type { Row, StructuralModel } from "./models.js";
import { type Population, simulate } from "./simulate.js";

export interface Trial {
  /** Default: the default learner. */
  readonly learner?: QuantileLearner;
  /** Draws the data. Default: 1. */
  readonly seed?: number;
  /** The number of training rows, and of new rows. Default: 2,000. */
  readonly rows?: number;
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * The root mean squared distance from the true twins outside the baseline, in standard deviations of the truth,
 * averaged over the scored columns.
 */
export function twinError(scored: readonly string[], { facts, twins }: Population, adapted: readonly Row[]): number {
  const moved = facts.flatMap(({ group }, row) => (group === "base" ? [] : [row]));
  const columnError = (name: string): number => {
    const center = mean(moved.map((row) => twins[row][name]));
    const variance = mean(moved.map((row) => (twins[row][name] - center) ** 2));
    return Math.sqrt(mean(moved.map((row) => (adapted[row][name] - twins[row][name]) ** 2)) / variance);
  };
  return mean(scored.map(columnError));
}

/** Fits on one sample of the model, and gives the twin error on another. */
export async function measureTwinError(model: StructuralModel, trial: Trial = {}): Promise<number> {
  const { learner, seed = 1, rows = 2000 } = trial;
  const [train, test] = ["train", "test"].map((part) => simulate(model, rows, deriveSeed(seed, part)));
  const graph = parseGraph(model.graph.join("; "));
  const fit = await adapt(train.facts, { graph, protectedAttribute: "group", baseline: "base", outcome: "y", learner });
  return twinError(model.scored, test, fit.model.transform(test.facts));
}
