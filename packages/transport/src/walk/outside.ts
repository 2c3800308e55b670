// Which people, or twins, a walk finds outside the training data.
import type { Features } from "@fair/quantile";
import type { Mechanism } from "./mechanism/mechanism.js";
import type { Turn } from "./move-variable.js";
import { type Extent, flagOutside } from "./records/extent.js";
import { columnOf, schemaOf } from "./records/layout.js";
import { valuesOf } from "./records/records.js";
import type { Worlds } from "./worlds.js";

export class Outside {
  /** For each column, 1 for the rows that lie outside. */
  readonly flags: Map<string, Uint8Array> = new Map();
  readonly #worlds: Worlds;
  /** For each list of groups, the values that have been looked at. Most are parents in many turns. */
  readonly #seen = new WeakMap<Int32Array, Set<Float64Array>>();

  constructor(worlds: Worlds) {
    this.#worlds = worlds;
  }

  #flag(extent: Extent, values: Float64Array, x: Features): void {
    const strata = x.strata as Int32Array;
    const seen = this.#seen.get(strata) ?? new Set();
    if (seen.has(values)) return;
    this.#seen.set(strata, seen.add(values));
    const column = columnOf(this.#worlds.layout, extent.variable);
    const flags = this.flags.get(column) ?? new Uint8Array(values.length);
    flagOutside(extent, values, strata, flags);
    this.flags.set(column, flags);
  }

  /** `extents` are those of the conditioning set, and then the variable's own. */
  addTurn({ variable, given }: Mechanism, { own, targets }: Turn, extents: readonly Extent[]): void {
    const { layout, records, moved } = this.#worlds;
    for (const { x } of [own, ...targets]) {
      for (let j = 0; j < given.length; j++) this.#flag(extents[j], x.columns[j].values, x);
    }
    const extent = extents[given.length];
    this.#flag(extent, valuesOf(records, variable), own.x);
    // The middle of several groups is not expected to lie within each of them.
    if (targets.length > 1) return;
    const { x } = targets[0];
    this.#flag(extent, moved.get(variable) as Float64Array, x);
    // A number is expected to lie elsewhere in the other group, but a category is not.
    if (schemaOf(layout, variable).kind === "nominal" && columnOf(layout, variable) === variable)
      this.#flag(extent, valuesOf(records, variable), x);
  }
}
