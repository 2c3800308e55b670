import { type ColumnSchema, type Data, FairError, toTable, type Warning } from "@fair/core";
import { encodeColumn, is, type OptionRule, plural, quote, writeModelFile } from "@fair/core/internal";
import type { AnyQuantileLearner, AnyQuantileModel, Features } from "../learner.js";
import { requireSavable } from "../registry/loader.js";
import { withCheckedAnswers } from "./checked-answers.js";
import { intervalsOf, type QuantileInterval } from "./conformal.js";

/** A fitted model that takes plain rows. Each needs the input columns, in which a cell may be missing. */
export interface QuantilePredictor {
  /** The columns that it reads, with their kinds and levels. */
  readonly inputs: readonly ColumnSchema[];
  /** What the learner had to say about the fit. A model file does not keep these. */
  readonly warnings: readonly Warning[];
  /** For each row, its quantiles at these levels, each strictly between 0 and 1. */
  quantiles(rows: Data, levels: readonly number[]): number[][];
  /**
   * For each row, the central interval of this level. Default: 0.9. A model fitted with `conformal` gives the level
   * that it guarantees, and refuses any other.
   */
  interval(rows: Data, level?: number): QuantileInterval[];
  /** For each row, the probability of a target of at most the value: one for all rows, or one for each. */
  cdf(rows: Data, values: number | readonly number[]): number[];
  /** The model as the bytes of a model file, for `loadQuantiles`. */
  save(): Uint8Array;
}

/** What a model file holds besides the learner's state. */
export interface Outline {
  readonly inputs: readonly ColumnSchema[];
  readonly conformal?: { readonly level: number; readonly margin: number };
}

export const MODEL_KIND = "quantiles";
const DEFAULT_LEVEL = 0.9;

export function readFeatures(rows: Data, inputs: readonly ColumnSchema[]): Features {
  const table = toTable(rows);
  // An empty array of rows names no columns.
  const columns = inputs.map((input) =>
    table.rowCount === 0 ? { ...input, values: new Float64Array() } : encodeColumn(table, input),
  );
  return { rowCount: table.rowCount, columns };
}

function checkList(what: string, values: readonly number[], { accepts, expected }: OptionRule): void {
  if (!Array.isArray(values))
    throw new FairError("invalid-option", `Give the ${what}s as a list, not ${quote(values)}.`);
  const stray = values.findIndex((value) => !accepts(value));
  if (stray >= 0) throw new FairError("invalid-option", `A ${what} must be ${expected}, not ${quote(values[stray])}.`);
}

export function createPredictor(
  outline: Outline,
  learner: AnyQuantileLearner,
  fitted: AnyQuantileModel,
): QuantilePredictor {
  const { inputs, conformal } = outline;
  const model = withCheckedAnswers(learner.name, fitted);
  return {
    inputs,
    warnings: fitted.warnings ?? [],
    quantiles(rows, levels) {
      checkList("level", levels, is.fraction);
      const x = readFeatures(rows, inputs);
      const columns = levels.map((level) => model.quantile(x, new Float64Array(x.rowCount).fill(level)));
      return Array.from({ length: x.rowCount }, (_, row) => columns.map((column) => column[row]));
    },
    interval(rows, level = conformal?.level ?? DEFAULT_LEVEL) {
      checkList("level", [level], is.fraction);
      if (conformal && level !== conformal.level) {
        const message = `This model guarantees intervals of level ${conformal.level}, not ${level}. Fit it for that level, or use quantiles, which has no guarantee.`;
        throw new FairError("invalid-option", message);
      }
      return intervalsOf(model, readFeatures(rows, inputs), level, conformal?.margin ?? 0);
    },
    cdf(rows, values) {
      const x = readFeatures(rows, inputs);
      const each = typeof values === "number" ? new Array<number>(x.rowCount).fill(values) : values;
      checkList("value", each, is.number);
      if (each.length === x.rowCount) return Array.from(model.cdf(x, Float64Array.from(each)));
      const message = `cdf got ${plural(each.length, "value")} for ${plural(x.rowCount, "row")}. Give one number, or one for each row.`;
      throw new FairError("invalid-option", message);
    },
    save() {
      requireSavable(learner);
      const { name, version = "1" } = learner;
      return writeModelFile({
        kind: MODEL_KIND,
        ...outline,
        learner: { name, version },
        state: learner.save?.(fitted, { isForFile: true }),
      });
    },
  };
}
