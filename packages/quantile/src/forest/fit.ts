import { type ColumnSchema, deriveSeed, FairError } from "@fair/core";
import { checkpoint, quote } from "@fair/core/internal";
import type { TrainingData } from "../learner.js";
import { checkTrainingData } from "../learner-input.js";
import { signatureOf } from "../signature.js";
import { fitBinned } from "./histogram/binned.js";
import { fitBlended, LEAST_SHARED_ROWS, type NominalModel } from "./histogram/histogram.js";
import { binValues, tally } from "./histogram/marginal.js";
import { fitOrdered } from "./latent/contest.js";
import { type ForestModel, type ForestState, toModel } from "./model.js";
import { findOffsets, withOffsets } from "./offsets.js";
import type { Settings } from "./options.js";
import { type Sample, toSample } from "./sample.js";
import { isFitted } from "./saved/state.js";
import { MOST_CLASSES } from "./trees/tree.js";

async function fitNominal(
  sample: Sample,
  { name, levels = [] }: ColumnSchema,
  settings: Settings,
): Promise<NominalModel> {
  if (levels.length > MOST_CLASSES) {
    const message = `${quote(name)} has ${levels.length} levels, and the forest can predict ${MOST_CLASSES}. Merge rare levels.`;
    throw new FairError("too-many-levels", message, { column: name });
  }
  const target = { classes: new Uint16Array(sample.y), classCount: levels.length, ordered: false };
  return { kind: "nominal", histograms: await fitBlended(sample, target, settings) };
}

function fitTarget(
  sample: Sample,
  target: ColumnSchema | undefined,
  settings: Settings,
): Promise<ForestState["fitted"]> {
  if (target?.kind === "nominal") return fitNominal(sample, target, settings);
  const counted = tally(sample);
  const discrete = (target?.kind ?? "continuous") !== "continuous";
  const varies = binValues(counted, Number.MAX_VALUE).edges.length > 2;
  if (settings.smooth === false || sample.count < LEAST_SHARED_ROWS || !varies) {
    return fitBinned(sample, counted, discrete, settings);
  }
  return fitOrdered(sample, counted, { discrete, hasLevels: target?.levels !== undefined }, settings);
}

export async function fitForest(data: TrainingData, settings: Settings): Promise<ForestModel> {
  settings.signal?.throwIfAborted();
  checkTrainingData("forest", data, true);
  const seed = deriveSeed(settings.seed, "forest");
  const sample = toSample(data, seed);
  const offsets = settings.smooth === false ? [] : findOffsets(sample);
  await checkpoint(settings.signal);
  const fitted = await fitTarget(withOffsets(sample, offsets), data.target, {
    ...settings,
    seed,
    strataAlike: data.strataAlike,
  });
  const state = { seed, columns: signatureOf(data.x), strataCount: sample.strataCount, offsets, fitted };
  if (settings.smooth === false || isFitted(state)) return toModel(state);
  const message =
    "The shared model did not settle, so each group has a plain forest, whose twins are noisier. Look for extreme values or weights.";
  return { ...(await fitForest(data, { ...settings, smooth: false })), warnings: [{ code: "not-converged", message }] };
}
