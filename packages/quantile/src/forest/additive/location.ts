// What all strata share of the location: lines, products, and a term for each parent, fitted by backfitting.
import { addTable } from "../binning.js";
import { COSTS } from "../evidence.js";
import type { Parent } from "../parents.js";
import { FOLDS, type Sample } from "../sample.js";
import {
  addByCode,
  addScaled,
  isZero,
  scaled,
  subtractColumns,
  sum,
  sumByCode,
  sumSquares,
  times,
} from "../vectors.js";
import { type Product, type Reading, tableOffsets } from "./additive.js";
import { Lines } from "./lines.js";
import { findProducts } from "./products.js";
import { sumByCodes } from "./sums.js";
import { Term } from "./term.js";

const LEAST_VARIANCE = 1e-10;

/** An additive function while it is fitted: the slopes of the lines and products, and a table for each parent. */
export interface Parts {
  slopes: Float64Array;
  readonly tables: Float64Array[];
}

export class Location {
  readonly products: Product[] = [];
  readonly sample: Sample;
  readonly parents: readonly Parent[];
  readonly #terms: Term[];
  /** The intercept, each parent's lines, and the products. */
  readonly #columns: Float64Array[];
  readonly #shrinkages: number[] = [];
  readonly #weighted: Float64Array;
  #lines!: Lines;
  #weights!: Float64Array;
  #masses: Float64Array[] = [];

  /** It shares the lines of `other`, which must be of the same parents. */
  constructor(parents: readonly Parent[], sample: Sample, other?: Location) {
    const columnOf = (parent: Parent, line: Float64Array): Float64Array => {
      const column = new Float64Array(sample.count);
      addTable(column, parent, line);
      return column;
    };
    this.sample = sample;
    this.parents = parents;
    this.#terms = parents.map((parent) => new Term(parent, false));
    this.#columns = other
      ? other.#columns.slice(0, other.#columns.length - other.products.length)
      : [
          new Float64Array(sample.count).fill(1),
          ...parents.flatMap((parent) => parent.lines.map((line) => columnOf(parent, line))),
        ];
    this.#weighted = new Float64Array(sample.count);
  }

  /** The training rows, as a flat function reads them. */
  get reading(): Reading {
    const parents = this.parents;
    const products = this.#columns.slice(this.#columns.length - this.products.length);
    return { parents, offsets: tableOffsets(parents.map(({ binning }) => binning)), products };
  }

  zero(): Parts {
    const tables = this.parents.map(({ size }) => new Float64Array(2 * size));
    return { slopes: new Float64Array(this.#columns.length), tables };
  }

  /** Sets each row's precision for the sweeps that follow. */
  weigh(weights: Float64Array, soFar?: Parts): void {
    this.#weights = weights;
    this.#lines = new Lines(this.#columns, this.sample, weights, this.#shrinkages, soFar?.slopes);
    this.#masses = sumByCodes(this.parents, weights, weights).map(({ masses }) => masses);
  }

  /**
   * Gives each of the parts a turn at the residuals, and takes what it explains out of them. With `isTuning`, shapes
   * are weighed anew. `levels`, if given, are free to change with the lines.
   */
  sweep(parts: Parts, residuals: Float64Array, isTuning: boolean, levels?: Float64Array): void {
    const weighted = times(residuals, this.#weights, this.#weighted);
    const [change, shifts] = levels
      ? this.#lines.stepWithLevels(weighted, parts.slopes)
      : [this.#lines.step(weighted, parts.slopes)];
    addScaled(parts.slopes, 1, change);
    subtractColumns(residuals, change, this.#columns);
    if (levels && shifts) {
      addScaled(levels, 1, shifts);
      addByCode(residuals, this.sample.strata, shifts, -1);
    }
    for (const [j, term] of this.#terms.entries()) {
      const { units, steps } = term.parent;
      if (isTuning ? !units && steps.length === 0 : term.weight === 0) continue;
      const [sums] = sumByCodes([term.parent], this.#weights, residuals);
      const fall = term.refit(parts.tables[j], sums, isTuning ? COSTS.shared : undefined);
      if (!isZero(fall)) addTable(residuals, term.parent, fall);
    }
  }

  /** Adds the products that residuals show. It must be followed by `weigh`. */
  search(parts: Parts, residuals: Float64Array, weights: Float64Array): void {
    let column = 1;
    const candidates = this.parents.flatMap(({ lines }, j) => {
      const [first, masses] = [column, this.#masses[j]];
      column += lines.length;
      const curved = sum(masses.map((mass, code) => mass * Math.abs(parts.tables[j][2 * code]))) / sum(masses);
      const strength = sum(parts.slopes.subarray(first, column).map(Math.abs)) + curved;
      return lines.length > 0 ? [{ j, line: this.#columns[first], strength }] : [];
    });
    const lines = new Map(candidates.sort((a, b) => b.strength - a.strength).map(({ j, line }) => [j, line]));
    const known = this.products.map(({ parents }) => parents);
    for (const { pair, shrinkage } of findProducts(lines, residuals, weights, known)) {
      const [a, b] = pair;
      this.products.push({ parents: pair, lines: [this.parents[a].lines[0], this.parents[b].lines[0]] });
      this.#shrinkages.push(shrinkage);
      this.#columns.push(times(lines.get(a) as Float64Array, lines.get(b) as Float64Array));
      parts.slopes = Float64Array.of(...parts.slopes, 0);
    }
  }

  flatten({ slopes, tables }: Parts): Float64Array {
    const flat = new Float64Array(tables.reduce((length, table) => length + table.length, 1 + this.products.length));
    let [offset, column] = [0, 1];
    for (const [j, { lines }] of this.parents.entries()) {
      const table = flat.subarray(offset, offset + tables[j].length);
      table.set(tables[j]);
      for (const line of lines) addScaled(table, slopes[column++], line);
      offset += table.length;
    }
    flat[offset] = slopes[0];
    flat.set(slopes.subarray(column), offset + 1);
    return flat;
  }

  /** Fits values from nothing, with a free level for each stratum if asked, and turns them into their residuals. */
  settle(values: Float64Array, isTuning: boolean, levels?: Float64Array): { parts: Parts; variance: number } {
    const { weights } = this.sample;
    const parts = this.zero();
    const measure = (): number => sumSquares(weights, values) / sum(weights) + LEAST_VARIANCE;
    for (let sweep = 0; sweep < 2; sweep++) {
      if (isTuning) this.weigh(scaled(weights, 1 / measure()), sweep > 0 ? parts : undefined);
      this.sweep(parts, values, isTuning, levels);
    }
    return { parts, variance: measure() };
  }

  /** For each fold, what is added to the flat function when its rows leave. Each part answers as if the others stayed. */
  foldChanges(parts: Parts, residuals: Float64Array): Float64Array[] {
    const { starts } = this.sample;
    const weighted = times(residuals, this.#weights, this.#weighted);
    const changes = Array.from({ length: FOLDS }, (_, fold) => ({
      slopes: this.#lines.without(fold, weighted),
      tables: this.zero().tables,
    }));
    for (const [j, term] of this.#terms.entries()) {
      if (term.weight === 0) continue;
      const { codes, size } = term.parent;
      const all = sumByCode(codes, size, weighted);
      const fallWithout = (from: number, to: number): Float64Array => {
        const sums = { masses: this.#masses[j].slice(), targets: all.slice() };
        addScaled(sums.masses, -1, sumByCode(codes, size, this.#weights, from, to));
        addScaled(sums.targets, -1, sumByCode(codes, size, weighted, from, to));
        return term.refit(parts.tables[j].slice(), sums);
      };
      const unsettled = fallWithout(0, 0);
      for (const [fold, { tables }] of changes.entries()) {
        tables[j].set(unsettled);
        addScaled(tables[j], -1, fallWithout(starts[fold], starts[fold + 1]));
      }
    }
    return changes.map((change) => this.flatten(change));
  }
}
