// A model file is untrusted: these checks keep a damaged one from hanging a learner or making it answer NaN.
import { FairError, type Saved } from "@fair/core";
import { corruptModel, quote } from "@fair/core/internal";
import type { Encoding, InputEncoding } from "./design-matrix.js";
import type { QuantileLearner, QuantileModel } from "./learner.js";
import { isSignatureOf } from "./signature.js";

/** A learner that is sure to have `save` and `load`. */
export type SavableLearner<Model extends QuantileModel = QuantileModel> = QuantileLearner<Model> &
  Required<Pick<QuantileLearner<Model>, "version" | "save" | "load">>;

/** Far above any fitted number in standard units, and small enough that sums of products stay finite. */
const LARGEST_COEFFICIENT = 1e30;

export function isWholeBetween(value: unknown, least: number, most: number): value is number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
}

/** Whether this is the named kind of typed array, from any realm. */
export function isTyped(
  value: unknown,
  type: "Float64Array" | "Float32Array" | "Int32Array" | "Uint8Array",
  length?: number,
): boolean {
  if (!ArrayBuffer.isView(value) || (value as Float64Array)[Symbol.toStringTag] !== type) return false;
  return length === undefined || (value as Float64Array).length === length;
}

export function areCoefficients(
  value: unknown,
  length: number,
  type: "Float64Array" | "Float32Array" = "Float64Array",
): boolean {
  return isTyped(value, type, length) && (value as Float64Array).every((item) => Math.abs(item) <= LARGEST_COEFFICIENT);
}

export function isIncreasing(value: unknown): value is Float64Array {
  if (!isTyped(value, "Float64Array")) return false;
  const values = value as Float64Array;
  return values.length > 0 && values.every((item, i) => Number.isFinite(item) && (i === 0 || item > values[i - 1]));
}

export function isScale(value: unknown): boolean {
  return Number.isFinite(value) && (value as number) >= 0;
}

export function isEncoding(encoding: Encoding | undefined): boolean {
  if (!Array.isArray(encoding?.names) || !Array.isArray(encoding.inputs)) return false;
  const isColumn = (column: unknown): boolean => isWholeBetween(column, -1, encoding.names.length - 1);
  const isInput = (input: InputEncoding | undefined): boolean =>
    typeof input?.name === "string" &&
    Number.isFinite(input.center) &&
    isScale(input.scale) &&
    Array.isArray(input.levelColumns) &&
    [input.valueColumn, input.missingColumn, ...input.levelColumns].every(isColumn);
  return encoding.inputs.every(isInput) && isSignatureOf(encoding.signature, encoding.inputs);
}

/** The saved state, once its version is known and each named check, in order, has passed. */
export function readState<State>(
  learner: string,
  saved: Saved,
  version: string | undefined,
  checks: Readonly<Record<string, (state: State) => boolean>>,
  latest: string = "1",
): State {
  if (version !== undefined && version !== latest) {
    const message = `This ${learner} model was saved in version ${quote(version)} of its format, and the latest that can be read is ${latest}. Update @fair/quantile.`;
    throw new FairError("unsupported-model-version", message);
  }
  if (typeof saved !== "object" || saved === null) throw corruptModel(`the ${learner} learner's state is missing`);
  for (const [part, holds] of Object.entries(checks)) {
    if (!holds(saved as State)) throw corruptModel(`the ${learner} learner has invalid ${part}`);
  }
  return saved as State;
}
