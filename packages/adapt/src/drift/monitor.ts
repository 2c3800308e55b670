import { type Data, FairError, toTable } from "@fair/core";
import { checkOptions, is, type OptionRules, textKey } from "@fair/core/internal";
import type { LoadOptions, TransformOptions } from "@fair/transport";
import { checkLoadOptions, detailedRules } from "@fair/transport/internal";
import type { AdaptModel } from "../model.js";
import { modelRule, openModel } from "../stream/any-model.js";
import type { Comparison, Seen } from "./comparison.js";
import { countBatch, type Part, partsOf } from "./count-batch.js";
import type { Reference } from "./reference.js";
import { reportDrift } from "./report.js";
import type { DriftReport } from "./results.js";
import { addCounts, addTally, emptyTally, isShapedLike, totalOf, withoutFewPeople } from "./tally.js";
import { watchedVariables } from "./watched.js";

/** A monitor reports again and again, so one false alarm in twenty reports would be too many. */
const DEFAULT_ALPHA = 0.01;
/** Half of what Cohen calls a small effect. */
const DEFAULT_TOLERANCE = 0.1;
const STATE_VERSION = 1;

/** Options of `monitorDrift`. Give `id`, `missing` and `unseen` as you do when you apply the model. */
export interface DriftOptions extends LoadOptions, Pick<TransformOptions, "id" | "missing" | "unseen"> {
  /** The chance, at most, that one report finds drift in fresh rows of the training population. Default: 0.01. */
  readonly alpha?: number;
  /** The least change that counts: Cohen's h for a share, and standard deviations for a gap. Default: 0.1. */
  readonly tolerance?: number;
}

/** Compares rows with a model's training rows. It keeps counts and means, so its memory does not grow. */
export interface DriftMonitor {
  /** Counts a batch of rows, as they were before adapting. Bad rows are counted, not thrown. */
  add(rows: Data): void;
  /** `add` for any learner, including one whose models answer with promises. Await each batch before the next. */
  addAsync(rows: Data): Promise<void>;
  /** What has been counted, as JSON text that `merge` takes in any process. */
  save(): string;
  /** Adds what another monitor of the same model has saved. */
  merge(saved: string): void;
  /** The comparison of all rows so far. There must be some. */
  report(): DriftReport;
}

const rules: OptionRules<DriftOptions> = {
  learners: is.list,
  id: detailedRules.id,
  missing: detailedRules.missing,
  unseen: detailedRules.unseen,
  alpha: is.fraction,
  tolerance: is.positive,
};

function openAdaptModel(source: AdaptModel | Uint8Array | ArrayBuffer, { learners }: LoadOptions): AdaptModel {
  if (!modelRule.accepts(source)) throw new FairError("not-a-model", `monitorDrift needs ${modelRule.expected}.`);
  const model = openModel(source, checkLoadOptions("monitorDrift", { learners }));
  if (!("method" in model.summary)) return model as AdaptModel;
  const message = "This model was saved by transport. Drift is measured against a model that adapt saved.";
  throw new FairError("wrong-model-kind", message);
}

function readState(text: string, fingerprint: number, template: Seen): Seen {
  const refuse = (cause: string): FairError => new FairError("invalid-data", `Cannot merge this state: ${cause}.`);
  let state: { version?: unknown; fingerprint?: unknown; seen?: unknown };
  try {
    state = Object(JSON.parse(text));
  } catch {
    throw refuse("it is not the JSON text that a drift monitor saves");
  }
  if (state.version !== STATE_VERSION) throw refuse("no drift monitor of this release saved it");
  if (state.fingerprint !== fingerprint) throw refuse("it was counted with another model");
  if (!isShapedLike(template, state.seen)) throw refuse("it is damaged");
  return state.seen;
}

/** Starts a monitor for a model that `adapt` made, or for the bytes that it saved. */
export function monitorDrift(source: AdaptModel | Uint8Array | ArrayBuffer, options: DriftOptions = {}): DriftMonitor {
  checkOptions("monitorDrift", options, rules);
  const { alpha = DEFAULT_ALPHA, tolerance = DEFAULT_TOLERANCE, id, missing, unseen } = options;
  const model = openAdaptModel(source, options);
  const { summary } = model;
  const reference = model.reference as Reference | undefined;
  const variables = watchedVariables(summary);
  const seen: Seen = {
    ...emptyTally(variables, summary.groups.length, reference?.scales),
    rows: [0, 0],
    rejectedFor: summary.variables.map(() => 0),
  };
  const comparison: Comparison = { summary, variables, reference, seen, tolerance };
  const fingerprint = textKey(JSON.stringify([summary, reference]));
  const split = (batch: Data): Part[] =>
    partsOf(summary, toTable(batch), { id, missing, unseen, firstRow: totalOf(seen.rows) });
  return {
    add(batch) {
      const moved = split(batch).map(({ rows, options }) => ({ rows, ...model.transformDetailed(rows, options) }));
      countBatch(comparison, moved);
    },
    async addAsync(batch) {
      const moved = split(batch).map(async ({ rows, options }) => ({
        rows,
        ...(await model.transformDetailedAsync(rows, options)),
      }));
      countBatch(comparison, await Promise.all(moved));
    },
    save: () => JSON.stringify({ version: STATE_VERSION, fingerprint, seen: withoutFewPeople(seen) }),
    merge(saved) {
      const more = readState(saved, fingerprint, seen);
      addTally(seen, more);
      addCounts(seen.rows, more.rows);
      addCounts(seen.rejectedFor, more.rejectedFor);
    },
    report() {
      if (totalOf(seen.rows) > 0) return reportDrift(comparison, alpha);
      throw new FairError("invalid-data", "There are no rows to compare with the training rows.");
    },
  };
}
