// One control, in the forms that a comparison needs. A blank is a value of its own.
import { countAtMost, sortedQuantile } from "@fair/core/internal";
import type { Variable } from "../../checks/independence/sample.js";
import { type Partition, partitionBy } from "./partition.js";
import type { Term } from "./regression.js";

/** In rows. Levels and lines are all but free, as in a plain regression, since what is shrunk there reads as a gap. */
const FREE = 0.01;
/** A curve's prior is one row for sides of this size. It fades beyond, as bias comes to matter more than noise. */
const ROWS_FOR_CURVES = 100;
const MOST_KNOTS = 24;
/** A number this many standard deviations beyond the baseline's range still has counterparts. */
const REACH = 0.25;
/** Products and odds read a number up to this many standard deviations, so that one wild cell decides nothing. */
const BOUND = 3;
/** A category with more levels is in no product. */
export const MOST_LEVELS_IN_PRODUCTS = 12;
/** The distance between the outer deciles of a standard normal. */
const DECILE_SPAN = 2.563;

export interface Control {
  readonly isCategory: boolean;
  /** Its distinct values. */
  readonly levels: Partition;
  /** A category's levels, or the stretches between a number's knots. */
  readonly bins: Partition;
  /** How it enters a plain regression. */
  readonly plain: readonly Term[];
  /** What bends a number's line: a linear spline. */
  readonly curve: readonly Term[];
  /** A few bounded columns, for products. */
  readonly coarse?: Term;
  /** The rows that lie beyond the baseline's range. */
  readonly beyond: readonly number[];
}

/** A row lies between two knots, one odd and one even, so each kind makes a term. */
function curveTerms(values: Float64Array, knots: Float64Array, { codes: stretches }: Partition, prior: number): Term[] {
  return [0, 1].map((parity) => {
    const [codes, shares] = [new Int32Array(values.length), new Float64Array(values.length)];
    for (let row = 0; row < values.length; row++) {
      if (Number.isNaN(values[row])) continue;
      const left = Math.min(stretches[row], knots.length - 2);
      const along = (values[row] - knots[left]) / (knots[left + 1] - knots[left]);
      codes[row] = (left + 1 - parity) >> 1;
      shares[row] = left % 2 === parity ? 1 - along : along;
    }
    return { codes, size: (knots.length + 1 - parity) >> 1, values: shares, prior };
  });
}

function readNumber(values: Float64Array, levels: Partition, isMember: Float64Array): Control {
  const all = values.filter((value) => !Number.isNaN(value)).sort();
  const own = values.filter((value, row) => !Number.isNaN(value) && isMember[row] === 0).sort();
  // The harmonic mean of the sides. The smaller one decides how fine a bias can matter.
  const size = 1 + (2 * own.length * (all.length - own.length)) / all.length;
  const count = Math.min(MOST_KNOTS, Math.ceil(2 * Math.cbrt(size)));
  const picks = Array.from({ length: count }, (_, k) => all[Math.round((k * (all.length - 1)) / (count - 1))]);
  const knots = Float64Array.from(new Set(levels.size <= count ? all : picks));
  const spread = (sortedQuantile(all, 0.9) - sortedQuantile(all, 0.1)) / DECILE_SPAN || all[all.length - 1] - all[0];
  const middle = sortedQuantile(all, 0.5);
  const line = values.map((value) => (value - middle) / spread || 0);
  const blanks = values.map((value) => Number(Number.isNaN(value)));
  const single = { codes: new Int32Array(values.length), size: 1, prior: FREE };
  const last = knots.length - (levels.size <= count ? 1 : 2);
  const stretchOf = (value: number): number =>
    Number.isNaN(value) ? last + 1 : Math.min(last, countAtMost(knots, value) - 1);
  const bins = { codes: Int32Array.from(values.map(stretchOf)), size: last + 2 };
  const [least, most] = [own[0] - REACH * spread, own[own.length - 1] + REACH * spread];
  const beyond: number[] = [];
  for (let row = 0; row < values.length; row++) if (values[row] < least || values[row] > most) beyond.push(row);
  return {
    ...{ isCategory: false, levels, bins, beyond },
    plain: (all.length < values.length ? [line, blanks] : [line]).map((column) => ({ ...single, values: column })),
    curve: curveTerms(values, knots, bins, ROWS_FOR_CURVES / size),
    coarse: { ...single, values: line.map((value) => Math.max(-BOUND, Math.min(BOUND, value))) },
  };
}

export function isCategory({ kind }: Variable): boolean {
  return kind !== "continuous" && kind !== "integer";
}

export function readControl(variable: Variable, isMember: Float64Array): Control {
  const { values } = variable;
  const levels = partitionBy(variable);
  const distinct = levels.size - Number(values.includes(Number.NaN));
  if (!isCategory(variable) && distinct > 2) return readNumber(values, levels, isMember);
  const term = { ...levels, prior: FREE };
  const coarse = levels.size <= MOST_LEVELS_IN_PRODUCTS ? term : undefined;
  return { isCategory: true, levels, bins: levels, plain: [term], curve: [], coarse, beyond: [] };
}
