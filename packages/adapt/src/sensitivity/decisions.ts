// What the user's scorer decides for people, and for their twins under each scenario.
import { type Data, FairError, type Table, takeRows, type Warning } from "@fair/core";
import { findColumn, getColumn, inShapeOf, replaceCells, withPlainNumbers } from "@fair/core/internal";
import type { Cells } from "@fair/metrics";
import { readStudy } from "@fair/metrics/internal";
import type { Twins } from "@fair/transport/internal";
import { Scoring, type World } from "../audit/scoring.js";
import type { SensitivityOptions } from "./options.js";
import type { Assumed, Walked } from "./trials.js";

export interface Decisions {
  /** The favorable decision in words. */
  readonly favorable: string;
  /** Each person's own: 1 if it is favorable. */
  readonly own: Float64Array;
  readonly ofTwins: ReadonlyMap<Walked, Float64Array>;
  readonly warnings: readonly Warning[];
}

/** Scores the people at once, so that a scorer that fails does so before any refit. */
export async function startDeciding(
  data: Data,
  { options, fit }: Assumed,
  settings: SensitivityOptions,
): Promise<(walks: readonly Walked[]) => Promise<Decisions>> {
  const { favorable, threshold, top } = settings;
  const { id, outcome, signal } = options;
  const { table, group } = fit.training.people;
  const idColumn = id === undefined ? undefined : findColumn(table, id);
  const valued = table.columns.filter((column) => column !== idColumn).map(({ name }) => name);
  const score = (batch: Table): unknown => settings.scorer?.(inShapeOf(data, withPlainNumbers(batch, valued)));
  // A scorer that makes dummies of what it is sent needs every group in each batch.
  const oneOfEach = [...new Map(Array.from(group, (own, row) => [own, row])).values()];
  const scoring = new Scoring(table, oneOfEach, score, { favorable, signal });
  // As for new rows, the outcome stays as it is.
  const held = new Map(outcome === undefined ? [] : [[outcome, getColumn(table, outcome).cells]]);
  const tableOf = (twins: Twins, places?: Int32Array): Table => {
    const { data: rows } = twins.describe({ apart: true });
    return replaceCells(
      places
        ? takeRows(
            rows,
            places.map((place) => Math.max(place, 0)),
          )
        : rows,
      held,
    );
  };
  await scoring.addPeople();
  const assumed = await scoring.add(tableOf(fit.training), scoring.people);
  await scoring.flush();
  const [scores, twinScores] = [scoring.people, assumed].map(({ outputs }) => outputs as Cells);
  const study = readStudy({ scores, twinScores, favorable, threshold, top });
  if (study.lacks.decisions) throw new FairError("missing-option", study.lacks.decisions);
  const decide = ({ outputs }: World): Float64Array =>
    study.scale.read("twinScores", outputs as Cells).map(study.decide);
  return async (walks) => {
    const ofTwins = new Map<Walked, Float64Array>();
    for (const walked of new Set(walks)) {
      await scoring.add(tableOf(walked.twins, walked.places), assumed, (world) => ofTwins.set(walked, decide(world)));
    }
    await scoring.flush();
    const warnings = [...study.settings.warnings, ...scoring.warnings()];
    return { favorable: study.settings.decision as string, own: study.decisions, ofTwins, warnings };
  };
}
