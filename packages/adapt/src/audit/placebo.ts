// Deals the people into groups again, and fits the twins again. Whatever then changes is the noise of the method.
import { deriveSeed, isFairError, type Warning } from "@fair/core";
import { DEFAULT_SEED, quote } from "@fair/core/internal";
import type { CounterfactualMetrics } from "@fair/metrics";
import { measurePlacebo, readOutputs, type Study } from "@fair/metrics/internal";
import { trainingRows } from "../model-groups.js";
import { createDealer, type Deal, inputsOfMoved, unmovedCauses } from "./deal.js";
import type { AuditOptions } from "./options.js";
import { placeboTwins } from "./refit.js";
import type { Scoring, World } from "./scoring.js";
import type { Served } from "./served.js";

export interface Placebos {
  readonly results: CounterfactualMetrics[];
  readonly warnings: readonly Warning[];
}

/** Noise falls with the root of the rows, so with half of them the floor is about 40% too high. */
const FEW_OF_TRAINING = 0.5;

function sizeWarnings({ model, groups }: Served): Warning[] {
  const [counts, sizes] = [new Map<string, number>(), trainingRows(model)];
  for (const label of groups) counts.set(label, (counts.get(label) ?? 0) + 1);
  const short = [...counts].find(([label, count]) => count < FEW_OF_TRAINING * (sizes.get(label) ?? 0));
  if (!short) return [];
  const message = `The placebo floor is too high, since it is fitted on fewer rows than the model was: ${short[1]} against ${sizes.get(short[0])} in the group ${quote(short[0])}. Excuse no change by it, or audit more rows.`;
  return [{ code: "placebo-too-high", message }];
}

/**
 * The new groups resemble the real ones, through the causes. A variable that is not ranked on all of those would show
 * some of its real effect in the placebo, which then starts from the twins, who have none.
 */
function startOf(served: Served, people: World, twins: World): World {
  const causes = unmovedCauses(served);
  return inputsOfMoved(served).every((given) => causes.every((name) => given.includes(name))) ? people : twins;
}

/** Sends each placebo's twins to be scored. The results are whole once `scoring` has been flushed. */
export async function addPlacebos(
  count: number,
  { served, scoring, twins, study }: { served: Served; scoring: Scoring; twins: World; study: Study },
  options: AuditOptions,
): Promise<Placebos> {
  const start = startOf(served, scoring.people, twins);
  const results: CounterfactualMetrics[] = [];
  let deal: ((seed: number) => Deal) | undefined;
  for (let round = 0; round < count; round++) {
    options.onProgress?.({ stage: "Fitting placebos", done: round, total: count });
    const seed = deriveSeed(options.seed ?? DEFAULT_SEED, "placebo", round);
    let dealt: Deal;
    let table: World["table"];
    try {
      deal ??= await createDealer(served, options);
      dealt = deal(seed);
      table = await placeboTwins(served, start.table, dealt, { ...options, seed });
    } catch (error) {
      if (!isFairError(error)) throw error;
      const message = `There is no placebo floor, since the twins cannot be fitted again on these rows. ${error.message}`;
      return { results: [], warnings: [{ code: "no-placebo", message }] };
    }
    await scoring.add(table, start, (world) => {
      const [before, after] = [start, world].map(({ outputs }) => readOutputs(study.scale, "twinScores", outputs));
      results.push(measurePlacebo(study, { own: served.groups, dealt: dealt.labels }, before, after));
    });
  }
  return { results, warnings: count > 0 ? sizeWarnings(served) : [] };
}
