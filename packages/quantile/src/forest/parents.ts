// Chooses how each parent is binned, and the shapes that a regression may give it.

import { FEWEST_PEOPLE } from "@fair/core/internal";
import { countCodes, tallyCodes } from "../distinct.js";
import { log } from "../portable-math.js";
import type { Signature } from "../signature.js";
import { takeValues } from "../take.js";
import { type Binned, type Binning, binColumn, intervalOf, sizeOf } from "./binning.js";
import { type Knots, knotAt, placeKnots } from "./knots.js";
import type { Sample, SampleColumn } from "./sample.js";
import { clamp, sumByCode, sumProductsByCode } from "./vectors.js";

export interface Parent extends Binned {
  readonly signature: Signature[number];
  readonly binning: Binning;
  readonly size: number;
  /** Tables of its plain effects, each with a spread near 1. */
  readonly lines: readonly Float64Array[];
  /** The codes that may have an effect of their own, as levels do. */
  readonly steps: Int32Array;
  /** For a curve: the knots, on a scale along which it is expected to be straight. */
  readonly units?: Float64Array;
  /** Each code's mean fraction. */
  readonly centers: Float64Array;
}

/** Enough for two waves of a sine, and for every year of age or grade of pay to have its own knot. */
const KNOTS = { slots: 28, most: 100 };
/** The distance from a normal's 5% quantile to its 95% quantile. */
const NORMAL_RANGE = 3.3;
/** Beyond this many spreads from the middle, a line bends into a logarithm, so that no far value decides its slope. */
const FENCE = 8;
/** Keeps a logarithm from sending the least value far below all others. */
const MOST_BEND = 50;
/** Knots are taken to be at least this share of the range apart, which keeps the penalty well conditioned. */
const CLOSEST = 0.003;

/** The table that runs straight between values at the knots, and is 0 for a missing value. */
export function tableOfKnots(values: Float64Array): Float64Array {
  const count = values.length;
  const table = new Float64Array(4 * count + 4);
  for (let k = 0; k < count; k++) table[4 * k + 2] = values[k];
  for (let code = 0; code <= 2 * count; code += 2) {
    const k = intervalOf(code, count);
    table[2 * code] = values[k];
    table[2 * code + 1] = values[k + 1] - values[k];
  }
  return table;
}

function indicator(size: number, code: number): Float64Array {
  const table = new Float64Array(2 * size);
  table[2 * code] = 2;
  return table;
}

function standardize(knots: Knots, values: Float64Array): Float64Array {
  const at = (share: number): number => knotAt({ ...knots, values }, share);
  const unit = (at(0.95) - at(0.05)) / NORMAL_RANGE;
  const middle = at(0.5);
  return values.map((value) => {
    const size = Math.abs(value - middle) / unit;
    return Math.sign(value - middle) * (size > FENCE ? FENCE + log(1 + size - FENCE) : size);
  });
}

/** The knots in standard units, and if they have a long right tail, after the logarithm that makes them symmetric. */
function scalesOf(knots: Knots): Float64Array[] {
  const { values } = knots;
  const straight = standardize(knots, values);
  const [low, middle, high] = [0.05, 0.5, 0.95].map((share) => knotAt(knots, share) - values[0]);
  const lean = (low + high) / middle - 2;
  if (values.length < 4 || !(lean > 0.5)) return [straight];
  const bend = lean / Math.max(1 - (low * high) / (middle * middle), lean / MOST_BEND) / middle;
  return [
    straight,
    standardize(
      knots,
      values.map((value) => log(1 + bend * (value - values[0]))),
    ),
  ];
}

function spaced(units: Float64Array): Float64Array {
  const least = CLOSEST * (units[units.length - 1] - units[0]);
  const apart = units.slice();
  for (let k = 1; k < units.length; k++) apart[k] = apart[k - 1] + Math.max(least, units[k] - units[k - 1]);
  return apart;
}

/** A label is kept only if enough people have it. */
function signatureOf({ schema: { name, levels } }: SampleColumn, people: Int32Array): Parent["signature"] {
  return levels
    ? { name, levels: levels.map((label, level) => (people[level] >= FEWEST_PEOPLE ? label : null)) }
    : { name };
}

function readNumber(column: SampleColumn, people: Int32Array, { weights }: Sample): Parent {
  const knots = placeKnots(tallyCodes(column, people), KNOTS.slots, KNOTS.most);
  const count = knots.values.length;
  const binning = { knots: knots.values };
  const size = sizeOf(binning);
  const ofValues = binColumn(binning, column.values) as Required<Binned>;
  const codes = takeValues(ofValues.codes, column.codes);
  const isBetween = ofValues.fractions.some((fraction, code) => fraction !== 0 && people[code] > 0);
  const fractions = isBetween ? takeValues(ofValues.fractions, column.codes) : undefined;
  const blanks = people[people.length - 1];
  const scales = count > 1 ? scalesOf(knots) : [];
  const centersOf = (between: Float64Array): Float64Array => {
    const masses = sumByCode(codes, size, weights);
    return sumProductsByCode(codes, size, between, weights).map((sum, code) => clamp(sum / masses[code] || 0, -3, 4));
  };
  return {
    signature: signatureOf(column, people),
    binning,
    size,
    codes,
    fractions,
    lines: [...scales.map(tableOfKnots), ...(blanks >= FEWEST_PEOPLE ? [indicator(size, size - 1)] : [])],
    steps: new Int32Array(0),
    units: count > 2 ? spaced(scales[scales.length - 1]) : undefined,
    centers: fractions ? centersOf(fractions) : new Float64Array(size),
  };
}

/** Gives each level that enough people have a code, in the order in which they occur, so that their names decide nothing. */
function numberLevels(held: Int32Array, people: Int32Array, known: Int32Array): void {
  for (let i = 0, size = 1; i < held.length; i++) if (people[held[i]] >= FEWEST_PEOPLE) known[held[i]] ||= size++;
}

function readLevels(column: SampleColumn, people: Int32Array): Parent {
  const known = new Int32Array(people.length);
  numberLevels(column.codes, people, known);
  const binning = { codes: known };
  const size = sizeOf(binning);
  const contrast = Float64Array.of(0, 0, -1, 0, 1, 0);
  return {
    signature: signatureOf(column, people),
    binning,
    size,
    codes: takeValues(known, column.codes),
    fractions: undefined,
    lines: size === 3 ? [contrast] : [],
    steps: Int32Array.from({ length: size === 3 ? 0 : size - 1 }, (_, i) => i + 1),
    units: undefined,
    centers: new Float64Array(size),
  };
}

export function readParent(column: SampleColumn, sample: Sample): Parent {
  const [{ levels, kind }, people] = [column.schema, countCodes(column, sample.keys)];
  return levels && kind !== "ordinal" ? readLevels(column, people) : readNumber(column, people, sample);
}

/** A parent that only trees can use. */
export function withoutShapes(parent: Parent): Parent {
  return { ...parent, lines: [], steps: new Int32Array(0), units: undefined };
}
