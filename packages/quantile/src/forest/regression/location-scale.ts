import { exp, log } from "../../portable-math.js";
import { FOLDS, type Rows, type Sample, sortByKey, takeSample } from "../sample.js";
import { clamp } from "../search.js";
import { chooseInputs, type Input, toAxis } from "./inputs.js";
import { type Predictor, predict } from "./predictor.js";
import { Regression, type Working } from "./regression.js";

/** A wrong scale moves twins more than a wrong location, and its scores are skewed, so its terms must show more. */
const SCALE_CAUTION = 1.5;
const FARTHEST_LOCATION = 1e40;
const FARTHEST_LOG_SCALE = 10;

/** The target, or a hidden value behind it, is location + scale × noise. The scale may depend on the location. */
export interface LocationScale {
  readonly location: Predictor;
  readonly logScale: Predictor;
}

/** Each row's location and scale. */
export interface Placement {
  readonly locations: Float64Array;
  readonly scales: Float64Array;
}

/** The parents, then the stratum. */
function columnsOf({ columns, strata }: Rows): Float64Array[] {
  return [...columns.map(({ values }) => values), new Float64Array(strata)];
}

function exponentiate(logs: Float64Array): Float64Array {
  for (let i = 0; i < logs.length; i++) logs[i] = exp(clamp(logs[i], -FARTHEST_LOG_SCALE, FARTHEST_LOG_SCALE));
  return logs;
}

export function place({ location, logScale }: LocationScale, rows: Rows): Placement {
  const columns = columnsOf(rows);
  const locations = predict(location, columns, rows.folds);
  return { locations, scales: exponentiate(predict(logScale, [...columns, locations], rows.folds)) };
}

export function sortByFold(sample: Sample): Sample {
  return takeSample(sample, sortByKey(sample.folds, FOLDS).order);
}

/** The two regressions while they are fitted in turns. Its samples must be sorted by fold. */
export class LocationScaleFit implements Placement {
  sample: Sample;
  locations: Float64Array;
  scales: Float64Array;
  readonly location: Regression;
  #logScale: Regression | undefined;
  #axes: ReturnType<typeof toAxis>[];
  #ownLocation: Input[] = [];
  readonly #stratum: number;

  constructor(sample: Sample) {
    const inputs = sample.columns.flatMap(chooseInputs);
    this.#stratum = sample.strataCount > 1 ? inputs.length : -1;
    if (sample.strataCount > 1)
      inputs.push({ column: sample.columns.length, as: "level", levels: sample.strataCount + 1 });
    const columns = columnsOf(sample);
    this.sample = sample;
    this.#axes = inputs.map((input) => toAxis(input, columns[input.column]));
    this.location = new Regression({ axes: this.#axes, stratum: this.#stratum, caution: 0 }, sample.count);
    this.locations = new Float64Array(sample.count);
    this.scales = new Float64Array(sample.count).fill(1);
  }

  /** Carries the fit over to a larger sample. */
  moveTo(sample: Sample): void {
    const columns = columnsOf(sample);
    this.sample = sample;
    this.#axes = this.#axes.map(({ input }) => toAxis(input, columns[input.column]));
    this.location.read(this.#axes, sample.count);
    this.locations = this.location.fitted();
    this.#logScale?.read(this.#scaleAxes(), sample.count);
    this.scales = exponentiate(this.#logScale?.fitted() ?? new Float64Array(sample.count));
  }

  /** Takes one Newton step for the location, and returns the evidence that new terms brought. */
  stepLocation(working: Working, search?: "extend" | "revisit"): number {
    const gained = step(this.location, working, search);
    this.locations = this.location.fitted();
    return gained;
  }

  /** The same for the scale, from each row's derivative of the log likelihood by the log scale. */
  stepScale(scores: Float64Array, search?: "extend" | "revisit"): number {
    const { weights, count, columns } = this.sample;
    if (this.#logScale) this.#logScale.read(this.#scaleAxes(), count);
    else {
      const varies = this.location.model.terms.flat().some(({ input }) => input !== this.#stratum);
      this.#ownLocation = varies
        ? chooseInputs({ kind: "continuous", values: this.locations }, columns.length + 1)
        : [];
      this.#logScale = new Regression(
        { axes: this.#scaleAxes(), stratum: this.#stratum, caution: SCALE_CAUTION },
        count,
      );
    }
    const gained = step(this.#logScale, scaleWorking(this.scales, scores, weights), search);
    this.scales = exponentiate(this.#logScale.fitted());
    return gained;
  }

  complexity(): number {
    return this.location.model.complexity() + (this.#logScale?.model.complexity() ?? 0);
  }

  finish(): LocationScale {
    const { starts } = sortByKey(this.sample.folds, FOLDS);
    // A scale is not extrapolated: its logarithm is a sum of lines, which would soon explode.
    const low = log(this.scales.reduce((a, b) => Math.min(a, b)));
    const high = log(this.scales.reduce((a, b) => Math.max(a, b)));
    const constant = { inputs: [], terms: [], coefficients: new Float64Array(0), levelEffects: [], low, high };
    return {
      location: this.location.toPredictor(starts, -FARTHEST_LOCATION, FARTHEST_LOCATION),
      logScale: this.#logScale?.toPredictor(starts, low - 0.1, high + 0.1) ?? constant,
    };
  }

  #scaleAxes(): ReturnType<typeof toAxis>[] {
    return [...this.#axes, ...this.#ownLocation.map((input) => toAxis(input, this.locations))];
  }
}

function step(regression: Regression, working: Working, search?: "extend" | "revisit"): number {
  regression.fit(working);
  if (search === "revisit") regression.revisit();
  return search ? regression.extend() : 0;
}

function scaleWorking(scales: Float64Array, scores: Float64Array, weights: Float64Array): Working {
  let squares = 0;
  let total = 0;
  for (let i = 0; i < scores.length; i++) {
    squares += weights[i] * scores[i] * scores[i];
    total += weights[i];
  }
  const information = Math.max(squares / total, 0.2);
  const response = new Float64Array(scores.length);
  for (let i = 0; i < scores.length; i++) response[i] = log(scales[i]) + scores[i] / information;
  return { response, weights: weights.map((weight) => weight * information) };
}
