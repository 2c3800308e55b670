import {
  type ColumnSchema,
  type Data,
  FairError,
  inferSchema,
  type KindDeclaration,
  type RunOptions,
  type Table,
  toTable,
} from "@fair/core";
import {
  checkOptions,
  DEFAULT_SEED,
  encodeColumn,
  getColumn,
  is,
  missingCellsError,
  type OptionRules,
  quote,
  readWeights,
  runOptionRules,
} from "@fair/core/internal";
import { takeData } from "../features.js";
import type { AnyQuantileLearner, TrainingData } from "../learner.js";
import { checkLearner } from "../learner-input.js";
import { refusalOf } from "../quality/cross-validate.js";
import { forest } from "../registry/forest.js";
import { withCheckedAnswers } from "./checked-answers.js";
import { findMargin, holdOut } from "./conformal.js";
import { createPredictor, type QuantilePredictor, readFeatures } from "./predictor.js";

/** Options of `fitQuantiles`. */
export interface FitQuantilesOptions extends RunOptions {
  /** The column to predict, which holds a number in every row. */
  readonly target: string;
  /** The columns to predict it from. Default: all but the target and the weights. */
  readonly inputs?: readonly string[];
  /** Kinds and levels of inputs, where their values do not show them. */
  readonly kinds?: Readonly<Record<string, KindDeclaration>>;
  /** A column of weights. Rows of weight 0 are left out. */
  readonly weights?: string;
  /** Any learner whose models answer without a promise. Default: `forest()`. */
  readonly learner?: AnyQuantileLearner;
  /** Holds rows out of the fit, to give `interval` a coverage of at least `level` on new rows like them. */
  readonly conformal?: {
    /** The coverage to guarantee, such as 0.9. */
    readonly level: number;
    /** The share of the rows to hold out. Default: 0.25. */
    readonly share?: number;
  };
  /** Seeds the fit and the choice of rows to hold out. Default: 1. */
  readonly seed?: number;
}

const DEFAULT_SHARE = 0.25;

const rules: OptionRules<FitQuantilesOptions> = {
  target: is.required(is.text),
  inputs: is.texts,
  kinds: is.object,
  weights: is.text,
  learner: is.either(is.object, is.function),
  conformal: is.object,
  seed: is.seed,
  ...runOptionRules,
};

function inputsOf(table: Table, { target, weights, inputs, kinds = {} }: FitQuantilesOptions): ColumnSchema[] {
  const declared = new Map(Object.entries(kinds));
  for (const name of declared.keys()) getColumn(table, name, "named in kinds");
  if (inputs?.includes(target)) {
    throw new FairError("invalid-option", `The target ${quote(target)} cannot also be an input.`, { column: target });
  }
  const names = inputs ?? table.columns.map(({ name }) => name).filter((name) => name !== target && name !== weights);
  return Array.from(new Set(names), (name) => inferSchema(table, name, declared.get(name)));
}

function readTraining(table: Table, inputs: readonly ColumnSchema[], options: FitQuantilesOptions): TrainingData {
  const name = options.target;
  const { values: y } = encodeColumn(table, { name, kind: "continuous" });
  const weights = options.weights === undefined ? undefined : readWeights(table, options.weights);
  const kept = [...y.keys()].filter((row) => weights?.[row] !== 0);
  if (kept.length === 0) throw new FairError("no-rows", "fitQuantiles needs a row whose weight is above 0.");
  const missing = kept.filter((row) => Number.isNaN(y[row]));
  if (missing.length > 0) throw missingCellsError(table, name, missing, "Leave out the rows without a target.");
  const stated = new Map(Object.entries(options.kinds ?? {})).get(name);
  if (stated !== undefined && stated !== "continuous" && stated !== "integer") {
    const message = `The target ${quote(name)} is a number, so its kind is "continuous" or "integer".`;
    throw new FairError("unsupported-target", message, { column: name });
  }
  const guessed = kept.every((row) => Number.isInteger(y[row])) ? "integer" : "continuous";
  const target = inferSchema(table, name, stated ?? guessed);
  return takeData({ x: readFeatures(table, inputs), y, target, weights }, kept);
}

/** Learns a column's distribution given the others, from an array of objects, an object of columns or a table. */
export async function fitQuantiles(rows: Data, options: FitQuantilesOptions): Promise<QuantilePredictor> {
  checkOptions("fitQuantiles", options, rules);
  const { conformal, seed = DEFAULT_SEED, threads, signal, onProgress } = options;
  if (conformal) checkOptions('"conformal"', conformal, { level: is.required(is.fraction), share: is.fraction });
  if (conformal && options.weights !== undefined) {
    const message = "Conformal intervals rest on rows that count equally. Leave out either weights or conformal.";
    throw new FairError("invalid-option", message);
  }
  const learner = checkLearner(options.learner ?? forest());
  const table = toTable(rows);
  if (table.rowCount === 0) throw new FairError("no-rows", "fitQuantiles needs at least one row.");
  getColumn(table, options.target, "the target");
  const inputs = inputsOf(table, options);
  const data = readTraining(table, inputs, options);
  const refusal = refusalOf(learner, data);
  if (refusal) throw refusal;
  const context = { seed, threads, signal, onProgress };
  if (!conformal) return createPredictor({ inputs }, learner, await learner.fit(data, context));
  const { level, share = DEFAULT_SHARE } = conformal;
  const [training, held] = holdOut(data.y.length, level, share, seed).map((part) => takeData(data, part));
  const model = await learner.fit(training, context);
  const margin = findMargin(withCheckedAnswers(learner.name, model), held, level);
  return createPredictor({ inputs, conformal: { level, margin } }, learner, model);
}
