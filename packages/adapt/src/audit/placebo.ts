// Deals the people into groups at random and fits the twins again. Whatever then changes is the noise of the method.
import { deriveSeed, isFairError, keyedUniform, type Table, type Warning } from "@fair/core";
import { cellText, DEFAULT_SEED, findColumn, quote, textKey } from "@fair/core/internal";
import type { CounterfactualMetrics } from "@fair/metrics";
import { measureStandIns, type Study } from "@fair/metrics/internal";
import { groupsIn, trainingRows } from "../model-groups.js";
import type { AnyModel } from "../stream/any-model.js";
import type { AuditOptions } from "./options.js";
import { placeboTwins } from "./refit.js";
import type { Scoring } from "./scoring.js";

export interface Placebos {
  readonly results: CounterfactualMetrics[];
  readonly warnings: readonly Warning[];
}

/** Noise falls with the root of the rows, so with half of them the floor is about 40% too high. */
const FEW_OF_TRAINING = 0.5;

interface Deal {
  readonly standIns: Int32Array;
  /** Each row's random group. */
  readonly labels: string[];
  /** No more of each group than the model was fitted on, or the floor would be too low. */
  readonly training: number[];
}

/** `places` are sorted by group, so that the rows of one ID, which are shuffled together, land in one. */
function deal(places: Int32Array, own: readonly string[], draws: Float64Array, sizes: Map<string, number>): Deal {
  const shuffled = places.toSorted((a, b) => draws[a] - draws[b]);
  const [standIns, labels, room] = [new Int32Array(own.length), [...own], new Map(sizes)];
  const training: number[] = [];
  for (const [i, row] of shuffled.entries()) {
    standIns[places[i]] = row;
    const label = own[places[i]];
    labels[row] = label;
    room.set(label, (room.get(label) ?? 0) - 1);
    if ((room.get(label) as number) >= 0) training.push(row);
  }
  return { standIns, labels, training: training.sort((a, b) => a - b) };
}

function sizeWarnings(places: Int32Array, own: readonly string[], sizes: Map<string, number>): Warning[] {
  const counts = new Map<string, number>();
  for (const row of places) counts.set(own[row], (counts.get(own[row]) ?? 0) + 1);
  const short = [...counts].find(([label, count]) => count < FEW_OF_TRAINING * (sizes.get(label) ?? 0));
  if (!short) return [];
  const message = `The placebo floor is too high, since it is fitted on fewer rows than the model was: ${short[1]} against ${sizes.get(short[0])} in the group ${quote(short[0])}. Excuse no change by it, or audit more rows.`;
  return [{ code: "placebo-too-high", message }];
}

function keysOf(table: Table, id: string | undefined): Float64Array {
  const ids = id === undefined ? undefined : findColumn(table, id)?.cells;
  return new Float64Array(table.rowCount).map((_, row) => (ids ? textKey(cellText(ids[row])) : row));
}

/** Sends each placebo's twins to be scored. The results are whole once `scoring` has been flushed. */
export async function addPlacebos(
  count: number,
  model: AnyModel,
  scoring: Scoring,
  study: Study,
  options: AuditOptions,
): Promise<Placebos> {
  const { table } = scoring.people;
  const [own, sizes] = [groupsIn(model, table), trainingRows(model)];
  const keys = keysOf(table, options.id ?? model.summary.id);
  const cells = (study.strata.length > 0 ? study.strata : [study]).flatMap(({ groups }) => groups);
  const byGroup = (a: number, b: number): number => Number(own[a] > own[b]) - Number(own[a] < own[b]);
  const places = Int32Array.from(cells.flatMap(({ rows }) => [...rows])).sort(byGroup);
  const results: CounterfactualMetrics[] = [];
  for (let round = 0; round < count; round++) {
    options.onProgress?.({ stage: "Fitting placebos", done: round, total: count });
    const seed = deriveSeed(options.seed ?? DEFAULT_SEED, "placebo", round);
    const draws = keys.map((key) => keyedUniform(seed, key));
    const { standIns, labels, training } = deal(places, own, draws, sizes);
    let twins: Table;
    try {
      twins = await placeboTwins(model, table, labels, training, { ...options, seed });
    } catch (error) {
      if (!isFairError(error)) throw error;
      const message = `There is no placebo floor, since the twins cannot be fitted again on these rows. ${error.message}`;
      return { results: [], warnings: [{ code: "no-placebo", message }] };
    }
    await scoring.add(twins, scoring.people, ({ outputs }) => {
      results.push(measureStandIns(study, standIns, study.scale.read("twinScores", outputs)));
    });
  }
  return { results, warnings: count > 0 ? sizeWarnings(places, own, sizes) : [] };
}
