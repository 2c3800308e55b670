// An ordered target's knots, and where each training row lies among them.
import { countBelow, FEWEST_PEOPLE } from "@fair/core/internal";
import { countCodes, findDistinct, tallyCodes } from "../../distinct.js";
import { type Tally, tally } from "../../numeric/tally.js";
import { exp, log } from "../../portable-math.js";
import { takeValues } from "../../take.js";
import { type Knots, placeKnots } from "../knots.js";
import type { Sample } from "../sample.js";
import { clamp, dot, scaled, sum, sumByCode } from "../vectors.js";
import { FAR, type Ruler } from "./cuts.js";
import { findGaps } from "./gaps.js";

/** Enough for every round number in a large survey of incomes. */
const KNOTS = { slots: 48, most: 1024 };
/** A tail continues with the slope over this many knots, but no more than this many times as fast as the whole. */
const TAIL = { knots: 3, factor: 100 };
/** From this share of tied rows on, the cuts follow the data alone. */
const TIED_SHARE = 0.1;
/** From this chance that two rows tie on, the noise is normal and the parents leave the scale alone. */
const COARSEST = 0.2;

/** With too few people for a knot, their mean is the only one. */
function knotsOf(seen: Tally): Knots {
  const knots = placeKnots(seen, KNOTS.slots, KNOTS.most, findGaps(seen));
  if (knots.values.length > 0) return knots;
  const isConstant = seen.values.length === 1;
  const mean = isConstant ? seen.values[0] : dot(seen.values, seen.counts) / seen.total;
  return { values: Float64Array.of(mean), people: Float64Array.of(1), isTied: Uint8Array.of(Number(isConstant)) };
}

function placeRows({ values, isTied }: Knots, y: Float64Array): Pick<Target, "codes" | "fractions"> {
  const [codes, fractions] = [new Int32Array(y.length), new Float64Array(y.length)];
  for (let row = 0; row < y.length; row++) {
    const k = countBelow(values, y[row]);
    codes[row] = 2 * k + Number(k < values.length && isTied[k] === 1 && values[k] === y[row]);
    const width = k > 0 && k < values.length ? values[k] - values[k - 1] : 1;
    fractions[row] = (y[row] - values[Math.max(0, k - 1)]) / width;
  }
  return { codes, fractions };
}

function edgesOf({ values, isTied }: Knots, all: Float64Array): Float64Array {
  return Float64Array.from({ length: 2 * values.length }, (_, cut) => {
    const [knot, side] = [values[cut >> 1], cut % 2 ? 1 : -1];
    if (!isTied[cut >> 1]) return knot;
    const place = countBelow(all, knot);
    return knot + (side * Math.abs((all[place + side] ?? all[place - side] ?? knot + 1) - knot)) / 2;
  });
}

/** Each code's cell, of about `wanted` with like shares. A heap has its own, and so has each of a few values. */
function cellsOf(shares: Float64Array, wanted: number, rows: number): Int32Array {
  const isFew = shares.filter(Boolean).length <= wanted + 4;
  const cells = new Int32Array(shares.length);
  for (let code = 0, below = 0, last = -1, cell = -1; code < shares.length; below += shares[code++]) {
    const isAlone = code % 2 === 1 && (isFew || shares[code] > 0.5 / wanted);
    const slot = isAlone ? wanted + code : Math.floor(wanted * (below + shares[code] / 2));
    const isSliver = code % 2 === 0 && shares[code] * rows < FEWEST_PEOPLE && cell >= 0;
    if (shares[code] > 0 && slot !== last && !isSliver) [last, cell] = [slot, cell + 1];
    cells[code] = Math.max(0, cell);
  }
  return cells;
}

export class Target {
  readonly knots: Knots;
  /** The values' order of size. */
  readonly unit: number;
  /** Each row lies between cut `code` − 1 and cut `code`. */
  readonly codes: Int32Array;
  /** How far each row is from the knot below to the next. Beyond the ends, its distance from the nearest. */
  readonly fractions: Float64Array;
  /** The share of the weight that has each code. */
  readonly shares: Float64Array;
  /** The value that each cut stands at: for a tied knot, halfway to its neighbour. */
  readonly edges: Float64Array;
  /** The share of the weight on tied knots, and the chance that two rows are on the same one. */
  readonly tied: number;
  readonly clash: number;
  /** From 0 to 1: how far the cuts follow the data, and how far the values show a noise and a scale. */
  readonly freedom: number;
  readonly fineness: number;
  /** The leaves count rows in cells, which are runs of codes: each row's, and the cuts between them. */
  readonly cells: Int32Array;
  readonly borders: Int32Array;

  constructor({ y, keys, weights }: Sample, cells: number) {
    // Codes cost a search for each row, and only a person with several rows needs them.
    const distinct = keys.some((key, row) => key === keys[row + 1]) && findDistinct({ values: y });
    const seen = distinct ? tallyCodes(distinct, countCodes(distinct, keys)) : tally(y);
    this.knots = knotsOf(seen);
    const apart = sum(seen.values.map((value) => Math.abs(value - this.knots.values[0]))) / seen.values.length;
    this.unit = apart > 0 ? exp(Math.round(log(apart))) : 1;
    ({ codes: this.codes, fractions: this.fractions } = placeRows(this.knots, y));
    this.shares = scaled(sumByCode(this.codes, 2 * this.knots.values.length + 1, weights), 1 / sum(weights));
    this.edges = edgesOf(this.knots, seen.values);
    const ties = this.shares.filter((_, code) => code % 2 === 1);
    this.tied = sum(ties);
    this.clash = dot(ties, ties);
    this.freedom = Math.min(1, this.tied / TIED_SHARE);
    this.fineness = 1 - Math.min(1, (this.clash / COARSEST) * (this.clash / COARSEST));
    const cellOf = cellsOf(this.shares, cells, y.length);
    this.cells = takeValues(cellOf, this.codes);
    this.borders = Int32Array.from(this.edges.keys()).filter((cut) => cellOf[cut] < cellOf[cut + 1]);
  }

  /** A ruler for those whose codes run from `lowest` to `highest`. It leads across no gap that is wider than their range. */
  apart(ruler: Ruler, lowest: number, highest: number): Ruler {
    const { values, isTied } = this.knots;
    const [first, last] = [(lowest - 1) >> 1, highest >> 1];
    const range = values[Math.min(last, values.length - 1)] - values[Math.max(first, 0)];
    const isWide = (k: number): boolean =>
      range > 0 && this.shares[2 * k + 2] === 0 && values[k + 1] - values[k] > range;
    if (!isWide(first - 1) && !isWide(last)) return ruler;
    const cuts = ruler.cuts.slice();
    if (isWide(first - 1)) cuts.fill(-FAR, 0, 2 * first + isTied[first]);
    if (isWide(last)) cuts.fill(FAR, 2 * last + 2 - isTied[last]);
    return { ...ruler, cuts };
  }

  /** A tied end that nobody is beyond holds all that is. */
  ruler(open: Float64Array): Ruler {
    const { values, isTied } = this.knots;
    const last = values.length - 1;
    const whole = (values[last] - values[0]) / Math.max(1, open[2 * last] - open[1]);
    const reach = (from: number, to: number): number =>
      last > 0
        ? clamp(
            (values[to] - values[from]) / Math.max(0, open[2 * to] - open[2 * from + 1]),
            Number.MIN_VALUE,
            TAIL.factor * whole,
          )
        : this.unit;
    const cuts = open.slice();
    if (this.shares[0] === 0 && isTied[0]) cuts[0] = -FAR;
    if (this.shares[2 * last + 2] === 0 && isTied[last]) cuts[2 * last + 1] = FAR;
    const reaches = Float64Array.of(reach(0, Math.min(last, TAIL.knots)), reach(Math.max(0, last - TAIL.knots), last));
    return { knots: values, cuts, reaches };
  }
}
