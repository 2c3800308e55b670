// Whether two variables depend on each other within groups. The baseline is tested apart from the other groups,
// since a link that has opposite signs in the two would cancel in a joint test, and tears twins apart the most.
import { DEFAULT_SEED } from "@fair/core/internal";
import { takeValues } from "@fair/quantile/internal";
import { type Cohort, withoutGaps } from "../checks/cohort.js";
import { innerProduct } from "../checks/independence/adjustment.js";
import type { Association } from "../checks/independence/association.js";
import { Conditioning } from "../checks/independence/conditioning.js";
import { MOST_CLASSES, type Variable } from "../checks/independence/sample.js";

/** Tests on a few rows. The seed is fixed, so that every call on the same people finds the same siblings. */
export class Tests {
  private readonly columns = new Map<string, Variable[]>();
  private readonly plain: Conditioning;
  private readonly groups: Variable;
  private recent?: { key: string; conditioning: Conditioning };

  constructor(
    private readonly cohort: Cohort,
    private readonly rows: Int32Array,
  ) {
    this.groups = { kind: "nominal", values: Float64Array.from(rows, (row) => cohort.group[row]) };
    this.plain = this.holdingEqual([]);
  }

  /** The link between two variables, with the group and the given ones held equal. */
  between(first: string, second: string, given: readonly string[]): Association | undefined {
    return this.withinGroups(given).test(this.column(first)[0], this.column(second)[0]);
  }

  /** A quick guess at `between`, in squared standard errors. It leaves `second` unadjusted, and so needs no new fit. */
  promise(first: string, second: string, given: readonly string[]): number {
    if (this.rows.length === 0) return 0;
    const { weights } = this.plain.sample;
    const lefts = this.withinGroups(given).remainder(this.column(first)[0]).aspects;
    const rights = this.plain.remainder(this.column(second)[0]).aspects;
    const scores = lefts.flatMap((a) =>
      rights.map((b) => innerProduct(a.residuals, b.residuals, weights) ** 2 / (a.meanSquare * b.meanSquare)),
    );
    return this.rows.length * Math.max(0, ...scores);
  }

  private column(name: string): Variable[] {
    const column = this.columns.get(name) ?? withoutGaps(this.cohort.column(name), this.rows);
    this.columns.set(name, column);
    return column;
  }

  private holdingEqual(given: readonly Variable[]): Conditioning {
    const weights = this.cohort.weights && takeValues(this.cohort.weights, this.rows);
    return new Conditioning({ rows: this.rows.map((_, i) => i), given, weights, seed: DEFAULT_SEED, isQuick: true });
  }

  private withinGroups(given: readonly string[]): Conditioning {
    const key = JSON.stringify(given);
    if (this.recent?.key !== key) {
      this.recent = {
        key,
        conditioning: this.holdingEqual([this.groups, ...given.flatMap((one) => this.column(one))]),
      };
    }
    return this.recent.conditioning;
  }
}

/** Whether a variable has too many levels for `promise` to see most of its links. */
export function hasManyLevels({ kind, values }: Variable): boolean {
  return kind === "nominal" && values.some((code) => code >= MOST_CLASSES);
}

/** Joins the tests of two sets of rows by Fisher's method, which has this closed form for two. */
export function linkInEither(sides: readonly Tests[], ...pair: Parameters<Tests["between"]>): Association | undefined {
  const [first, second] = sides.flatMap((side) => side.between(...pair) ?? []);
  if (!second) return first;
  const product = Math.max(first.pValue * second.pValue, Number.MIN_VALUE);
  return { effect: Math.hypot(first.effect, second.effect) / Math.SQRT2, pValue: product * (1 - Math.log(product)) };
}
