// A plug-in's mistake must surface as an error that names it, never as a plausible number.
import { FairError, isFairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { AnyQuantileModel, QuantileModel, TrainingData } from "@fair/quantile";
import { isTrusted, takeFeatures, type View } from "@fair/quantile/internal";

/** Whose model it is. */
export interface Culprit {
  readonly learner: string;
  readonly variable: string;
}

/** A model with every method, each of whose answers has been checked. */
export type CheckedModel = Required<Omit<QuantileModel, "warnings" | "form">>;

const PROBE_LEVELS = [0.01, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.99];
const PROBE_ROWS = 32;
const ROUNDING = 1e-6;

export function learnerError({ learner, variable }: Culprit, problem: string, cause?: unknown): FairError {
  const message = `The learner ${quote(learner)}, on the variable ${quote(variable)}, ${problem}`;
  return new FairError("learner-failed", message, { column: variable, cause });
}

/** Our own errors keep their code, which tells the caller more than "learner-failed". */
export function blame(culprit: Culprit, error: unknown): FairError {
  if (isFairError(error) && error.code === "learner-failed") return error;
  const failure = learnerError(culprit, `failed: ${(error as Error | undefined)?.message ?? error}`, error);
  return isFairError(error)
    ? new FairError(error.code, failure.message, { ...failure.details, cause: error })
    : failure;
}

const numberOrNaN = (value: unknown): number => (typeof value === "number" ? value : Number.NaN);

function firstOutside(values: Float64Array, least: number, most: number): number {
  for (let i = 0; i < values.length; i++) if (!(values[i] >= least && values[i] <= most)) return i;
  return -1;
}

function checkAnswer(culprit: Culprit, method: string, answer: unknown, length: number, isNew: boolean): Float64Array {
  const values = answer as ArrayLike<number> | undefined;
  if (values?.length !== length) {
    throw learnerError(culprit, `returned ${values?.length ?? "no"} values from ${method} where ${length} are due.`);
  }
  // A copy, since the caller changes it, and a model may write its next answer into the same array.
  const copy =
    values instanceof Float64Array ? (isNew ? values : values.slice()) : Float64Array.from(values, numberOrNaN);
  const isProbability = method !== "quantile";
  const wrong = isProbability
    ? firstOutside(copy, -ROUNDING, 1 + ROUNDING)
    : firstOutside(copy, -Number.MAX_VALUE, Number.MAX_VALUE);
  if (wrong < 0) return copy;
  const due = isProbability ? "a probability" : "a finite number";
  throw learnerError(culprit, `returned ${values[wrong]} from ${method}, which is not ${due}.`);
}

export function checkModel(fitted: AnyQuantileModel, view: View, culprit: Culprit, classes: number): CheckedModel {
  const attempt = <Answer>(call: () => Answer): Answer => {
    try {
      return call();
    } catch (error) {
      throw blame(culprit, error);
    }
  };
  const model = attempt(() => view(fitted));
  const isNew = isTrusted(fitted);
  const ask = (method: string, length: number, call: () => unknown): Float64Array =>
    checkAnswer(culprit, method, attempt(call), length, isNew);
  const checked: CheckedModel = {
    quantile: (x, u) => ask("quantile", x.rowCount, () => model.quantile(x, u)),
    cdf: (x, y) => ask("cdf", x.rowCount, () => model.cdf(x, y)),
    cdfPair(x, low, high) {
      if (!model.cdfPair) return [checked.cdf(x, low), checked.cdf(x, high)];
      const pair = attempt(() => model.cdfPair?.(x, low, high));
      return [ask("cdfPair", x.rowCount, () => pair?.[0]), ask("cdfPair", x.rowCount, () => pair?.[1])];
    },
    probabilities: (x) => ask("probabilities", x.rowCount * classes, () => model.probabilities?.(x)),
  };
  return checked;
}

/** Asks a new model about a spread of its training rows, so that an unsound one is refused before it is used or saved. */
export function probeModel(model: AnyQuantileModel, view: View, culprit: Culprit, { x, target }: TrainingData): void {
  const count = Math.min(PROBE_ROWS, x.rowCount);
  const width = target?.kind === "nominal" ? 1 : PROBE_LEVELS.length;
  const rows = Int32Array.from({ length: count * width }, (_, i) => (Math.floor(i / width) * x.rowCount) / count);
  const [checked, probes] = [checkModel(model, view, culprit, target?.levels?.length ?? 0), takeFeatures(x, rows)];
  if (target?.kind === "nominal") {
    checked.probabilities(probes);
    return;
  }
  const levels = Float64Array.from(rows, (_, i) => PROBE_LEVELS[i % width]);
  const quantiles = checked.quantile(probes, levels);
  if ("cdf" in model && model.cdf) checked.cdf(probes, quantiles);
  const slack = ROUNDING * (Math.max(...quantiles) - Math.min(...quantiles));
  const crossed = quantiles.findIndex(
    (value, i) => i % width > 0 && quantiles[i - 1] - value > slack + 4 * Number.EPSILON * Math.abs(value),
  );
  if (crossed < 0) return;
  const [lower, upper] = [levels[crossed - 1], levels[crossed]];
  throw learnerError(
    culprit,
    `gave crossing quantiles: its ${upper} quantile lies below its ${lower} quantile. Sort them.`,
  );
}
