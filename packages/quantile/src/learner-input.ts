// The learners can be called directly, so they cannot count on the walk having checked what they are given.
import { type Column, FairError } from "@fair/core";
import { checkOptions, is, type OptionRules, plural, quote } from "@fair/core/internal";
import type { Valued } from "./distinct.js";
import type { AnyQuantileLearner, Features, LearnerSupport, TrainingData } from "./learner.js";
import { SharedColumn } from "./shared-column.js";

const supportRules: OptionRules<LearnerSupport> = {
  weights: is.boolean,
  strata: is.boolean,
  classes: is.boolean,
  outOfSample: is.boolean,
  ties: is.boolean,
};

/** Whether this has the least that a learner needs. */
export function isLearner(value: unknown): value is AnyQuantileLearner {
  const { name, fit } = (value ?? {}) as Partial<AnyQuantileLearner>;
  return typeof name === "string" && typeof fit === "function";
}

/** Refuses what is not a learner, or claims support for something unknown. */
export function checkLearner<Learner extends AnyQuantileLearner>(learner: Learner): Learner {
  if (!isLearner(learner)) {
    const hint = typeof learner === "function" ? " This one is a function: call it, as in forest()." : "";
    throw new FairError("invalid-learner", `A learner is an object with a name and a fit method.${hint}`);
  }
  checkOptions(`"supports" of the learner ${quote(learner.name)}`, learner.supports ?? {}, supportRules);
  return learner;
}

function checkEach(
  what: string,
  values: ArrayLike<number>,
  rowCount: number,
  expected: string,
  accepts: (value: number) => boolean,
): void {
  if (values?.length !== rowCount) {
    const message = `${what} has ${plural(values?.length ?? 0, "value")} for ${plural(rowCount, "row")}. Give one for each row.`;
    throw new FairError("invalid-learner-input", message);
  }
  for (let row = 0; row < rowCount; row++) {
    if (accepts(values[row])) continue;
    const message = `${what} is ${quote(values[row])} at index ${row}, but must be ${expected}.`;
    throw new FairError("invalid-learner-input", message, { rows: [row] });
  }
}

/** The quick way through numbers with nothing to refuse, which every call of a model takes. */
function areWithin(values: ArrayLike<number>, rowCount: number, least: number, most: number): boolean {
  if (!ArrayBuffer.isView(values) || values.length !== rowCount) return false;
  for (let row = 0; row < rowCount; row++) if (!(values[row] >= least && values[row] <= most)) return false;
  return true;
}

const isIndex = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** Refuses what is not `{ rowCount, columns }`, such as the matrix that other libraries take. */
export function checkShape(x: Features): void {
  const isColumn = (column: Column): boolean => typeof column?.name === "string" && column.values?.length >= 0;
  const hasColumns = Array.isArray(x?.columns) && x.columns.every(isColumn);
  if (hasColumns && isIndex(x.rowCount)) return;
  const found = Array.isArray(x)
    ? `is an array of ${Array.isArray(x[0]) ? "arrays" : "rows"}`
    : `has no ${hasColumns ? "whole rowCount" : "list of columns, each with a name and values"}`;
  const message = `\`x\` ${found}. A learner takes { rowCount, columns: [{ name, kind, values }] }. For an array of objects, use fitQuantiles.`;
  throw new FairError("invalid-learner-input", message);
}

/** The quick way through a column with nothing to refuse, which every call of a model takes. */
function areSound({ values, levels: labels }: Valued): boolean {
  const levels = labels?.length;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const isValid = levels === undefined ? Number.isFinite(value) : value >>> 0 === value && value < levels;
    if (!isValid && !Number.isNaN(value)) return false;
  }
  return true;
}

/** Refuses columns of the wrong length, infinite values and codes that stand for no level. */
export function checkFeatures(x: Features): void {
  checkShape(x);
  const { columns, rowCount, strata } = x;
  for (const column of columns) {
    const { name, values, levels } = column;
    const isSound = column instanceof SharedColumn ? column.passes(areSound) : areSound(column);
    if (values.length === rowCount && isSound) continue;
    const expected = levels ? "the index of a level" : "a finite number";
    const isValid = levels ? (code: number): boolean => isIndex(code) && code < levels.length : Number.isFinite;
    checkEach(
      `The column ${quote(name)}`,
      values,
      rowCount,
      `${expected} or NaN`,
      (value) => isValid(value) || Number.isNaN(value),
    );
  }
  if (!strata || (strata instanceof Int32Array && areWithin(strata, rowCount, 0, Infinity))) return;
  checkEach("`strata`", strata, rowCount, "at least 0", isIndex);
}

/** Refuses data that the named learner cannot be fitted to. */
export function checkTrainingData(learner: string, data: TrainingData, takesClasses: boolean = false): void {
  const { x, y, target, weights, clusters } = data;
  checkShape(Array.isArray(data) ? (data as never) : x);
  if (x.rowCount === 0) throw new FairError("no-rows", `The ${learner} learner needs at least one training row.`);
  if (target?.kind === "nominal" && !takesClasses) {
    const message = `The ${learner} learner cannot fit ${quote(target.name)}, whose categories have no order. Use the forest or multinomial learner.`;
    throw new FairError("unsupported-target", message, { column: target.name });
  }
  checkFeatures(x);
  const levels = target?.levels;
  if (!(areWithin(y, x.rowCount, -Number.MAX_VALUE, Number.MAX_VALUE) && areSound({ values: y, levels }))) {
    if (levels)
      checkEach("`y`", y, x.rowCount, "the index of a level", (code) => isIndex(code) && code < levels.length);
    else checkEach("`y`", y, x.rowCount, "a finite number", Number.isFinite);
  }
  if (weights && !areWithin(weights, x.rowCount, Number.MIN_VALUE, Number.MAX_VALUE))
    checkEach("`weights`", weights, x.rowCount, "positive", (weight) => weight > 0 && Number.isFinite(weight));
  if (clusters) checkEach("`clusters`", clusters, x.rowCount, "at least 0", isIndex);
}

/** Refuses the arguments of `quantile` unless there is one level for each row. */
export function checkQuantileQuery(x: Features, u: Float64Array): void {
  checkFeatures(x);
  if (areWithin(u, x.rowCount, Number.MIN_VALUE, 1 - Number.EPSILON)) return;
  checkEach("`u`", u, x.rowCount, "strictly between 0 and 1", (level) => level > 0 && level < 1);
}

/** Refuses the arguments of `cdf` unless there is one value for each row. */
export function checkCdfQuery(x: Features, ...values: readonly Float64Array[]): void {
  checkFeatures(x);
  for (const y of values) {
    if (areWithin(y, x.rowCount, -Infinity, Infinity)) continue;
    checkEach("`y`", y, x.rowCount, "a number", (value) => !Number.isNaN(value));
  }
}

/** The rows' weights, scaled to a mean of 1 so that their unit has no effect. */
export function relativeWeights({ weights, y }: TrainingData): Float64Array {
  if (!weights) return new Float64Array(y.length).fill(1);
  // Shares of the largest cannot overflow, and make equal weights exactly 1.
  const largest = weights.reduce((most, weight) => Math.max(most, weight), 0);
  const shares = Float64Array.from(weights, (weight) => weight / largest);
  const mean = shares.reduce((sum, share) => sum + share, 0) / shares.length;
  return shares.map((share) => share / mean);
}
