import { type ColumnSchema, deriveSeed, FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { TrainingData } from "../learner.js";
import { checkTrainingData } from "../learner-input.js";
import { histogramsWin } from "./contest.js";
import { fitContinuous } from "./continuous/continuous.js";
import { fitHistograms, LEAST_SMOOTH_ROWS } from "./histogram/histogram.js";
import { type Tally, tally } from "./histogram/marginal.js";
import { fitTied } from "./histogram/tied.js";
import type { ForestState, NominalModel } from "./model.js";
import type { Settings } from "./options.js";
import { type Sample, sum, toSample } from "./sample.js";
import { MOST_CLASSES } from "./trees/tree.js";

/** No value of a continuous target holds more than this share of the rows. */
const LARGEST_SMOOTH_SHARE = 0.08;

/** Whether some values are far commoner than their neighbors. Mere rounding makes ties, but no spikes. */
function hasSpikes({ shares, tied }: Tally, rows: number): boolean {
  let excess = 0;
  for (let i = 0; i < shares.length; i++) {
    if (!tied[i]) continue;
    if (shares[i] > LARGEST_SMOOTH_SHARE) return true;
    const around = ((shares[i - 1] ?? 0) + (shares[i + 1] ?? 0)) / 2;
    if (shares[i] - around > 4 * Math.sqrt((around + 1 / rows) / rows)) excess += shares[i] - around;
  }
  return excess > 0.01;
}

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
  return { kind: "nominal", histograms: await fitHistograms(sample, target, settings) };
}

async function fitTarget(
  sample: Sample,
  target: ColumnSchema | undefined,
  settings: Settings,
): Promise<ForestState["fitted"]> {
  if (target?.kind === "nominal") return fitNominal(sample, target, settings);
  const counted = tally(sample);
  const smooth = settings.smooth !== false && !target?.levels && counted.values.length >= LEAST_SMOOTH_ROWS;
  const discrete = (target?.kind ?? "continuous") !== "continuous";
  if (!smooth || hasSpikes(counted, sum(sample.weights))) return fitTied(sample, counted, discrete, settings);
  const continuous = await fitContinuous(sample, settings);
  if (!continuous.correction) return continuous;
  const tied = await fitTied(sample, counted, discrete, settings);
  return histogramsWin(sample, continuous, tied, settings.seed) ? tied : continuous;
}

export async function fitForest(data: TrainingData, settings: Settings): Promise<ForestState> {
  settings.signal?.throwIfAborted();
  checkTrainingData("forest", data, true);
  const seed = deriveSeed(settings.seed, "forest");
  const sample = toSample(data, seed);
  const fitted = await fitTarget(sample, data.target, { ...settings, seed });
  return { seed, columnCount: sample.columns.length, strataCount: sample.strataCount, fitted };
}
