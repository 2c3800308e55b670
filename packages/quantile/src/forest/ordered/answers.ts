// An ordered target's distribution for a block of rows.

import { normalCdf, normalQuantile } from "../../numeric/normal.js";
import { takeValues } from "../../take.js";
import { addFunction, addFunctions, productValues, tableOffsets, usedParents } from "../additive/additive.js";
import { addPicked } from "../binning.js";
import type { Block } from "../blocks.js";
import type { ForestState, Ordered } from "../state.js";
import { FactorReader } from "../trees/factors.js";
import { addByCode, addScaled, clamp } from "../vectors.js";
import { fromHidden, type Ruler, toHidden } from "./cuts.js";
import { fromScore, toScore, writeScores } from "./noise.js";
import { writeScales } from "./scale.js";
import { meanOver } from "./shifts.js";
import type { Placement } from "./spans.js";

/** The broken line through the points (from, to), which both run from 0 to 1. */
function along(from: Float64Array, to: Float64Array, rank: number): number {
  let k = 1;
  while (k < from.length - 1 && from[k] < rank) k++;
  const width = from[k] - from[k - 1];
  return width > 0 ? to[k - 1] + ((rank - from[k - 1]) / width) * (to[k] - to[k - 1]) : to[k];
}

export class OrderedAnswers {
  readonly #target: Ordered;
  readonly #rulers: readonly Ruler[];
  readonly #noises: readonly Float64Array[];
  readonly #factors: FactorReader | undefined;
  /** Each stratum's cuts at the borders. */
  readonly #borders: readonly Float64Array[];
  readonly #folds: readonly Float64Array[];
  readonly #offsets: Int32Array;
  readonly #used: { readonly location: number[]; readonly logScale: number[] };
  /** For some parents, the tables of the strata that have their own. */
  readonly #own = new Map<number, (Float64Array | undefined)[]>();
  /** For one row: the borders' scores, and their ranks before the factors and after. */
  readonly #scores: Float64Array;
  readonly #smooth: Float64Array;
  readonly #corrected: Float64Array;

  constructor(target: Ordered, { binnings, strataCount, factors, training }: ForestState) {
    const { knots, cuts, reaches, noises } = target;
    const rulers = cuts.map((own, g) => ({ knots, cuts: own, reaches: reaches.slice(2 * g, 2 * g + 2) }));
    this.#rulers = Array.from({ length: strataCount }, (_, g) => rulers[g] ?? rulers[0]);
    this.#noises = Array.from({ length: strataCount }, (_, g) => noises[g] ?? noises[0]);
    const offsets = tableOffsets(binnings);
    this.#target = target;
    this.#factors = factors && new FactorReader(factors, strataCount);
    this.#borders = this.#rulers.map(({ cuts: own }) => takeValues(own, target.borders));
    this.#folds = training?.folds ?? [];
    this.#offsets = offsets;
    this.#used = {
      location: usedParents(target.location, offsets),
      logScale: usedParents(target.logScale, offsets),
    };
    for (const { stratum, parent, table } of target.own.toSorted((a, b) => a.parent - b.parent)) {
      const tables = this.#own.get(parent) ?? [];
      tables[stratum] = table;
      this.#own.set(parent, tables);
    }
    this.#scores = new Float64Array(target.borders.length);
    this.#smooth = new Float64Array(target.borders.length + 2);
    this.#corrected = new Float64Array(target.borders.length + 2);
  }

  #place({ count, parents, strata, folds, leaves }: Block): Placement {
    const { location, products, levels, shifts, logScale } = this.#target;
    const reading = { parents, offsets: this.#offsets, products: products.map((one) => productValues(one, parents)) };
    const [locations, scales] = [new Float64Array(count), new Float64Array(count)];
    addFunction(locations, location, this.#used.location, reading);
    addByCode(locations, strata, levels);
    for (const [parent, tables] of this.#own) addPicked(locations, parents[parent], tables, strata);
    if (folds) addFunctions(locations, this.#folds, folds, reading);
    if (shifts) addScaled(locations, 1, meanOver(leaves, count, shifts));
    addFunction(scales, logScale, this.#used.logScale, reading);
    writeScales(this.#target, scales, strata, scales);
    return { locations, scales };
  }

  /** Sets the ranks of one row's borders. */
  #correct(factors: FactorReader, { strata }: Block, row: number, location: number, scale: number): void {
    const { cells } = factors;
    const smooth = this.#smooth;
    const corrected = this.#corrected;
    const scores = this.#scores;
    const last = cells.length - 1;
    factors.read(row);
    writeScores(this.#noises[strata[row]], this.#borders[strata[row]], location, scale, scores);
    let total = 0;
    for (let k = 0, below = 0; k <= last; k++) {
      const upTo = k < last ? normalCdf(scores[k]) : 1;
      total += cells[k] * (upTo - below);
      smooth[k + 1] = upTo;
      corrected[k + 1] = total;
      below = upTo;
    }
    const inverse = 1 / total;
    for (let k = 1; k <= last; k++) corrected[k] *= inverse;
    corrected[last + 1] = 1;
  }

  /** Replaces the block's rows of each list of values by their ranks. */
  rank(block: Block, lists: readonly Float64Array[]): void {
    const [rulers, noises, { isWhole }] = [this.#rulers, this.#noises, this.#target];
    const { locations, scales } = this.#place(block);
    this.#factors?.open(block);
    for (let row = 0; row < block.count; row++) {
      const stratum = block.strata[row];
      if (this.#factors) this.#correct(this.#factors, block, row, locations[row], scales[row]);
      for (let k = 0; k < lists.length; k++) {
        const value = lists[k][block.first + row];
        const hidden = toHidden(rulers[stratum], isWhole ? Math.floor(value) + 0.5 : value);
        const rank = normalCdf(toScore(noises[stratum], (hidden - locations[row]) / scales[row]));
        lists[k][block.first + row] = this.#factors ? along(this.#smooth, this.#corrected, rank) : rank;
      }
    }
  }

  /** Replaces the block's rows of a list of ranks by their values. */
  unrank(block: Block, list: Float64Array): void {
    const [rulers, noises, { isWhole }] = [this.#rulers, this.#noises, this.#target];
    const { locations, scales } = this.#place(block);
    this.#factors?.open(block);
    for (let row = 0; row < block.count; row++) {
      const stratum = block.strata[row];
      if (this.#factors) this.#correct(this.#factors, block, row, locations[row], scales[row]);
      const rank = this.#factors
        ? along(this.#corrected, this.#smooth, list[block.first + row])
        : list[block.first + row];
      const hidden = locations[row] + scales[row] * fromScore(noises[stratum], normalQuantile(rank));
      const value = clamp(fromHidden(rulers[stratum], hidden), -Number.MAX_VALUE, Number.MAX_VALUE);
      list[block.first + row] = isWhole ? Math.round(value) + 0 : value;
    }
  }
}
