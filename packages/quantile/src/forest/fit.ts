import { deriveSeed, FairError } from "@fair/core";
import { checkpoint, quote } from "@fair/core/internal";
import type { TrainingData } from "../learner.js";
import { checkTrainingData } from "../learner-input.js";
import { fitNominal } from "./nominal/fit.js";
import type { Settings } from "./options.js";
import { fitOrdered } from "./ordered/fit.js";
import { Overlap } from "./overlap.js";
import { type Parent, readParent } from "./parents.js";
import { toSample } from "./sample.js";
import type { ForestState } from "./state.js";
import { MOST_CELLS } from "./trees/factors.js";

export async function fitForest(data: TrainingData, settings: Settings): Promise<ForestState> {
  settings.signal?.throwIfAborted();
  checkTrainingData("forest", data, true);
  const { name = "", kind = "continuous", levels = [] } = data.target ?? {};
  if (kind === "nominal" && levels.length > MOST_CELLS) {
    const message = `${quote(name)} has ${levels.length} levels, and the forest can predict ${MOST_CELLS}. Merge rare levels.`;
    throw new FairError("too-many-levels", message, { column: name });
  }
  const seed = deriveSeed(settings.seed, "forest");
  const sample = toSample(data, seed);
  const parents: Parent[] = [];
  for (const column of sample.columns) {
    await checkpoint(settings.signal);
    parents.push(readParent(column, sample));
  }
  const problem = { sample, parents, overlap: new Overlap(settings.smooth === false ? [] : parents, sample), settings };
  await checkpoint(settings.signal);
  const { training, ...fitted } = await (kind === "nominal"
    ? fitNominal(problem, levels.length)
    : fitOrdered(problem, kind !== "continuous"));
  return {
    columns: parents.map(({ signature }) => signature),
    binnings: parents.map(({ binning }) => binning),
    strataCount: sample.strataCount,
    ...fitted,
    training: { ...training, seed, weight: 1 },
  };
}
