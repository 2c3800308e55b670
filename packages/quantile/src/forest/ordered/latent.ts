// Fits the smooth model of an ordered target: hidden value = location + scale × noise. Each round is a Newton step for
// every part. All strata share the rich parts, and each of a stratum's own terms compares like with like.
import { checkpoint } from "@fair/core/internal";
import { addFunction, addFunctions, usedParents } from "../additive/additive.js";
import { explainer } from "../additive/explainer.js";
import { Location, type Parts } from "../additive/location.js";
import { COSTS, ownCost } from "../evidence.js";
import { FEWEST_FOR_LEVEL } from "../knots.js";
import type { Problem } from "../problem.js";
import type { Ordered } from "../state.js";
import { addByCode, addScaled, dot, scaled } from "../vectors.js";
import { EffectsFit } from "./effects.js";
import { stepLevels } from "./levels.js";
import { ScaleFit } from "./scale.js";
import { type Scores, scoreRows, type Working, workingOf } from "./scores.js";
import { ShapeFit } from "./shape.js";
import { findSpans, type Placement } from "./spans.js";
import { chooseCuts, hiddenValues } from "./start.js";
import type { Target } from "./target.js";

const TURNS = 3;

export class LatentFit implements Placement {
  /** Each training row's. */
  readonly locations: Float64Array;
  readonly shapes: ShapeFit;
  readonly explain: ReturnType<typeof explainer>;
  /** The evidence that the levels differ, as a squared normal score. */
  square = 0;
  readonly #problem: Problem;
  readonly #target: Target;
  readonly #location: Location;
  readonly #parts: Parts;
  readonly #levels: Float64Array;
  /** What the shared location has taken over from the levels. */
  readonly #taken: Float64Array;
  readonly #effects: EffectsFit;
  readonly #scale: ScaleFit;
  /** Those of the last round. Steps between rounds use `#spare`, and all use the same `#scores`. */
  readonly #working: Working;
  readonly #spare: Working;
  readonly #scores: Scores;

  constructor(problem: Problem, target: Target) {
    const { sample, parents, overlap } = problem;
    this.#problem = problem;
    this.#target = target;
    this.#location = new Location(parents, sample);
    const cuts = chooseCuts(target, sample, this.#location);
    this.locations = hiddenValues(target, cuts);
    const room = (): Float64Array => new Float64Array(sample.count);
    const residuals = this.locations.slice();
    this.#working = { residuals, weights: room() };
    this.#spare = { residuals: room(), weights: room() };
    this.#scores = { pulls: room(), curvatures: room() };
    this.#levels = new Float64Array(sample.strataCount);
    this.explain = explainer(this.#location);
    this.#taken = this.explain(this.#levels);
    const { parts, variance } = this.#location.settle(residuals, true, this.#levels);
    addScaled(this.locations, -1, residuals);
    this.#parts = parts;
    this.shapes = new ShapeFit(target, sample, overlap.weights, cuts);
    this.#effects = new EffectsFit(problem);
    this.#scale = new ScaleFit(problem, variance, residuals, target.borders.length < 2 ? 0 : target.fineness);
  }

  get scales(): Float64Array {
    return this.#scale.scales;
  }

  /** How far the strata differ in more than their levels. */
  get difference(): number {
    return Math.max(this.shapes.difference, this.#scale.difference, this.#effects.difference);
  }

  /** They last until the next are asked for. */
  scores(part: "location" | "scale" = "location"): Scores {
    return scoreRows(findSpans(this.#target, this.#problem.sample, this.shapes.shape, this), part, this.#scores);
  }

  working(scores: Scores = this.scores(), into: Working = this.#spare): Working {
    return workingOf(scores, this.#problem.sample, this.shapes.shape.noises, this.scales, into);
  }

  #lessMean(byStratum: Float64Array): Float64Array {
    const mean = dot(byStratum, this.#problem.overlap.shares);
    return byStratum.map((value) => value - mean);
  }

  /** How far the levels are from those that compare like with like. It notes the evidence for those. */
  #offCenter({ residuals, weights }: Working): Float64Array {
    const levels = this.#levels.slice();
    this.#spare.residuals.set(residuals);
    this.square = stepLevels(levels, { residuals: this.#spare.residuals, weights }, this.#problem, FEWEST_FOR_LEVEL);
    addScaled(levels, -1, this.#levels);
    return this.#lessMean(levels);
  }

  /** Takes the levels that compare like with like. Each stratum's mean stays, as far as the parents can account for that. */
  center(scores?: Scores): void {
    if (this.#levels.length < 2) return;
    const moves = this.#offCenter(this.working(scores));
    const taken = scaled(this.explain(moves), -1);
    const { reading } = this.#location;
    const change = this.#spare.residuals.fill(0);
    addByCode(change, this.#problem.sample.strata, moves);
    addFunction(change, taken, usedParents(taken, reading.offsets), reading);
    addScaled(this.locations, 1, change);
    addScaled(this.#working.residuals, -1, change);
    addScaled(this.#levels, 1, moves);
    addScaled(this.#taken, 1, taken);
  }

  /** With `isJoint`, the levels are fitted with the lines, as a plain regression would. */
  async #round(isJoint: boolean, isSearching: boolean): Promise<void> {
    const { signal } = this.#problem.settings;
    await checkpoint(signal);
    this.shapes.refit(this);
    const working = this.working(this.scores(), this.#working);
    const { residuals, weights } = working;
    addScaled(this.locations, 1, residuals);
    if (isSearching) this.#location.search(this.#parts, residuals, weights);
    this.#location.weigh(weights, this.#parts);
    if (isJoint) this.#offCenter(working);
    // Of three or more strata, each one's effects answer to the others', and need more turns to settle.
    for (
      let turn = 0;
      turn < (isJoint && this.#levels.length > 2 && this.#effects.difference > 0 ? TURNS : 1);
      turn++
    ) {
      this.#effects.step(working, ownCost("effect", this.square), !isJoint);
      this.#location.sweep(this.#parts, residuals, true, isJoint ? this.#levels : undefined);
    }
    addScaled(this.locations, -1, residuals);
    await checkpoint(signal);
    // With two values, a scale cannot be told from the location. A shape of a stratum's own includes its spread.
    if (this.#target.borders.length < 2) return;
    const spreadCost = this.shapes.difference > 0.5 ? undefined : ownCost("spread", this.square);
    this.#scale.step(this.scores("scale"), this.#target.fineness, spreadCost);
  }

  /** Shapes are compared only once the levels are centered, or they would take a level's bias for a difference. */
  async settle(): Promise<void> {
    await this.#round(true, false);
    await this.#round(true, true);
    this.center();
    // Shares of tied values hardly ever differ by a level alone.
    const cost = ownCost("shape", this.square) - COSTS.own.shape * this.#target.tied;
    this.shapes.weigh(this, this.#problem.settings.smooth === false ? Number.NEGATIVE_INFINITY : cost);
    await this.#round(false, false);
    await this.#round(false, false);
    this.center();
  }

  /** Places each row without its fold from now on, and returns what that adds to the flat location, fold by fold. */
  leaveOut(): Float64Array[] {
    const { starts } = this.#problem.sample;
    const { reading } = this.#location;
    const changes = this.#location.foldChanges(this.#parts, this.#working.residuals);
    const folds = new Int32Array(this.locations.length);
    for (const fold of changes.keys()) folds.fill(fold, starts[fold], starts[fold + 1]);
    addFunctions(this.locations, changes, folds, reading);
    return changes;
  }

  finish(): Pick<Ordered, "location" | "products" | "levels" | "own" | "logScale" | "bounds" | "spreads"> {
    const { shares } = this.#problem.overlap;
    const { products, reading } = this.#location;
    const { offsets } = reading;
    const { tables, bounds, spreads } = this.#scale;
    const [location, own] = [this.#location.flatten(this.#parts), this.#effects.tables];
    addScaled(location.subarray(0, this.#taken.length), 1, this.#taken);
    location[this.#taken.length - 1] += dot(this.#levels, shares);
    for (const { stratum, parent, table } of own) {
      addScaled(location.subarray(offsets[parent], offsets[parent + 1]), -shares[stratum], table);
    }
    const logScale = new Float64Array(this.#taken.length);
    for (const [j, table] of tables.entries()) logScale.set(table, offsets[j]);
    return { location, products, levels: this.#lessMean(this.#levels), own, logScale, bounds, spreads };
  }
}
