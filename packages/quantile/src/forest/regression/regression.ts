// One predictor while it is fitted by Newton's method: each step is a weighted least-squares problem for its parts.
import type { Settings } from "../options.js";
import { binParents, growGrove } from "./boosting.js";
import { contrastCost, sharedCost } from "./costs.js";
import { type Design, placeAxis } from "./design.js";
import { addGrove, type Grove } from "./grove.js";
import { readInputs, readParent } from "./inputs.js";
import { LinesFit, type Policy } from "./lines-fit.js";
import type { Predictor } from "./predictor.js";
import { TableFit, type Working } from "./table-fit.js";

export class Regression {
  /** Its value in each row of the sample. */
  readonly fitted: Float64Array;
  readonly #design: Design;
  readonly #lines: LinesFit;
  readonly #tables: TableFit[];
  readonly #groves: Grove[] = [];
  #extraTable: TableFit | undefined;
  #left!: Working;

  constructor(design: Design, policy: Policy, start: Float64Array) {
    const { sample, axes, contrasts } = design;
    const [shared, own] = [sharedCost(axes.length), contrastCost(axes.length * contrasts.length)];
    this.fitted = start.slice();
    this.#design = design;
    this.#lines = new LinesFit(design, policy, start);
    this.#tables = [undefined, ...contrasts].flatMap((contrast) =>
      axes.map((placed) => new TableFit(sample, placed, contrast, contrast ? own : shared)),
    );
  }

  /** Offers one more column, after the parents, whose values may change between steps. */
  offer(values: Float64Array): void {
    const { sample, axes } = this.#design;
    const { plain, axis } = readParent({ kind: "continuous", values }, sample.columns.length, 0);
    // With two values, it says nothing that a dummy does not.
    if (plain[0]?.as !== "number" || !axis) return;
    this.#lines.dense[0] = { factors: [plain[0]], values: readInputs(plain[0], values) };
    if (this.#extraTable) this.#extraTable.moveTo(placeAxis(axis, values));
    else {
      this.#extraTable = new TableFit(sample, placeAxis(axis, values), undefined, sharedCost(axes.length + 1));
      this.#tables.unshift(this.#extraTable);
    }
  }

  /** Moves towards `fitted` plus the residuals, and returns about what that adds to the log likelihood. */
  step({ residuals, weights }: Working): number {
    const left = { residuals: residuals.slice(), weights };
    this.#lines.step(left);
    for (const table of this.#tables) table.step(left);
    this.#left = left;
    let gain = 0;
    for (let row = 0; row < residuals.length; row++) {
      const change = residuals[row] - left.residuals[row];
      this.fitted[row] += change;
      gain += (weights[row] * change * change) / 2;
    }
    return gain;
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
