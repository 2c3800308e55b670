// The functions of the given variables that a test adjusts for: a linear spline or the levels of each, coarser
// products of every two, and plain products of every three. The basis grows with the rows, so that what it misses shrinks as the test sharpens.
import type { Scored } from "./scores.js";

const ROWS_PER_FUNCTION = 8;
const MOST_LEVEL_FUNCTIONS = 1_000;
const MOST_PRODUCT_FUNCTIONS = 450;
const MOST_GIVEN_IN_PAIRS = 16;
const MOST_GIVEN_IN_TRIPLES = 6;
const FINEST_PRODUCT = 12;
/** A quick basis is the one that this many rows would get. */
const QUICK_ROWS = 800;

/** A sparse matrix, row by row. Indices ascend within a row. */
export interface Basis {
  readonly width: number;
  /** Where each term's functions end. A term is kept or left out whole. */
  readonly termEnds: readonly number[];
  readonly starts: Int32Array;
  readonly indices: Uint16Array;
  readonly values: Float32Array;
}

/** Each row lies at `positions[row]` between knots 0, 1, … `width`. Knot 0 has no function: the constant covers it. */
export interface Axis {
  readonly width: number;
  readonly positions: Float64Array;
}

/** Spreads values from knot 0 to knot `width`. */
export function alongKnots(values: Float64Array, width: number): { positions: Float64Array; range: number } {
  let [least, most] = [values[0], values[0]];
  for (let i = 1; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > most) most = values[i];
  }
  const range = most - least || 1;
  const positions = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) positions[i] = width * ((values[i] - least) / range);
  return { positions, range };
}

function axisOf({ codes, scores, distinct, isOrdered }: Scored, width: number): Axis {
  if (isOrdered && distinct - 1 > width) return { width, positions: alongKnots(scores, width).positions };
  const positions = new Float64Array(codes.length);
  for (let i = 0; i < codes.length; i++) positions[i] = Math.min(codes[i], width);
  return { width: Math.min(width, distinct - 1), positions };
}

function mainAxes(given: readonly Scored[], rowCount: number): Axis[] {
  const share = rowCount / ROWS_PER_FUNCTION / given.length;
  const pieces = Math.min(share, 2 * Math.cbrt(rowCount), MOST_LEVEL_FUNCTIONS / given.length);
  const unordered = given.filter((one) => !one.isOrdered);
  // Columns with few levels leave their unused part of the budget to those with many.
  const levels = new Map<Scored, number>();
  let budget = Math.min((2 * rowCount) / ROWS_PER_FUNCTION, MOST_LEVEL_FUNCTIONS);
  for (const [index, one] of unordered.toSorted((a, b) => a.distinct - b.distinct).entries()) {
    const taken = Math.min(one.distinct - 1, budget / (unordered.length - index));
    levels.set(one, taken);
    budget -= taken;
  }
  return given.map((one) => axisOf(one, Math.max(1, Math.floor(levels.get(one) ?? pieces))));
}

/** The products of two axes' functions, or the functions of one. */
type Term = readonly [Axis, Axis?];

function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((second, j) => items.slice(0, j).map((first): [Item, Item] => [first, second]));
}

/** Plain products, and then the finest that the budget allows. */
function productTerms(given: readonly Scored[], lines: readonly Axis[], sizedFor: number): Term[] {
  const budget = Math.min(sizedFor / ROWS_PER_FUNCTION, MOST_PRODUCT_FUNCTIONS);
  const functionsAt = (width: number): number =>
    pairsOf(given.map((one) => Math.min(width, one.distinct - 1))).reduce((sum, [a, b]) => sum + a * b, 0);
  if (given.length > MOST_GIVEN_IN_PAIRS || functionsAt(1) > budget) return [];
  const times = ([a, b]: [Axis, Axis]): Axis => ({
    width: 1,
    positions: a.positions.map((position, row) => position * b.positions[row]),
  });
  const triples = (given.length > MOST_GIVEN_IN_TRIPLES ? [] : lines).flatMap((third, k) =>
    pairsOf(lines.slice(0, k)).map((pair): Term => [times(pair), third]),
  );
  let finest = FINEST_PRODUCT;
  while (functionsAt(finest) > budget) finest--;
  const fine = finest > 1 ? pairsOf(given.map((one) => axisOf(one, finest))) : [];
  return [...pairsOf(lines), ...triples, ...fine.filter(([a, b]) => a.width * b.width > 1)];
}

/** A constant, and then the terms. */
export function basisOf(varying: readonly Term[], rowCount: number): Basis {
  const constant: Axis = { width: 1, positions: new Float64Array(rowCount).fill(1) };
  const terms = [[constant] as const, ...varying].map(([a, b = constant]) => ({ a, b }));
  const perRow = terms.reduce((sum, { a, b }) => sum + Math.min(2, a.width) * Math.min(2, b.width), 0);
  const termEnds: number[] = [];
  for (const { a, b } of terms) termEnds.push((termEnds.at(-1) ?? 0) + a.width * b.width);
  const starts = new Int32Array(rowCount + 1);
  const indices = new Uint16Array(rowCount * perRow);
  const values = new Float32Array(rowCount * perRow);
  let filled = 0;
  const addTerm = (a: number, b: number, stride: number, offset: number): void => {
    for (let i = Math.max(1, Math.floor(a)); i < a + 1; i++) {
      for (let j = Math.max(1, Math.floor(b)); j < b + 1; j++) {
        indices[filled] = offset + (i - 1) * stride + j - 1;
        values[filled++] = (1 - Math.abs(a - i)) * (1 - Math.abs(b - j));
      }
    }
  };
  for (let row = 0; row < rowCount; row++) {
    for (let t = 0; t < terms.length; t++) {
      const { a, b } = terms[t];
      addTerm(a.positions[row], b.positions[row], b.width, termEnds[t] - a.width * b.width);
    }
    starts[row + 1] = filled;
  }
  return { width: termEnds[terms.length - 1], termEnds, starts, indices, values };
}

/** Simple terms come first, so that a later one is kept only for what it adds to them. */
export function buildBasis(given: readonly Scored[], rowCount: number, isQuick?: boolean): Basis {
  const sizedFor = isQuick ? Math.min(rowCount, QUICK_ROWS) : rowCount;
  const varying = given.filter((one) => one.distinct > 1);
  const lines = varying.map((one) => axisOf(one, 1));
  const curves = mainAxes(varying, sizedFor).filter((axis) => axis.width > 1);
  const bends = varying.filter((one) => one.isOrdered && one.distinct > 4).map((one) => axisOf(one, 3));
  const mains = [...lines, ...bends, ...curves].map((axis): Term => [axis]);
  return basisOf([...mains, ...productTerms(varying, lines, sizedFor)], rowCount);
}
