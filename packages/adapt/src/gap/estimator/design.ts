// The functions of the controls that a comparison holds equal.
import { takeValues } from "@fair/quantile/internal";
import type { Variable } from "../../checks/independence/sample.js";
import { formCells, type Sides } from "./cells.js";
import { type Control, MOST_LEVELS_IN_PRODUCTS, readControl } from "./control.js";
import { cross, type Partition, sizesOf, sumBy } from "./partition.js";
import type { Design, Term } from "./regression.js";
import { dot, sum, times } from "./vectors.js";

/** Products are formed among this many controls, those in which the groups differ most. */
const MOST_IN_PRODUCTS = 7;
const MOST_PRODUCT_COLUMNS = 200;
/** In rows. */
const PRODUCT_PRIOR = 5;

export interface FlexibleDesign extends Design {
  /** The controls that vary within cells. */
  readonly rest: readonly Control[];
}

/** Pearson's statistic for the groups' spread over the bins, less what chance gives. */
function unevenness({ bins }: Control, { isMember }: Sides): number {
  const share = sum(isMember) / isMember.length;
  const members = sumBy(bins, isMember);
  const sizes = sizesOf(bins);
  return sum(sizes.map((size, bin) => size && (members[bin] - share * size) ** 2 / (size * share * (1 - share)) - 1));
}

function productOf(first: Term, second: Term): Term {
  const values = first.values && second.values ? times(first.values, second.values) : (first.values ?? second.values);
  const classes = first.size === 1 ? second : second.size === 1 ? first : cross(first, second);
  return { codes: classes.codes, size: classes.size, values, prior: PRODUCT_PRIOR };
}

function productsAmong(controls: readonly Control[], rest: readonly Control[]): Term[] {
  const chosen = controls.filter(({ coarse }) => coarse).slice(0, MOST_IN_PRODUCTS);
  let columns = 0;
  return chosen
    .flatMap((second, j) => chosen.slice(0, j).map((first) => [first, second]))
    .filter((pair) => pair.some((control) => rest.includes(control)))
    .map(([first, second]) => productOf(first.coarse as Term, second.coarse as Term))
    .filter(({ size }) => {
      columns += size;
      return columns <= MOST_PRODUCT_COLUMNS;
    });
}

/** The group's share of each row's cell, as a variable. A few cells need none: each can be told apart. */
export function mixOf(cells: Partition, isMember: Float64Array): Variable[] {
  if (cells.size <= MOST_LEVELS_IN_PRODUCTS) return [];
  const sizes = sizesOf(cells);
  const shares = sumBy(cells, isMember).map((members, cell) => members / sizes[cell]);
  return [{ kind: "continuous", values: takeValues(shares, cells.codes) }];
}

/** A curve along the direction in which the groups' numbers differ. Many small differences can add up to a large one. */
function leanCurve(controls: readonly Control[], { isMember }: Sides): readonly Term[] {
  const lines = controls.flatMap(({ coarse }) => (coarse?.values ? [coarse.values] : []));
  if (lines.length < 2) return [];
  const share = sum(isMember) / isMember.length;
  const lean = new Float64Array(isMember.length);
  for (const line of lines) {
    const slope = dot(line, isMember) - share * sum(line);
    for (let row = 0; row < lean.length; row++) lean[row] += slope * line[row];
  }
  return readControl({ kind: "continuous", values: lean }, isMember).curve;
}

/** Cells, a level for each other category, a curve for each number, and products of two. The controls' order does not matter. */
export function designOf(listed: readonly Control[], sides: Sides, settled?: readonly Control[]): FlexibleDesign {
  const controls = listed
    .map((control) => ({ control, score: unevenness(control, sides) }))
    .sort((a, b) => b.score - a.score)
    .map(({ control }) => control);
  const { cells, rest } = formCells(controls, sides, settled);
  // Its products let a slope differ between the jobs that each side holds.
  const mixed = mixOf(cells, sides.isMember).map((mix) => readControl(mix, sides.isMember));
  const products = productsAmong([...mixed, ...controls], rest);
  const mains = rest.flatMap(({ plain, curve }) => [...plain, ...curve]);
  return { cells, rest, terms: [...mains, ...leanCurve(rest, sides), ...products] };
}
