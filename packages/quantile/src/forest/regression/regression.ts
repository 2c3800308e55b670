// One predictor while it is fitted by Newton's method: each step is a weighted least-squares problem for its parts.
import { checkpoint } from "@fair/core/internal";
import type { Settings } from "../options.js";
import { binParents, growGrove } from "./boosting.js";
import { contrastCost, sharedCost } from "./costs.js";
import { type Design, placeAxis } from "./design.js";
import { addGrove, type Grove } from "./grove.js";
import { readInputs, readStraight } from "./inputs.js";
import { LinesFit, type Policy } from "./lines-fit.js";
import type { Predictor } from "./predictor.js";
import { TableFit, type Working } from "./table-fit.js";

/** A table is nearly as cheap in evidence as one slope, and moves its few rows much further. */
const CURVE_CAUTION = 1.5;
/** Each curve that the lines may stretch costs them as much as a parent. */
const MOST_STRETCHED = 6;

/** Adds to `fitted` what was taken out of the residuals, and returns what that gains. */
function addExplained(fitted: Float64Array, before: Float64Array, { residuals, weights }: Working): number {
  let gain = 0;
  for (let row = 0; row < fitted.length; row++) {
    const change = before[row] - residuals[row];
    fitted[row] += change;
    gain += (weights[row] * change * change) / 2;
  }
  return gain;
}

export class Regression {
  /** Its value in each row of the sample. */
  readonly fitted: Float64Array;
  readonly #design: Design;
  readonly #lines: LinesFit;
  readonly #tables: TableFit[];
  readonly #groves: Grove[] = [];
  readonly #caution: number;
  #extraTable: TableFit | undefined;
  #left!: Working;

  constructor(design: Design, policy: Policy, start: Float64Array) {
    const { sample, axes, contrasts, differ } = design;
    const [shared, own] = [
      sharedCost(axes.length),
      contrastCost(axes.length * contrasts.length, differ) + CURVE_CAUTION,
    ];
    this.fitted = start.slice();
    this.#design = design;
    this.#caution = policy.caution;
    this.#lines = new LinesFit(design, policy, start);
    this.#tables = [undefined, ...contrasts].flatMap((contrast) =>
      axes.map((placed) => new TableFit(sample, placed, contrast, (contrast ? own : shared) + policy.caution)),
    );
  }

  /** Offers one more column, after the parents, whose values may change between steps. */
  offer(values: Float64Array): void {
    const { sample, axes } = this.#design;
    // Along categories alone, it says nothing that their dummies do not.
    const reading = axes.length > 0 && readStraight(values, sample.columns.length);
    if (!reading) return;
    const [placed, cost] = [placeAxis(reading.axis, values), sharedCost(axes.length + 1) + this.#caution];
    this.#lines.dense[0] = { factors: [reading.line], values: readInputs(reading.line, values) };
    if (this.#extraTable) this.#extraTable.moveTo(placed);
    else {
      this.#extraTable = new TableFit(sample, placed, undefined, cost);
      this.#tables.unshift(this.#extraTable);
    }
  }

  /** Moves towards `fitted` plus the residuals, and returns about what that adds to the log likelihood. */
  step({ residuals, weights }: Working, withOwnTables: boolean): number {
    const left = { residuals: residuals.slice(), weights };
    const curved = this.#design.differ ? this.#tables.filter(({ curve }) => curve).slice(0, MOST_STRETCHED) : [];
    const stretches = this.#lines.step(
      left,
      curved.map(({ curve }) => curve as Float64Array),
    );
    for (const [k, table] of curved.entries()) table.stretch(stretches[k], left.residuals);
    for (const table of this.#tables) if (withOwnTables || !table.contrast) table.step(left);
    this.#lines.search(left);
    this.#left = left;
    return addExplained(this.fitted, residuals, left);
  }

  /** Adds trees for out-of-sample residuals: first shared ones, then each contrast's. Says whether any helped. */
  async boost({ residuals, weights }: Working, settings: Settings): Promise<boolean> {
    const { sample, contrasts } = this.#design;
    const parents = binParents(sample);
    const columns = sample.columns.map(({ values }) => values);
    const added = new Float64Array(sample.count);
    const before = this.#groves.length;
    for (const contrast of [undefined, ...contrasts]) {
      const left = { residuals: residuals.map((residual, row) => residual - added[row]), weights };
      const grove = await growGrove(sample, parents, left, contrast, settings);
      if (!grove) continue;
      this.#groves.push(grove);
      addGrove(grove, sample, columns, added);
      await checkpoint(settings.signal);
    }
    for (let row = 0; row < added.length; row++) this.fitted[row] += added[row];
    return this.#groves.length > before;
  }

  /** The predictor as of the last step. */
  finish(): Predictor {
    const tables = this.#tables.flatMap((table) => table.finish(this.#left));
    return { lines: this.#lines.finish(this.#left), tables, groves: [...this.#groves] };
  }
}
