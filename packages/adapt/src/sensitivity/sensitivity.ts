import type { Data } from "@fair/core";
import type { AdaptSummary } from "../summary.js";
import { drawConclusions, findWhatMattered } from "./conclusions.js";
import { startDeciding } from "./decisions.js";
import { measureFigures } from "./figures.js";
import { boundHiddenCause } from "./hidden-cause.js";
import type { SensitivityOptions } from "./options.js";
import type { Sensitivity } from "./results.js";
import { type Assumed, runTrials } from "./trials.js";

/** Tries the other assumptions, and adds what they change to the summary. A scorer gets its rows in the shape of `data`. */
export async function withSensitivity(
  summary: AdaptSummary,
  data: Data,
  assumed: Assumed,
  settings: SensitivityOptions,
): Promise<AdaptSummary> {
  const decide = settings.scorer && (await startDeciding(data, assumed, settings));
  const trials = await runTrials(assumed, settings.otherGraphs ?? {});
  const decisions = await decide?.(trials.flatMap(({ walked }) => walked ?? []));
  const walked = measureFigures(assumed, trials, decisions);
  const hidden = await boundHiddenCause(assumed, walked.scenarios[0]);
  const figures = { ...walked, scenarios: [...walked.scenarios, ...hidden.scenarios] };
  const sensitivity: Sensitivity = {
    scenarios: figures.scenarios,
    conclusions: drawConclusions(figures, assumed.options.outcome ?? "", hidden.marginOf),
    matteredMost: findWhatMattered(figures),
    ...(decisions && { decisions: { favorable: decisions.favorable, steady: figures.steady as number } }),
  };
  return { ...summary, sensitivity, warnings: [...summary.warnings, ...(decisions?.warnings ?? [])] };
}
