// An ordered target's distribution for a block of rows.

import { byKernels, runKernel } from "../../kernels/kernels.js";
import { normalCdf, normalPairs, normalQuantile } from "../../numeric/normal.js";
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
  #rankBorders(factors: FactorReader, { strata }: Block, row: number, location: number, scale: number): void {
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

  #correctByKernel(
    { first, count, strata }: Block,
    { locations, scales }: Placement,
    lists: readonly Float64Array[],
    isBack: boolean,
  ): Float64Array | undefined {
    const summed = this.#factors?.summed;
    return (
      summed &&
      runKernel("correctRanks", {
        ranks: lists.map((list) => list.subarray(first, first + count)),
        smooth: [Float64Array, this.#smooth.length],
        corrected: [Float64Array, this.#smooth.length],
        sums: summed.sums,
        units: summed.units,
        strata,
        locations,
        scales,
        borders: this.#borders,
        noises: this.#noises,
        normal: normalPairs(),
        floor: summed.floor,
        perLeaf: summed.perLeaf,
        isBack: Number(isBack),
      }).ranks
    );
  }

  /** Takes the block's rows of each list from the smooth model's ranks to those that have the factors too, or back. */
  #correct(block: Block, placement: Placement, lists: readonly Float64Array[], isBack: boolean): void {
    const factors = this.#factors;
    if (!factors) return;
    const { first, count } = block;
    factors.open(block);
    const ranks = byKernels(count, 0, () => this.#correctByKernel(block, placement, lists, isBack));
    if (ranks) {
      for (const [k, list] of lists.entries()) list.set(ranks.subarray(k * count, (k + 1) * count), first);
      return;
    }
    const from = isBack ? this.#corrected : this.#smooth;
    const to = isBack ? this.#smooth : this.#corrected;
    for (let row = 0; row < count; row++) {
      this.#rankBorders(factors, block, row, placement.locations[row], placement.scales[row]);
      for (let k = 0; k < lists.length; k++) lists[k][first + row] = along(from, to, lists[k][first + row]);
    }
  }

  /** Replaces the block's rows of each list of values by their ranks. */
  rank(block: Block, lists: readonly Float64Array[]): void {
    const [rulers, noises, { isWhole }] = [this.#rulers, this.#noises, this.#target];
    const placement = this.#place(block);
    const { locations, scales } = placement;
    for (let row = 0; row < block.count; row++) {
      const stratum = block.strata[row];
      for (let k = 0; k < lists.length; k++) {
        const value = lists[k][block.first + row];
        const hidden = toHidden(rulers[stratum], isWhole ? Math.floor(value) + 0.5 : value);
        lists[k][block.first + row] = normalCdf(toScore(noises[stratum], (hidden - locations[row]) / scales[row]));
      }
    }
    this.#correct(block, placement, lists, false);
  }

  /** Replaces the block's rows of a list of ranks by their values. */
  unrank(block: Block, list: Float64Array): void {
    const [rulers, noises, { isWhole }] = [this.#rulers, this.#noises, this.#target];
    const placement = this.#place(block);
    const { locations, scales } = placement;
    this.#correct(block, placement, [list], true);
    for (let row = 0; row < block.count; row++) {
      const stratum = block.strata[row];
      const hidden = locations[row] + scales[row] * fromScore(noises[stratum], normalQuantile(list[block.first + row]));
      const value = clamp(fromHidden(rulers[stratum], hidden), -Number.MAX_VALUE, Number.MAX_VALUE);
      list[block.first + row] = isWhole ? Math.round(value) + 0 : value;
    }
  }
}
